// Bows, halos and sun dogs, in the tables and in pictures.
#include "optics/crystals.h"
#include "optics/mie.h"
#include "optics/plates.h"
#include "optics/raindrops.h"
#include "support/scenes.h"
#include "support/test.h"

namespace welkin::test {
namespace {

constexpr int kViolet = 0;
constexpr int kRed = kBlockSize - 1;

using Profile = std::function<double(double angle_deg)>;

double peak_deg(const Profile& profile, double from_deg, double to_deg) {
  double best_deg = from_deg;
  for (int i = 0; i <= 500; ++i) {
    const double angle_deg = std::lerp(from_deg, to_deg, i / 500.0);
    if (profile(angle_deg) > profile(best_deg)) best_deg = angle_deg;
  }
  return best_deg;
}

/// Where it has risen half way from the dark side to its peak.
double edge_deg(const Profile& profile, double dark_deg, double lit_deg) {
  const double top_deg = peak_deg(profile, dark_deg, lit_deg);
  const double half = (profile(dark_deg) + profile(top_deg)) / 2;
  return bisect(dark_deg, top_deg, [&](double angle_deg) { return profile(angle_deg) - half; });
}

Profile profile_of(const Pattern& pattern, int band, double side = 1) {
  return [=, &pattern](double deg) { return pattern.at(side * std::cos(radians(deg)), band); };
}

TEST_CASE("the bows lie at their geometric angles, with a dark band between") {
  const Pattern rain = raindrop_pattern(GENERATE(1.0, 2.5));
  CHECK(edge_deg(profile_of(rain, kRed, -1), 46, 38) == within(42.4, 0.2));
  CHECK(edge_deg(profile_of(rain, kViolet, -1), 46, 38) == within(40.6, 0.2));
  CHECK(edge_deg(profile_of(rain, kRed, -1), 46, 57) == within(50.4, 0.3));
  CHECK(edge_deg(profile_of(rain, kViolet, -1), 46, 57) == within(53.5, 0.3));
  const Profile green = profile_of(rain, 7, -1);
  CHECK(green(46) < green(35) / 10);
  CHECK(green(46) < green(56) / 2);
}

TEST_CASE("rays with Airy's bows agree with Mie's theory for drizzle") {
  constexpr int kBand = 15;
  constexpr int kSteps = 181;
  constexpr double kMeanSize = kPi * 400 / band_wavelength_um(kBand);
  const MieAngles angles(kSteps, mie_term_count(4 * kMeanSize));
  std::vector<double> sums(kSteps + 1);
  double cross_section = 0;
  for (int i = 1; i <= 1000; ++i) {
    const double size = 4 * kMeanSize * i / 1000;
    const double number = std::exp(-3 * size / kMeanSize);
    const MieSeries series(size, water_index(band_wavelength_um(kBand)));
    const std::vector<float> values = angles.intensities(series);
    for (int step = 0; step <= kSteps; ++step) sums[step] += number * values[step];
    cross_section += number * kPi * square(size) * series.scattering_efficiency();
  }
  const Pattern rain = raindrop_pattern(0.4);
  for (const int step : {2, 10, 30, 60, 128, 129, 139, 140, 141, 143, 150}) {
    CAPTURE(step);
    CHECK(rain.at(std::cos(kPi * step / kSteps), kBand) == near(sums[step] / cross_section, 0.15));
  }
}

TEST_CASE("regular crystals have halos at the angles of least deviation, and rough ones none") {
  const Pattern regular = crystal_pattern(1);
  CHECK(edge_deg(profile_of(regular, kRed), 20, 25) == within(21.6, 0.2));
  CHECK(edge_deg(profile_of(regular, kViolet), 20, 25) == within(22.4, 0.3));
  CHECK(edge_deg(profile_of(regular, kRed), 44, 50) == within(45.1, 0.3));
  CHECK(edge_deg(profile_of(regular, kViolet), 45.5, 50) == within(47.3, 0.5));
  const Pattern rough = crystal_pattern(0);
  CHECK(peak_deg(profile_of(rough, kRed), 18, 50) == 18);
}

TEST_CASE("sun dogs move out as the sun rises, and plates scatter the share that they state") {
  const auto [sun_deg, dog_deg] =
      GENERATE(table<double, double>({{0, 21.8}, {20, 24.6}, {40, 36.3}}));
  const double sun_rad = radians(sun_deg);
  const PlateHalos plates(sun_rad);
  const Vec3 sun = direction_from_angles(1, sun_rad);
  const auto edge_of = [&, dark_deg = dog_deg - 4](int band) {
    return edge_deg(
        [&](double deg) {
          return plates.at(direction_from_angles(1 - radians(deg), sun_rad), sun)[band];
        },
        dark_deg, dark_deg + 9);
  };
  CHECK(edge_of(9) == within(dog_deg, 0.5));
  CHECK(edge_of(kRed) < edge_of(kViolet) - 0.7);
  constexpr int kSteps = 500;
  double sum = 0;
  for (int row = 0; row < kSteps; ++row) {
    const double elevation_rad = kPi * ((row + 0.5) / kSteps - 0.5);
    for (int column = 0; column < kSteps; ++column) {
      const Vec3 view = direction_from_angles(1 + kPi * (column + 0.5) / kSteps, elevation_rad);
      sum += plates.at(view, sun)[8] * std::cos(elevation_rad) * 2 * square(kPi / kSteps);
    }
  }
  CHECK(sum == near(plates.share(), 0.01));
  CHECK(plates.share() > 0.1);
}

/// A level strip of a thin deck in a vacuum.
struct Strip {
  const char* phase;
  double sun_deg, azimuth_deg, elevation_deg, altitude_m;

