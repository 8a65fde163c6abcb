#include "render/pixel_rays.h"

#include "core/interrupt.h"
#include "core/parallel.h"

namespace welkin {
namespace {

/// In doubles, since a float would round the last of many rays away.
class PixelSum {
 public:
  void add(Rgb color, Matte matte, int rays) {
    color_ = color_ + Vec3{color.r, color.g, color.b} * rays;
    opacity_ += 1.0 * matte.opacity * rays;
    moment_m_ += 1.0 * matte.moment_m * rays;
    rays_ += rays;
  }

  [[nodiscard]] Rgb color() const { return {mean(color_.x), mean(color_.y), mean(color_.z)}; }
  [[nodiscard]] Matte matte() const { return {mean(opacity_), mean(moment_m_)}; }

 private:
  [[nodiscard]] float mean(double sum) const { return static_cast<float>(sum / rays_); }

  Vec3 color_;
  double opacity_ = 0;
  double moment_m_ = 0;
  int rays_ = 0;
};

}  // namespace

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
    std::vector<PixelSum> sums(own.size());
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
      for (size_t i = 0; i < own.size() * run; ++i) {
        sums[i / run].add(color.at(static_cast<int>(i)), matte != nullptr ? mattes[i] : Matte{}, 1);
      }
    }
    for (size_t n = 0; n < own.size(); ++n) {
      const auto [x, y] = own[n];
      sums[n].add(image.at(x, y), matte != nullptr ? matte->at(x, y) : Matte{}, wanted.earlier);
      image.at(x, y) = sums[n].color();
      if (matte != nullptr) matte->at(x, y) = sums[n].matte();
    }
    progress.finish_task();
  });
}

}  // namespace welkin
