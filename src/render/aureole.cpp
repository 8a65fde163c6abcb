#include "render/aureole.h"

#include "core/parallel.h"
#include "render/pixel_rays.h"

namespace welkin {
namespace {

// The spacing of rays, and its growth with the angle from the light. Tuned to keep the total light
// of a panorama of altocumulus within 1% at any size.
constexpr double kFinestSpacingRad = radians(0.15);
constexpr double kSpacingPerAngle = 0.07;
constexpr double kDraftCoarsening = 2.5;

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
  return std::max(kFinestSpacingRad, kSpacingPerAngle *
                                         (world.camera.is_draft ? kDraftCoarsening : 1) *
                                         (nearest_rad - part.side * world.camera.footprint(1) / 2));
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

/// Replaces each pixel that has parts by their mean, by solid angle.
void shade_parts(const World& world, const ShadeFunction& shade, std::span<const PixelPart> parts,
                 Image& image) {
  const Camera& camera = world.camera;
  PixelPlace pixel{-1, -1};
  double total_sr = 0;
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
      const PixelPlace own{static_cast<int>(part.corner.x), static_cast<int>(part.corner.y)};
      if (own.x != pixel.x || own.y != pixel.y) total_sr = 0;
      pixel = own;
      const double part_sr = camera.solid_angle_sr(part.middle()) * square(part.side) + 1e-30;
      total_sr += part_sr;
      Rgb& mean = image.at(own.x, own.y);
      mean = lerp(mean, color.at(i), static_cast<float>(part_sr / total_sr));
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
  const std::vector<PixelPlace> pixels = choose_pixels(camera, [&](int x, int y) {
    return spacing_rad(world, {{1.0 * x, 1.0 * y}, 1}) < taken_rad;
  });
  constexpr int kTaskPixels = 128;
  const auto count = static_cast<int>(pixels.size());
  Progress progress(on_progress, divide_up(count, kTaskPixels));
  parallel_for(divide_up(count, kTaskPixels), [&](int task) {
    std::vector<PixelPart> parts;
    for (int i = task * kTaskPixels; i < std::min((task + 1) * kTaskPixels, count); ++i)
      split_pixel(world, {{1.0 * pixels[i].x, 1.0 * pixels[i].y}, 1}, parts);
    shade_parts(world, shade, parts, image);
    progress.finish_task();
  });
}

}  // namespace welkin
