#include "render/pixel_rays.h"

#include "core/interrupt.h"
#include "core/parallel.h"

namespace welkin {

std::vector<PixelPlace> choose_pixels(const Camera& camera,
                                      const std::function<bool(int, int)>& is_wanted) {
  constexpr int kBandRows = 32;
  std::vector<std::vector<PixelPlace>> bands(divide_up(camera.height, kBandRows));
  parallel_for(static_cast<int>(bands.size()), [&](int band) {
    for (int x = 0; x < camera.width; ++x) {
      for (int y = band * kBandRows; y < std::min((band + 1) * kBandRows, camera.height); ++y) {
        if (camera.shades(x, y) && is_wanted(x, y)) bands[band].push_back({x, y});
      }
    }
  });
  std::vector<PixelPlace> pixels;
  for (const std::vector<PixelPlace>& band : bands)
    pixels.insert(pixels.end(), band.begin(), band.end());
  return pixels;
}

void shade_pixels(const ShadeFunction& shade, const Camera& camera,
                  std::span<const PixelPlace> pixels, const PixelRays& wanted, Image& image,
                  Raster<Matte>* matte, const ProgressCallback& on_progress) {
  const auto samples = static_cast<int>(wanted.pattern.size());
  const size_t task_pixels = std::max(kBatchSize / samples, 1);
  const auto tasks = static_cast<int>((pixels.size() + task_pixels - 1) / task_pixels);
  Progress progress(on_progress, tasks);
  parallel_for(tasks, [&](int task) {
    const size_t first = task * task_pixels;
    const auto own = pixels.subspan(first, std::min(task_pixels, pixels.size() - first));
    RayBatch rays = camera.blank_rays(wanted.samples);
    for (int before = 0; before < samples; before += kBatchSize) {
      throw_if_interrupted();
      const int run = std::min(samples - before, kBatchSize);
      for (int i = 0; i < kBatchSize; ++i) {
        const PixelPlace pixel = own[std::min<size_t>(i / run, own.size() - 1)];
        const Vec2 within = wanted.pattern[before + i % run];
        camera.aim({pixel.x + within.x, pixel.y + within.y}, i, rays);
      }
      RgbBatch color;
      MatteBatch mattes;
      shade(rays, color, matte != nullptr ? &mattes : nullptr);
      // A pixel's rays in this batch join it as one, or a float would round the late ones away.
      const float weight =
          static_cast<float>(run) / static_cast<float>(wanted.earlier + before + run);
      int i = 0;
      for (const auto [x, y] : own) {
        Rgb run_color;
        Matte run_matte;
        for (int n = 1; n <= run; ++n, ++i) {
          run_color = lerp(run_color, color.at(i), 1 / static_cast<float>(n));
          if (matte != nullptr) run_matte = lerp(run_matte, mattes[i], 1 / static_cast<float>(n));
        }
        image.at(x, y) = lerp(image.at(x, y), run_color, weight);
        if (matte != nullptr) matte->at(x, y) = lerp(matte->at(x, y), run_matte, weight);
      }
    }
    progress.finish_task();
  });
}

}  // namespace welkin