  [[nodiscard]] SceneSettings scene(const std::vector<std::string>& more = {}) const {
    std::vector<std::string> changes{std::string("clouds.0.phase.type=") + phase,
                                     "sun.elevation_deg=" + std::to_string(sun_deg),
                                     "camera.azimuth_deg=" + std::to_string(azimuth_deg),
                                     "camera.elevation_deg=" + std::to_string(elevation_deg),
                                     "camera.altitude_m=" + std::to_string(altitude_m)};
    changes.insert(changes.end(), more.begin(), more.end());
    return settings_of(R"({"sun": {"azimuth_deg": 0}, "camera": {"fov_deg": 8}, "quality": "draft",
      "image": {"width": 48, "height": 1}, "ground": {"albedo": 0},
      "sky": {"air_density": 0, "ozone_du": 0, "aerosol": {"optical_depth": 0}},
      "clouds": [{"type": "volumetric", "genus": "uniform", "base_m": 1000, "thickness_m": 500,
                  "extinction_per_m": 0.0006}]})",
                       changes);
  }
};

// From left to right, each runs away from the sun or from the point opposite.
constexpr Strip kBowStrip{"rain", 10, 216, 10, 2};
constexpr Strip kDogStrip{"ice", 20, 26, 20, 2};
constexpr Strip kCoronaStrip{"mie", 30, 6, 30, 2};
constexpr Strip kGloryStrip{"mie", 30, 185, -30, 3000};

TEST_CASE("in pictures red lies outside the bow, and on the sun's side of a sun dog") {
  const auto peak_column = [](const Image& image, float Rgb::*channel) {
    return std::ranges::max_element(image.pixels(), {}, channel) - image.pixels().begin();
  };
  const SceneSettings scene = kBowStrip.scene();
  const Image bow = render_scene(scene).image;
  const auto radius_deg = [&](float Rgb::*channel) {
    const Vec3 view =
        scene.make_camera().direction({static_cast<double>(peak_column(bow, channel)) + 0.5, 0.5});
    return 180 - degrees(angle_between(view, direction_from_angles(0, radians(10))));
  };
  CHECK(radius_deg(&Rgb::r) == within(42.1, 0.4));  // The channels are 610 and 455 nm.
  CHECK(radius_deg(&Rgb::b) == within(41.1, 0.4));
  const Image dog = render_scene(kDogStrip.scene()).image;
  CHECK(peak_column(dog, &Rgb::r) + 2 < peak_column(dog, &Rgb::b));
}

TEST_CASE("rain in the shadow of a cloud has no bow") {
  const auto contrast = [](const std::vector<std::string>& more) {
    const Image image = render_scene(kBowStrip.scene(more)).image;
    const auto hue = [](Rgb color) { return color.r / color.b; };
    const auto [least, most] = std::ranges::minmax(image.pixels(), {}, hue);
    return hue(most) / hue(least);
  };
  CHECK(contrast({}) > 2);
  CHECK(contrast({R"(clouds.1={"type": "volumetric", "genus": "uniform", "base_m": 2000})"}) <
        1.05);
}

TEST_CASE("the fast light and the reference show the same bows, halos, coronas and glories") {
  const Strip strip = GENERATE(kBowStrip, kDogStrip, kCoronaStrip, kGloryStrip);
  const Image fast =
      render_scene(strip.scene({"image.width=12", "image.samples=64", "quality=standard"})).image;
  const Image traced =
      render_scene(strip.scene({"image.width=12", "quality=reference", "image.samples=98304"}))
          .image;
  double squares = 0;
  for (size_t i = 0; i < fast.pixels().size(); ++i) {
    for (float Rgb::*channel : {&Rgb::r, &Rgb::g, &Rgb::b})
      squares += square(fast.pixels()[i].*channel / traced.pixels()[i].*channel - 1) / 36;
  }
  CAPTURE(strip.phase, strip.azimuth_deg);
  CHECK(std::sqrt(squares) < 0.06);
}

}  // namespace
}  // namespace welkin::test
