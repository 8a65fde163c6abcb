#include "camera/camera.h"

#include "core/overloaded.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera/camera.cpp"
#include <hwy/foreach_target.h>

#include "core/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// Takes pixels right of and above the middle of the view. Written once for double and Float.
template <class Vector, class Real>
HWY_INLINE Vector ray_through(const Camera& camera, const Frame3& frame, Real right, Real up) {
  using Scalar = std::conditional_t<std::is_same_v<Real, double>, double, float>;
  const auto constant = [](double value) { return Real(static_cast<Scalar>(value)); };
  const auto axis = [&](Vec3 v) { return Vector{constant(v.x), constant(v.y), constant(v.z)}; };
  const Real x = right * constant(camera.pixel_size.x);
  const Real y = up * constant(camera.pixel_size.y);
  if (const auto* plane = std::get_if<Plane>(&camera.settings)) {
    return {x + constant(plane->center_m.x), y + constant(plane->center_m.y), constant(0)};
  }
  if (camera.is_parallel()) return axis(frame.forward);
  if (std::holds_alternative<Equirectangular>(camera.settings)) {
    return (axis(frame.right) * sin(x) + axis(frame.forward) * cos(x)) * cos(y) +
           axis({0, 0, 1}) * sin(y);
  }
  const Vector aside = axis(frame.right) * x + axis(frame.up) * y;
  if (std::holds_alternative<Fisheye>(camera.settings)) {
    const Real radius = sqrt(x * x + y * y + constant(1e-30));
    const Real angle = min(radius, constant(kPi));
    return aside * (sin(angle) / radius) + axis(frame.forward) * cos(angle);
  }
  return normalize(aside + axis(frame.forward));
}

[[maybe_unused]] Vec3 shoot_one(const Camera& camera, Vec2 point) {
  const View& view = camera.view_at(point);
  return ray_through<Vec3>(camera, view.frame, point.x - view.middle.x, view.middle.y - point.y);
}

