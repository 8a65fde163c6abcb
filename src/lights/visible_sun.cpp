#include "lights/visible_sun.h"

#include "core/parallel.h"

namespace welkin {

VisibleSun::VisibleSun(const SunDisc& disc, const Occlusion& clouds, bool is_draft)
    : disc_(disc), side_(is_draft ? 16 : 64), through_clouds_(static_cast<size_t>(side_) * side_) {
  parallel_for(side_ * side_ / kBatchSize, [&](int batch) {
    const int first = batch * kBatchSize;
    const auto coordinate = [&](int i) { return 2.0 * i / (side_ - 1) - 1; };
    RayBatch rays;
    rays.footprint = static_cast<float>(2 * disc.radius_rad() / side_);
    for (int i = 0; i < kBatchSize; ++i) {
      rays.set(i, disc.world_from_disc({coordinate(i % side_), coordinate((first + i) / side_)}));
    }
    std::ranges::copy(clouds(rays), &through_clouds_[first]);
  });
}

Rgb VisibleSun::radiance(Vec3 direction) const {
  const Vec2 point = disc_.disc_from_world(direction);
  const Between x = locate((point.x + 1) / 2 * (side_ - 1), side_);
  const Between y = locate((point.y + 1) / 2 * (side_ - 1), side_);
  const float* corner = &through_clouds_[y.index * side_ + x.index];
  return disc_.radiance(direction) *
         std::lerp(std::lerp(corner[0], corner[1], x.fraction),
                   std::lerp(corner[side_], corner[side_ + 1], x.fraction), y.fraction);
}

Rgb VisibleSun::irradiance() const {
  // Rows are finer, since the horizon can cut the disc anywhere.
  constexpr int kRows = 256;
  const int columns = side_ / 2;
  Rgb sum;
  for (int row = 0; row < kRows; ++row) {
    const double y = (2 * row + 1.0) / kRows - 1;
    const double half_width = complement(y);
    Rgb line;
    for (int column = 0; column < columns; ++column) {
      const double angle = kPi * (column + 0.5) / columns;
      line = line + radiance(disc_.world_from_disc({half_width * std::cos(angle), y})) *
                        static_cast<float>(std::sin(angle));
    }
    sum = sum + line * static_cast<float>(half_width);
  }
  return sum * static_cast<float>(disc_.solid_angle_sr() * 2 * kPi / (kRows * columns));
}

bool VisibleSun::may_touch(const Camera& camera, const Area& area) const {
  const Vec3 middle =
      camera.direction({area.corner.x + area.size.x / 2, area.corner.y + area.size.y / 2});
  return angle_between(middle, disc_.direction()) <
         disc_.radius_rad() + camera.reach_rad(area.corner, area.size);
}

// Halves the pixel until its parts miss the disc or are far smaller than it.
Rgb VisibleSun::integrate(const Camera& camera, const Area& pixel) const {
  const double finest_rad = std::min(kSunRadiusRad / (0.75 * side_), camera.pixel_size.x * 0.6);
  std::array<double, 3> sum{};
  std::vector<Area> parts{pixel};
  while (!parts.empty()) {
    Area part = parts.back();
    parts.pop_back();
    const Vec2 middle{part.corner.x + part.size.x / 2, part.corner.y + part.size.y / 2};
    const double wide_rad = part.size.x * camera.pixel_size.x;
    const double high_rad = part.size.y * camera.pixel_size.y;
    if (std::max(wide_rad, high_rad) <= finest_rad) {
      const Rgb light = radiance(camera.direction(middle));
      const double weight_sr = camera.solid_angle_sr(middle) * part.size.x * part.size.y;
      sum = {sum[0] + light.r * weight_sr, sum[1] + light.g * weight_sr,
             sum[2] + light.b * weight_sr};
    } else if (may_touch(camera, part)) {
      double Vec2::*const axis = wide_rad > high_rad ? &Vec2::x : &Vec2::y;
      part.size.*axis /= 2;
      parts.push_back(part);
      part.corner.*axis += part.size.*axis;
      parts.push_back(part);
    }
  }
  const double pixel_sr = camera.solid_angle_sr({pixel.corner.x + 0.5, pixel.corner.y + 0.5});
  return {static_cast<float>(sum[0] / pixel_sr), static_cast<float>(sum[1] / pixel_sr),
          static_cast<float>(sum[2] / pixel_sr)};
}

void VisibleSun::paint(const Camera& camera, Image& image) const {
  constexpr int kBlock = 32;
  std::vector<std::pair<int, int>> blocks;
  for (int top = 0; top < image.height(); top += kBlock) {
    for (int left = 0; left < image.width(); left += kBlock) {
      if (may_touch(camera, {{1.0 * left, 1.0 * top}, {kBlock, kBlock}}))
        blocks.emplace_back(left, top);
    }
  }
  // The disc often lies in one block, so each of its rows is a task.
  parallel_for(static_cast<int>(blocks.size()) * kBlock, [&](int task) {
    const auto [left, top] = blocks[task / kBlock];
    const int y = top + task % kBlock;
    for (int x = left; y < image.height() && x < std::min(left + kBlock, image.width()); ++x) {
      image.at(x, y) = image.at(x, y) + integrate(camera, {{1.0 * x, 1.0 * y}, {1, 1}});
    }
  });
}

}  // namespace welkin
