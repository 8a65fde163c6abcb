#include "render/refine.h"

namespace welkin {
namespace {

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
bool is_near_seam(const Camera& camera, int x, int y, int reach) {
  if (std::holds_alternative<Equirectangular>(camera.settings))
    return x < reach || x + reach >= camera.width;
  if (!std::holds_alternative<Cubemap>(camera.settings)) return false;
  const Vec2 middle = camera.view_at({x + 0.5, y + 0.5}).middle;
  const double half_side = 1 / camera.pixel_size.x;
  return std::max(std::abs(x + 0.5 - middle.x), std::abs(y + 0.5 - middle.y)) > half_side - reach;
}

/// The known pixels round one that is not: the corners of a square, and the next ones along its
/// sides. The square is level or stands on a corner.
struct Stencil {
  PixelPlace corner;  ///< The others follow by quarter turns.

  [[nodiscard]] constexpr int reach() const { return 2 * corner.x + corner.y; }

  /// Sets the pixel and returns true, if the picture is smooth enough there.
  bool interpolates(int x, int y, float tolerance, Image& image, Raster<Matte>* matte) const {
    const auto size = [](Rgb c) { return Rgb{std::abs(c.r), std::abs(c.g), std::abs(c.b)}; };
    const std::array<PixelPlace, 4> corners{
        {corner, {-corner.y, corner.x}, {-corner.x, -corner.y}, {corner.y, -corner.x}}};
    Rgb mean, bend, roughness, twist;
    for (size_t i = 0; i < corners.size(); ++i) {
      const PixelPlace a = corners[i];
      const PixelPlace b = corners[(i + 1) % corners.size()];
      const Rgb at_a = image.at(x + a.x, y + a.y);
      const Rgb at_b = image.at(x + b.x, y + b.y);
      const Rgb bend_a = image.at(x + 2 * a.x - b.x, y + 2 * a.y - b.y) + at_b - at_a * 2;
      const Rgb bend_b = image.at(x + 2 * b.x - a.x, y + 2 * b.y - a.y) + at_a - at_b * 2;
      mean = mean + at_a * 0.25F;
      bend = bend + bend_a + bend_b;
      roughness = roughness + size(bend_a) + size(bend_b);
      twist = at_a - twist;
    }
    // The RMS error of the cubic on pictures of cloud, as measured. A faint channel hardly shows.
    constexpr float kErrorPerRoughness = 1 / 40.0F;
    const Rgb error = (roughness + size(twist) * 2) * kErrorPerRoughness;
    if (!(max_channel(error - mean * (0.75F * tolerance)) <= 0.25F * tolerance * luminance(mean)))
      return false;
    image.at(x, y) = clip_negative(mean - bend * (1 / 32.0F));
    if (matte == nullptr) return true;
    const auto between = [&](PixelPlace a) {
      return lerp(matte->at(x + a.x, y + a.y), matte->at(x - a.x, y - a.y), 0.5F);
    };
    matte->at(x, y) = lerp(between(corners[0]), between(corners[1]), 0.5F);
    return true;
  }
};

constexpr Stencil kLevelStencil{{1, 1}};
constexpr Stencil kTurnedStencil{{1, 0}};

}  // namespace

PixelRect window_round(const PixelRect& part) {
  constexpr int kMargin = kLevelStencil.reach() + kTurnedStencil.reach() + 1;
  return {part.left - kMargin, part.top - kMargin, part.width + 2 * kMargin,
          part.height + 2 * kMargin};
}

Image shade_sparsely(const ShadeFunction& shade, const Camera& camera, int samples, float tolerance,
                     Raster<Matte>* matte, const ProgressCallback& on_progress) {
  Image image(camera.width, camera.height);
  std::ranges::fill(image.pixels(), Rgb{});
  if (matte != nullptr) std::ranges::fill(matte->pixels(), Matte{});
  const auto interpolates = [&](const Stencil& stencil, int x, int y) {
    const int reach = stencil.reach();
    return tolerance > 0 &&
           std::min({x, y, camera.width - 1 - x, camera.height - 1 - y}) >= reach &&
           !is_near_seam(camera, x, y, reach) &&
           stencil.interpolates(x, y, tolerance, image, matte);
  };
  const std::array<std::function<bool(int, int)>, 3> rounds{
      [](int x, int y) { return x % 2 == 0 && y % 2 == 0; },
      [&](int x, int y) { return x % 2 == 1 && y % 2 == 1 && !interpolates(kLevelStencil, x, y); },
      [&](int x, int y) { return (x + y) % 2 == 1 && !interpolates(kTurnedStencil, x, y); }};
  const std::array middle{Vec2{0.5, 0.5}};
  for (int round = 0; round < std::ssize(rounds); ++round) {
    shade_pixels(shade, camera, choose_pixels(camera, rounds[round]), {middle, samples}, image,
                 matte, part_of(on_progress, round / 3.0, (round + 1) / 3.0));
  }
  return image;
}

void refine_edges(const ShadeFunction& shade, const Camera& camera, std::span<const Vec2> pattern,
                  Image& image, Raster<Matte>* matte, const ProgressCallback& on_progress) {
  const auto samples = static_cast<int>(pattern.size());
  const float tolerance = 0.65F / static_cast<float>(samples);
  const std::vector<PixelPlace> rough = choose_pixels(camera, [&](int x, int y) {
    return is_rough(image, x, y, tolerance) || is_near_seam(camera, x, y, 1);
  });
  shade_pixels(shade, camera, rough, {pattern, samples, 1}, image, matte, on_progress);
}

}  // namespace welkin