void shoot_tile(const Camera& camera, Vec2 first, RayBatch& rays) {
  const View& view = camera.view_at(first);
  if (camera.is_parallel() ||
      &view != &camera.view_at({first.x + kTileWidth - 1, first.y + kTileHeight - 1})) {
    for (int y = 0; y < kTileHeight; ++y) {
      for (int x = 0; x < kTileWidth; ++x)
        camera.aim({first.x + x, first.y + y}, y * kTileWidth + x, rays);
    }
    return;
  }
  for (int y = 0; y < kTileHeight; ++y) {
    const Float up = splat(view.middle.y - first.y - y);
    for (int x = 0; x < kTileWidth; x += kLanes) {
      const Float right = count_from(x) + splat(first.x - view.middle.x);
      store(ray_through<Float3>(camera, view.frame, right, up), rays, y * kTileWidth + x);
    }
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(shoot_tile);

namespace {

/// The camera turns clockwise as it is seen from behind.
Frame3 rolled(const Frame3& frame, double roll_deg) {
  const double cosine = std::cos(radians(roll_deg));
  const double sine = std::sin(radians(roll_deg));
  return {frame.right * cosine - frame.up * sine, frame.up * cosine + frame.right * sine,
          frame.forward};
}

}  // namespace

Frame3 Orthographic::frame() const {
  return rolled(look_toward(radians(azimuth_deg), radians(elevation_deg.value_or(0))), roll_deg);
}

Camera::Camera(const CameraSettings& of, int image_width, int image_height, Engine engine)
    : settings(of),
      width(image_width),
      height(image_height),
      whole_{0, 0, width, height},
      views_{{{}, {width / 2.0, height / 2.0}}} {
  const auto turn = [&](const auto& view, double elevation_deg, double roll_deg) {
    altitude_m = view.altitude_m;
    position_m = view.position_m;
    views_[0].frame =
        rolled(look_toward(radians(view.azimuth_deg), radians(elevation_deg)), roll_deg);
  };
  const auto set_pixel_size = [&](double size) { pixel_size = {size, size}; };
  match(
      settings,
      [&](const Perspective& view) {
        turn(view, view.elevation_deg, view.roll_deg);
        set_pixel_size(2 * std::tan(radians(view.fov_deg) / 2) / width);
      },
      [&](const Equirectangular& view) {
        turn(view, 0, 0);
        pixel_size = {2 * kPi / width, kPi / height};
      },
      [&](const Fisheye& view) {
        turn(view, view.elevation_deg, view.roll_deg);
        set_pixel_size(radians(view.fov_deg) / std::min(width, height));
      },
      [&](const Cubemap& cube) {
        altitude_m = cube.altitude_m;
        position_m = cube.position_m;
        cut_into_faces(cube.layout, engine);
        set_pixel_size(2.0 * grid_.columns / width);
      },
      [&](const Plane& view) { set_pixel_size(view.width_m / width); },
      [&](const Orthographic& view) {
        views_[0].frame = view.frame();
        set_pixel_size(view.width_m.value_or(1) / width);
      });
}

void Camera::cut_into_faces(CubeLayout layout, Engine engine) {
  grid_ = grid_of(layout);
  const auto cells = cube_cells(layout, conventions_of(engine).cube_axes);
  views_.clear();
  for (int row = 0; row < grid_.rows; ++row) {
    for (int column = 0; column < grid_.columns; ++column) {
      const std::optional<Frame3>& cell = cells[views_.size()];
      views_.push_back({cell.value_or(look_toward(0, kPi / 2)),
                        {(column + 0.5) * width / grid_.columns, (row + 0.5) * height / grid_.rows},
                        !cell.has_value()});
    }
  }
}

const View& Camera::view_at(Vec2 point) const {
  if (views_.size() == 1) return views_[0];
  const auto cell = [](double position, int size, int count) {
    return std::clamp(static_cast<int>(position * count / size), 0, count - 1);
  };
  return views_[cell(point.y - whole_.top, whole_.height, grid_.rows) * grid_.columns +
                cell(point.x - whole_.left, whole_.width, grid_.columns)];
}

RayBatch Camera::blank_rays(int samples) const {
  // A small card keeps the detail of a large one, so that both show the same cloud.
  constexpr double kFewestPixels = 768;
  constexpr double kFewestDraftPixels = 256;
  RayBatch rays;
  if (const auto* view = std::get_if<Orthographic>(&settings)) {
    rays.parallel = {{},
                     static_cast<float>(view->depth_m.value_or(0)),
                     std::min(footprint(samples),
                              static_cast<float>(view->width_m.value_or(1) /
                                                 (is_draft ? kFewestDraftPixels : kFewestPixels)))};
  } else {
    // Tuned by eye: any wider, and the edges of a draft's clouds go soft.
    constexpr float kDraftWidening = 1.5F;
    rays.footprint = footprint(samples) * (is_draft ? kDraftWidening : 1);
  }
  return rays;
}

void Camera::aim(Vec2 point, int i, RayBatch& rays) const {
  rays.set(i, direction(point));
  if (rays.parallel) rays.parallel->origin_m.set(i, origin_m(point));
}

Vec3 Camera::origin_m(Vec2 point) const {
  const auto& slab = std::get<Orthographic>(settings);
  const View& view = views_[0];
  return slab.center_m.value_or(Vec3()) +
         view.frame.right * ((point.x - view.middle.x) * pixel_size.x) +
         view.frame.up * ((view.middle.y - point.y) * pixel_size.y) -
         view.frame.forward * (slab.depth_m.value_or(0) / 2);
}

void Camera::shoot(Vec2 first, RayBatch& rays) const {
  HWY_DYNAMIC_DISPATCH(shoot_tile)(*this, first, rays);
}

Vec3 Camera::direction(Vec2 point) const { return HWY_STATIC_DISPATCH(shoot_one)(*this, point); }

std::optional<Vec2> Camera::point_toward(Vec3 toward) const {
  if (is_parallel() || std::holds_alternative<Plane>(settings)) return {};
  const View& view = *std::ranges::max_element(views_, {}, [&](const View& cell) {
    return cell.is_blank ? -2 : dot(cell.frame.forward, toward);
  });
  const Vec3 seen{dot(toward, view.frame.right), dot(toward, view.frame.up),
                  dot(toward, view.frame.forward)};
  Vec2 offset{seen.x / seen.z, seen.y / seen.z};
  if (std::holds_alternative<Equirectangular>(settings)) {
    offset = {std::atan2(seen.x, seen.z), std::atan2(seen.y, std::hypot(seen.x, seen.z))};
  } else if (const auto* lens = std::get_if<Fisheye>(&settings)) {
    const double angle_rad = angle_between(toward, view.frame.forward);
    if (angle_rad > radians(lens->fov_deg) / 2) return {};
    const double bearing_rad = std::atan2(seen.y, seen.x);
    offset = {angle_rad * std::cos(bearing_rad), angle_rad * std::sin(bearing_rad)};
  } else if (seen.z <= 0) {
    return {};
  }
  constexpr double kRounding = 1e-6;  // The edges of a map belong to it.
  const Vec2 point{view.middle.x + offset.x / pixel_size.x,
                   view.middle.y - offset.y / pixel_size.y};
  const Vec2 inside{std::clamp(point.x, 0.0, width - kRounding),
                    std::clamp(point.y, 0.0, height - kRounding)};
  if (std::hypot(point.x - inside.x, point.y - inside.y) > 4 * kRounding) return {};
  return inside;
}

double Camera::solid_angle_sr(Vec2 point) const {
  const Vec2 middle = view_at(point).middle;
  const double x = (point.x - middle.x) * pixel_size.x;
  const double y = (point.y - middle.y) * pixel_size.y;
  const double area = pixel_size.x * pixel_size.y;
  if (std::holds_alternative<Equirectangular>(settings)) return area * std::cos(y);
  if (std::holds_alternative<Fisheye>(settings)) {
    // The rim of a full sphere is one point, where a pixel must keep some size.
    const double angle_rad = std::clamp(std::hypot(x, y), 1e-9, kPi - pixel_size.x / 8);
    return area * std::sin(angle_rad) / angle_rad;
  }
  return area * std::pow(1 + x * x + y * y, -1.5);
}

double Camera::reach_rad(Vec2 corner, Vec2 size) const {
  constexpr double kInside = 0.999;
  if (&view_at(corner) != &view_at({corner.x + size.x * kInside, corner.y + size.y * kInside}))
    return kPi;
  return std::hypot(size.x * pixel_size.x, size.y * pixel_size.y) / 2;
}

bool Camera::sees(int x, int y) const {
  const Vec2 point{x + 0.5, y + 0.5};
  const View& view = view_at(point);
  if (!std::holds_alternative<Fisheye>(settings)) return !view.is_blank;
  return square(point.x - view.middle.x) + square(point.y - view.middle.y) <=
         square(std::min(whole_.width, whole_.height) / 2.0);
}

bool Camera::has_margins() const {
  return std::holds_alternative<Fisheye>(settings) || std::ranges::any_of(views_, &View::is_blank);
}

Camera Camera::cropped(const PixelRect& part) const {
  Camera crop = *this;
  crop.width = part.width;
  crop.height = part.height;
  crop.window.reset();
  crop.whole_.left -= part.left;
  crop.whole_.top -= part.top;
  for (View& view : crop.views_)
    view.middle = {view.middle.x - part.left, view.middle.y - part.top};
  return crop;
}

Camera Camera::compact() const {
  if (std::holds_alternative<Cubemap>(settings)) {
    const int side = width / grid_.columns;
    return {Cubemap{CubeLayout::k3x2, altitude_m}, 3 * side, 2 * side};
  }
  if (!std::holds_alternative<Fisheye>(settings)) return *this;
  return {settings, std::min(width, height), std::min(width, height)};
}

}  // namespace welkin
#endif
