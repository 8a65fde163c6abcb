#include "render/refine.h"

#include "core/interrupt.h"
#include "core/parallel.h"

namespace welkin {
namespace {

constexpr int kBlockSide = 64;

bool is_rough(const Image& image, int x, int y, float tolerance) {
  // Red shows a cloud against a blue sky better than luminance does.
  const auto at = [&](int dx, int dy) {
    const Rgb color = image.at(std::clamp(x + dx, 0, image.width() - 1),
                               std::clamp(y + dy, 0, image.height() - 1));
    return color.r + color.g;
  };
  const float twice = 2 * at(0, 0);
  return std::abs(at(-1, 0) + at(1, 0) - twice) + std::abs(at(0, -1) + at(0, 1) - twice) >
         tolerance * twice;
}

/// Across a panorama's wrap or a cube's edge, a pixel's neighbour lies elsewhere in the image.
bool is_on_seam(const Camera& camera, int x, int y) {
  if (std::holds_alternative<Equirectangular>(camera.settings))
    return x == 0 || x + 1 == camera.width;
  if (!std::holds_alternative<Cubemap>(camera.settings)) return false;
  const Vec2 middle = camera.view_at({x + 0.5, y + 0.5}).middle;
  const double half_side = 1 / camera.pixel_size.x;
  return std::max(std::abs(x + 0.5 - middle.x), std::abs(y + 0.5 - middle.y)) > half_side - 1;
}

}  // namespace

PixelRect window_round(const PixelRect& part) {
  const int left = part.left / kBlockSide * kBlockSide - 1;
  const int top = part.top / kBlockSide * kBlockSide - 1;
  return {left, top, divide_up(part.left + part.width, kBlockSide) * kBlockSide + 1 - left,
          divide_up(part.top + part.height, kBlockSide) * kBlockSide + 1 - top};
}

void refine_edges(const ShadeFunction& shade, const Camera& camera, std::span<const Vec2> pattern,
                  Image& image, Raster<Matte>* matte, const ProgressCallback& on_progress) {
  const auto samples = static_cast<int>(pattern.size());
  const float tolerance = 0.5F / static_cast<float>(samples);
  const int across = divide_up(image.width(), kBlockSide);
  const int blocks = across * divide_up(image.height(), kBlockSide);
  std::vector<std::vector<PixelPlace>> rough(blocks);
  parallel_for(blocks, [&](int block) {
    const int left = block % across * kBlockSide;
    const int top = block / across * kBlockSide;
    for (int y = top; y < std::min(top + kBlockSide, image.height()); ++y) {
      for (int x = left; x < std::min(left + kBlockSide, image.width()); ++x) {
        if ((is_rough(image, x, y, tolerance) || is_on_seam(camera, x, y)) && camera.shades(x, y))
          rough[block].push_back({x, y});
      }
    }
  });
  Progress progress(on_progress, blocks);
  parallel_for(blocks, [&](int block) {
    const std::vector<PixelPlace>& pixels = rough[block];
    const int64_t total = std::ssize(pixels) * samples;
    RayBatch rays = camera.blank_rays(samples);
    for (int64_t first = 0; first < total; first += kBatchSize) {
      throw_if_interrupted();
      const auto count = static_cast<int>(std::min<int64_t>(kBatchSize, total - first));
      for (int i = 0; i < kBatchSize; ++i) {
        const int64_t ray = first + std::min(i, count - 1);
        const PixelPlace pixel = pixels[ray / samples];
        camera.aim({pixel.x + pattern[ray % samples].x, pixel.y + pattern[ray % samples].y}, i,
                   rays);
      }
      RgbBatch color;
      MatteBatch mattes;
      shade(rays, color, matte != nullptr ? &mattes : nullptr);
      // A pixel's rays in this batch join it as one, or a float would round the late ones away.
      for (int i = 0; i < count;) {
        const PixelPlace pixel = pixels[(first + i) / samples];
        const auto before = static_cast<int>((first + i) % samples);
        const int run = std::min(samples - before, count - i);
        Rgb run_color;
        Matte run_matte;
        for (int n = 1; n <= run; ++n, ++i) {
          run_color = lerp(run_color, color.at(i), 1 / static_cast<float>(n));
          if (matte != nullptr) run_matte = lerp(run_matte, mattes[i], 1 / static_cast<float>(n));
        }
        const float weight = static_cast<float>(run) / static_cast<float>(1 + before + run);
        image.at(pixel.x, pixel.y) = lerp(image.at(pixel.x, pixel.y), run_color, weight);
        if (matte == nullptr) continue;
        matte->at(pixel.x, pixel.y) = lerp(matte->at(pixel.x, pixel.y), run_matte, weight);
      }
    }
    progress.finish_task();
  });
}

}  // namespace welkin
