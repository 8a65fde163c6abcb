#include "render/card_frame.h"

#include "render/cloud_matte.h"

namespace welkin {
namespace {

/// A rectangle of the view, to the right of and above its centre.
struct Outline {
  Vec2 low_m{kFarM, kFarM};
  Vec2 high_m{-kFarM, -kFarM};

  void add(Vec2 point_m, double radius_m) {
    low_m = {std::min(low_m.x, point_m.x - radius_m), std::min(low_m.y, point_m.y - radius_m)};
    high_m = {std::max(high_m.x, point_m.x + radius_m), std::max(high_m.y, point_m.y + radius_m)};
  }
  [[nodiscard]] bool is_empty() const { return low_m.x > high_m.x; }
  [[nodiscard]] Vec2 size_m() const { return {high_m.x - low_m.x, high_m.y - low_m.y}; }
  [[nodiscard]] Vec3 middle_m(const Frame3& frame) const {
    return frame.right * ((low_m.x + high_m.x) / 2) + frame.up * ((low_m.y + high_m.y) / 2);
  }
};

/// Round all that would show in eight bits of alpha.
Outline find_outline(World world, const Orthographic& view) {
  constexpr int kSide = 160;
  constexpr float kFaintest = 1e-3F;
  world.camera = {view, kSide, kSide};
  world.samples = 1;
  const Raster<Matte> matte = render_matte(world, {});
  const double pixel_m = world.camera.pixel_size.x;
  Outline outline;
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      if (matte.at(x, y).opacity > kFaintest)
        outline.add({(x + 0.5 - kSide / 2.0) * pixel_m, (kSide / 2.0 - y - 0.5) * pixel_m},
                    pixel_m);
    }
  }
  return outline;
}

Box box_round(const std::vector<CloudBody>& bodies) {
  Box all = bodies.front().medium.bounds.box.value_or(Box());
  for (const CloudBody& body : bodies) {
    const Box box = body.medium.bounds.box.value_or(all);
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      all.low_m.*axis = std::min(all.low_m.*axis, box.low_m.*axis);
      all.high_m.*axis = std::max(all.high_m.*axis, box.high_m.*axis);
    }
  }
  return all;
}

Orthographic frame_single_clouds(const World& world, Orthographic view, double aspect) {
  constexpr double kSlack = 1.05;
  constexpr double kUsualElevationDeg = 12;  // Seen level, a cloud's base is a ruled line.
  view.elevation_deg = view.elevation_deg.value_or(kUsualElevationDeg);
  const Frame3 frame = view.frame();
  const Box box = box_round(world.bodies);
  const double diameter_m = length(box.high_m - box.low_m);
  Orthographic search = view;
  Vec3 middle_m = (box.low_m + box.high_m) * 0.5;
  Vec2 size_m{diameter_m, diameter_m};
  search.depth_m = diameter_m;
  // The second look is finer, since a cloud may fill little of its box.
  for (int look = 0; look < 2 && !(view.width_m && view.center_m); ++look) {
    search.center_m = middle_m;
    search.width_m = kSlack * std::max(size_m.x, size_m.y);
    const Outline outline = find_outline(world, search);
    if (outline.is_empty()) break;
    middle_m = middle_m + outline.middle_m(frame);
    size_m = outline.size_m();
  }
  const Vec3 shift_m = view.center_m.value_or(middle_m) - middle_m;
  const double needed_m = std::max(size_m.x + 2 * std::abs(dot(shift_m, frame.right)),
                                   aspect * (size_m.y + 2 * std::abs(dot(shift_m, frame.up))));
  view.width_m = view.width_m.value_or(needed_m / (1 - 2 * view.margin));
  view.center_m = view.center_m.value_or(middle_m);
  view.depth_m = view.depth_m.value_or(diameter_m + 2 * std::abs(dot(shift_m, frame.forward)));
  return view;
}

Orthographic frame_layers(const World& world, Orthographic view, double aspect,
                          double layer_width_m) {
  constexpr double kDeepestWidths = 4;  // A level view would never leave the layer.
  double low_m = world.bodies.empty() ? 0 : kFarM;
  double high_m = 0;
  for (const CloudBody& body : world.bodies) {
    low_m = std::min(low_m, body.medium.bounds.low_m);
    high_m = std::max(high_m, body.medium.bounds.high_m);
  }
  const double width_m = view.width_m.value_or(layer_width_m);
  const Vec3 center_m = view.center_m.value_or(Vec3{0, 0, (low_m + high_m) / 2});
  view.elevation_deg = view.elevation_deg.value_or(-90);
  const Frame3 frame = view.frame();
  const double rise_m =
      2 * std::max(high_m - center_m.z, center_m.z - low_m) + 2 +
      width_m * (std::abs(frame.right.z) + std::abs(frame.up.z) / aspect) +
      square(width_m + std::hypot(center_m.x, center_m.y)) * 2 / world.terrain.radius_m;
  const double steepness = std::abs(frame.forward.z) + 1e-9;
  view.width_m = width_m;
  view.center_m = center_m;
  view.depth_m = view.depth_m.value_or(
      std::min(rise_m / steepness, std::max(kDeepestWidths * width_m, 2 * rise_m)));
  return view;
}

}  // namespace

bool has_only_single_clouds(const World& world) {
  return std::ranges::all_of(
      world.bodies, [](const CloudBody& body) { return body.medium.bounds.box.has_value(); });
}

Orthographic frame_clouds(const World& world, double layer_width_m) {
  const auto& view = std::get<Orthographic>(world.camera.settings);
  const double aspect = 1.0 * world.camera.width / world.camera.height;
  return !world.bodies.empty() && has_only_single_clouds(world)
             ? frame_single_clouds(world, view, aspect)
             : frame_layers(world, view, aspect, layer_width_m);
}

}  // namespace welkin
