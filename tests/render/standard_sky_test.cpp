#include <fmt/format.h>

#include "support/program.h"
#include "support/scenes.h"
#include "support/test.h"

namespace welkin::test {
namespace {

TEST_CASE("every standard sky gives the illuminance that was asked for") {
  const int number = GENERATE(range(1, 16));
  const RenderedFrame frame = render(
      R"({"sky": {"type": "cie", "illuminance_lux": 23000}, "camera": {"type": "equirectangular"},
                 "image": {"width": 256, "height": 128}, "output": {"nits_per_unit": 100}})",
      {fmt::format("sky.number={}", number), fmt::format("sun.elevation_deg={}", 5 * number)});
  double lux = 0;
  for (int y = 0; y < 64; ++y) {
    const double zenith_rad = kPi * (y + 0.5) / 128;
    lux += 100 * luminance(mean_color(frame.image, 0, y, 256, y + 1)) * kPi *
           std::sin(2 * zenith_rad) * kPi / 128;
  }
  CAPTURE(number);
  CHECK(lux == near(23000, 0.003));
  CHECK(frame.light.value_or(MeasuredLight()).sky_lux == near(23000, 0.01));
  CHECK(100 * frame.image.at(9, 100).g == near(0.2 * 23000 / kPi, 0.01));
}

TEST_CASE("standard skies have the standard's luminances") {
  const auto over_zenith = [](int number, double azimuth_deg, double elevation_deg) {
    const Probe sky = probe_sky(
        settings_of(R"({"sky": {"type": "cie"}, "sun": {"azimuth_deg": 180, "elevation_deg": 30}})",
                    {fmt::format("sky.number={}", number)}));
    return sky(azimuth_deg, elevation_deg).g / sky(0, 90).g;
  };
  // Overcast is a third as bright at the horizon, and the fifth sky is uniform.
  CHECK(over_zenith(1, 77, 0.1) == near(1 / (1 + 4 * std::exp(-0.7)), 1e-3));
  CHECK(over_zenith(5, 180, 30) == near(1, 1e-4));
  // The twelfth is Kittler's clear sky of 1967, which CIE 22-1973 writes in this form.
  const auto clear = [](double from_sun_deg, double elevation_deg) {
    const double angle_rad = radians(from_sun_deg);
    return (0.91 + 10 * std::exp(-3 * angle_rad) + 0.45 * square(std::cos(angle_rad))) *
           (1 - std::exp(-0.32 / std::sin(radians(elevation_deg))));
  };
  CHECK(over_zenith(12, 180, 40) == near(clear(10, 40) / clear(60, 90), 1e-3));
  CHECK(over_zenith(12, 0, 20) == near(clear(130, 20) / clear(60, 90), 1e-3));
}

TEST_CASE("a standard sky takes no clouds") {
  const Run run = run_welkin(
      {"check", "-"}, {.input = R"({"sky": {"type": "cie"}, "clouds": [{"type": "cloud"}]})"});
  CHECK(run.status == 2);
  CHECK_THAT(run.err, contains("clouds: expected none"));
}

}  // namespace
}  // namespace welkin::test
