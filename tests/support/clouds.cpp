#include "support/clouds.h"

#include <numeric>

#include "core/parallel.h"
#include "media/march.h"
#include "support/scenes.h"

namespace welkin::test {

std::vector<Medium> scene_media(const std::string& layers, std::vector<std::string> overrides) {
  overrides.emplace_back("quality=reference");  // Which needs no tables of the air.
  const World world = world_of(settings_of(R"({"clouds": [)" + layers + "]}", overrides));
  std::vector<Medium> media(world.bodies.size());
  std::ranges::transform(world.bodies, media.begin(), &CloudBody::medium);
  return media;
}

Raster<float> depths_along(const Medium& medium, int width, int height, float limit,
                           const std::function<Line(int, int)>& line) {
  Raster<float> depths(width, height);
  parallel_for(divide_up(width * height, kBatchSize), [&](int batch) {
    RaySegments segments;
    segments.footprint_m.fill(1);
    for (int i = batch * kBatchSize; i < width * height && segments.count < kBatchSize; ++i) {
      const Line own = line(i % width, i / width);
      segments.add(own.from_m, own.direction, limit);
    }
    march(medium, static_cast<float>(medium.extinction_per_m), {}, segments);
    std::copy_n(segments.depth.begin(), segments.count,
                &depths.pixels()[size_t{kBatchSize} * batch]);
  });
  return depths;
}

Raster<float> depth_map(const Medium& medium, double pixel_m, int side, float limit) {
  return depths_along(medium, side, side, limit, [&](int x, int y) -> Line {
    return {{(x - side / 2.0) * pixel_m, (y - side / 2.0) * pixel_m, -1000}, {0, 0, 1}};
  });
}

double opacity_change(const Raster<float>& depths, const Raster<float>& other_depths) {
  return std::transform_reduce(
             depths.pixels().begin(), depths.pixels().end(), other_depths.pixels().begin(), 0.0,
             std::plus(), [](float a, float b) { return std::abs(std::exp(-a) - std::exp(-b)); }) /
         static_cast<double>(depths.pixels().size());
}

}  // namespace welkin::test
