#include "render/aureole.h"

#include "core/parallel.h"

namespace welkin {
namespace {

// The spacing of rays, and its growth with the angle from the light. Tuned to keep the total light
// of a panorama of altocumulus within 1% at any size.
constexpr double kFinestSpacingRad = radians(0.15);
constexpr double kSpacingPerAngle = 0.07;

/// A square within a pixel.
struct PixelPart {
  Vec2 corner;
  double side;

  [[nodiscard]] Vec2 middle() const { return {corner.x + side / 2, corner.y + side / 2}; }
};

double spacing_rad(const World& world, const PixelPart& part) {
  const Vec3 direction = world.terrain.bend.traced(world.camera.direction(part.middle()));
  double nearest_rad = kPi;
  for (const Illuminant& light : world.lights) {
    if (light.irradiance > 0)
      nearest_rad = std::min(nearest_rad, angle_between(direction, light.direction));
  }
  return std::max(kFinestSpacingRad,
                  kSpacingPerAngle * (nearest_rad - part.side * world.camera.footprint(1) / 2));
}

/// Quarters the part until it is fine enough, and no coarser than the picture's own samples.
void split_pixel(const World& world, const PixelPart& part, std::vector<PixelPart>& parts) {
  const double side_rad = part.side * world.camera.footprint(1);
  if (side_rad <= std::min<double>(spacing_rad(world, part), world.camera.footprint(world.samples)))
    return parts.push_back(part);
  const double half = part.side / 2;
  for (const double y : {0.0, half}) {
    for (const double x : {0.0, half})
      split_pixel(world, {{part.corner.x + x, part.corner.y + y}, half}, parts);
  }
}

/// Replaces each pixel of the row that has parts by their mean, by solid angle.
void shade_parts(const World& world, const ShadeFunction& shade, std::span<const PixelPart> parts,
                 std::span<Rgb> row) {
  const Camera& camera = world.camera;
  std::vector<double> total_sr(row.size());
  RayBatch rays;
  rays.footprint = camera.footprint(world.samples);
  for (size_t first = 0; first < parts.size(); first += kBatchSize) {
    const int count = static_cast<int>(std::min<size_t>(kBatchSize, parts.size() - first));
    for (int i = 0; i < kBatchSize; ++i)
      rays.set(i, camera.direction(parts[first + std::min(i, count - 1)].middle()));
    RgbBatch color;
    shade(rays, color, nullptr);
    for (int i = 0; i < count; ++i) {
      const PixelPart& part = parts[first + i];
      const auto x = static_cast<size_t>(part.corner.x);
      const double part_sr = camera.solid_angle_sr(part.middle()) * square(part.side) + 1e-30;
      total_sr[x] += part_sr;
      row[x] = lerp(row[x], color.at(i), static_cast<float>(part_sr / total_sr[x]));
    }
  }
}

}  // namespace

void resolve_aureoles(const World& world, const ShadeFunction& shade, Image& image,
                      const ProgressCallback& on_progress) {
  const Camera& camera = world.camera;
  // The picture may have taken only one sample where it could have taken all.
  const double taken_rad = camera.footprint(divide_up(world.samples, 4));
  if (taken_rad <= kFinestSpacingRad) return;
  Progress progress(on_progress, camera.height);
  parallel_for(camera.height, [&](int y) {
    const bool is_wanted = !camera.window || camera.window->holds(camera.window->left, y);
    std::vector<PixelPart> parts;
    for (int x = 0; x < camera.width; ++x) {
      const PixelPart pixel{{1.0 * x, 1.0 * y}, 1};
      if (is_wanted && camera.sees(x, y) && spacing_rad(world, pixel) < taken_rad)
        split_pixel(world, pixel, parts);
    }
    shade_parts(world, shade, parts, image.row(y));
    progress.finish_task();
  });
}

}  // namespace welkin
