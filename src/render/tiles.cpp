#include "render/tiles.h"

#include <bit>

#include "core/interrupt.h"
#include "core/parallel.h"
#include "render/refine.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/tiles.cpp"
#include <hwy/foreach_target.h>

#include "core/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// Hammersley points, one in the middle of each row and each column of a `count` by `count` grid.
std::vector<Vec2> sample_pattern(int count) {
  const int bits = std::countr_zero(std::bit_ceil(static_cast<unsigned>(count)));
  std::vector<Vec2> points;
  points.reserve(count);
  // The columns come in the order of their reversed bits.
  for (unsigned i = 0; std::ssize(points) < count; ++i) {
    unsigned column = 0;
    for (int bit = 0; bit < bits; ++bit) column = column << 1U | (i >> bit & 1U);
    if (column >= static_cast<unsigned>(count)) continue;
    points.push_back({(column + 0.5) / count, (static_cast<double>(points.size()) + 0.5) / count});
  }
  return points;
}

class TileSampler {
 public:
  TileSampler(const ShadeFunction& shade, const Camera& camera, const Sampling& sampling)
      : shade_(shade),
        camera_(camera),
        sampling_(sampling),
        pattern_(sample_pattern(sampling.samples)) {}

  void render(int left, int top, RgbBatch& color, MatteBatch* matte) const {
    RayBatch rays = camera_.blank_rays(static_cast<int>(pattern_.size()));
    if (sampling_.where == Sampling::kNearHorizon) {
      camera_.shoot({left + 0.5, top + 0.5}, rays);
      if (!touches_horizon(rays)) return shade_(rays, color, matte);
    }
    average({1.0 * left, 1.0 * top}, pattern_, rays, color, matte);
  }

 private:
  void average(Vec2 corner, std::span<const Vec2> points, RayBatch& rays, RgbBatch& color,
               MatteBatch* matte) const {
    // A running mean in floats would round late samples away, so long ones go by parts.
    constexpr size_t kMostParts = 256;
    if (points.size() == 1) {
      throw_if_interrupted();
      camera_.shoot({corner.x + points[0].x, corner.y + points[0].y}, rays);
      return shade_(rays, color, matte);
    }
    const size_t step = (points.size() + kMostParts - 1) / kMostParts;
    average(corner, points.first(step), rays, color, matte);
    RgbBatch sample;
    std::optional<MatteBatch> sample_matte;
    for (size_t s = step; s < points.size(); s += step) {
      const size_t count = std::min(step, points.size() - s);
      average(corner, points.subspan(s, count), rays, sample,
              matte != nullptr ? &sample_matte.emplace() : nullptr);
      const float weight = static_cast<float>(count) / static_cast<float>(s + count);
      for (int i = 0; i < kBatchSize; i += kLanes) {
        store(lerp(load(color, i), load(sample, i), Float(weight)), color, i);
      }
      for (int i = 0; matte != nullptr && sample_matte && i < kBatchSize; ++i)
        (*matte)[i] = lerp((*matte)[i], (*sample_matte)[i], weight);
    }
  }

  [[nodiscard]] bool touches_horizon(const RayBatch& rays) const {
    const Float low = splat(sampling_.low_cosine);
    const Float high = splat(sampling_.high_cosine);
    for (int i = 0; i < kBatchSize; i += kLanes) {
      const Float rise = load(&rays.z[i]);
      if (!none((rise > low) & (rise < high))) return true;
    }
    return false;
  }

  const ShadeFunction& shade_;
  const Camera& camera_;
  Sampling sampling_;
  std::vector<Vec2> pattern_;
};

void copy_tile(const RgbBatch& color, int left, int top, Image& image) {
  const int width = std::min(kTileWidth, image.width() - left);
  for (int y = 0; y < std::min(kTileHeight, image.height() - top); ++y) {
    Rgb* pixels = &image.at(left, top + y);
    int x = 0;
    for (; x + kLanes <= width; x += kLanes) store(load(color, y * kTileWidth + x), pixels + x);
    for (; x < width; ++x) pixels[x] = color.at(y * kTileWidth + x);
  }
}

void copy_tile(const MatteBatch& tile, int left, int top, Raster<Matte>& matte) {
  for (int y = 0; y < std::min(kTileHeight, matte.height() - top); ++y) {
    std::copy_n(&tile[y * kTileWidth], std::min(kTileWidth, matte.width() - left),
                &matte.at(left, top + y));
  }
}

bool is_in_margin(const Camera& camera, int left, int top) {
  for (int i = 0; i < kBatchSize; ++i) {
    if (camera.shades(left + i % kTileWidth, top + i / kTileWidth)) return false;
  }
  return true;
}

Image render_evenly(const ShadeFunction& shade, const Camera& camera, const Sampling& sampling,
                    const ProgressCallback& on_progress, Raster<Matte>* matte) {
  constexpr int kTaskTiles = 16;
  const TileSampler sampler(shade, camera, sampling);
  Image image(camera.width, camera.height);
  const int across = divide_up(camera.width, kTaskTiles * kTileWidth);
  const int tasks = across * divide_up(camera.height, kTileHeight);
  Progress progress(on_progress, tasks);
  parallel_for(tasks, [&](int task) {
    MatteBatch tile_matte;
    const int top = task / across * kTileHeight;
    for (int tile = 0; tile < kTaskTiles; ++tile) {
      const int left = (task % across * kTaskTiles + tile) * kTileWidth;
      if (left >= camera.width) break;
      RgbBatch color;
      if (is_in_margin(camera, left, top)) {
        color = {};
      } else {
        sampler.render(left, top, color, matte != nullptr ? &tile_matte : nullptr);
      }
      copy_tile(color, left, top, image);
      if (matte != nullptr) copy_tile(tile_matte, left, top, *matte);
    }
    progress.finish_task();
  });
  return image;
}

Image render_all(const ShadeFunction& shade, const Camera& camera, const Sampling& sampling,
                 const ProgressCallback& on_progress, Raster<Matte>* matte) {
  const bool refines = sampling.where == Sampling::kAtEdges && sampling.samples > 1;
  const ProgressCallback on_first = part_of(on_progress, 0, refines ? 0.7 : 1);
  Image image =
      sampling.where == Sampling::kAtEdges
          ? shade_sparsely(shade, camera, sampling.samples, sampling.tolerance, matte, on_first)
          : render_evenly(shade, camera, sampling, on_first, matte);
  if (sampling.on_first_rays) sampling.on_first_rays(image);
  if (refines)
    refine_edges(shade, camera, sample_pattern(sampling.samples), image, matte,
                 part_of(on_progress, 0.7, 1));
  return image;
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(render_all);

Image render_tiles(const ShadeFunction& shade, const Camera& camera, const Sampling& sampling,
                   const ProgressCallback& on_progress, Raster<Matte>* matte) {
  return HWY_DYNAMIC_DISPATCH(render_all)(shade, camera, sampling, on_progress, matte);
}

}  // namespace welkin
#endif
