#include <fmt/format.h>

#include <map>

#include "atmosphere/view_table.h"
#include "reference/tracer.h"
#include "support/benchmark_sky.h"
#include "support/files.h"
#include "support/test.h"

namespace welkin::test {
namespace {

Vec2 chromaticity(Rgb c) {
  const double x = 0.4124 * c.r + 0.3576 * c.g + 0.1805 * c.b;
  const double z = 0.0193 * c.r + 0.1192 * c.g + 0.9505 * c.b;
  return {x / (x + luminance(c) + z), luminance(c) / (x + luminance(c) + z)};
}

struct Errors {
  double luminance = 0;
  double chromaticity = 0;
};

/// RMS, over a file of skies in the benchmark atmosphere.
Errors errors_against(const std::filesystem::path& path, const std::string& profile) {
  const std::vector<CsvRow> rows = read_csv(path);
  REQUIRE(rows.size() >= 15 * 81);
  Probe sky;
  Errors squares;
  for (const CsvRow& row : rows) {
    const auto cell = [&](const char* name) { return std::stod(row.at(name)); };
    if (cell("sample") == 0) {
      sky = probe_sky(settings_of(kBenchmarkScene,
                                  {sun_at(cell("sun_azimuth_deg"), 90 - cell("sun_zenith_deg")),
                                   "sky.air_profile=" + profile}));
    }
    const Rgb ours = sky(cell("view_azimuth_deg"), 90 - cell("view_zenith_deg"));
    const double sum = cell("X") + cell("Y") + cell("Z");
    squares.luminance += square(luminance(ours) / cell("Y") - 1);
    squares.chromaticity += square(chromaticity(ours).x - cell("X") / sum) +
                            square(chromaticity(ours).y - cell("Y") / sum);
  }
  const auto count = static_cast<double>(rows.size());
  const Errors rms{std::sqrt(squares.luminance / count), std::sqrt(squares.chromaticity / count)};
  fmt::print("{}: luminance {:.2f}%, chromaticity {:.4f}\n", path.filename().string(),
             100 * rms.luminance, rms.chromaticity);
  return rms;
}

TEST_CASE("all fifteen libRadtran skies are met in luminance and colour") {
  const auto path = reference_file("clear-sky/libradtran_2013-05-27_reference.csv");
  if (!path) return;
  const Errors errors = errors_against(*path, GENERATE("exponential", "standard"));
  CHECK(errors.luminance < 0.025);
  CHECK(errors.chromaticity < 0.005);
}

TEST_CASE("Kider's measured skies are met about as well as libRadtran meets them") {
  const auto path = reference_file("clear-sky/kider_2013-05-27_measured.csv");
  if (!path) return;
  CHECK(errors_against(*path, "standard").luminance < 0.135);
}

TEST_CASE("libRadtran's low suns are met within 3.5% RMS") {
  const auto path = reference_file("clear-sky/libradtran_low_sun.csv");
  if (!path) return;
  // libRadtran was given exponential air. Real air is darker only once the sun has set.
  const std::string profile = GENERATE("exponential", "standard");
  const AirMedium spectral =
      air_medium_of(settings_of(kBenchmarkScene, {"sky.air_profile=" + profile}));
  std::map<std::pair<double, double>, SkyTable> skies;
  double squares = 0;
  std::vector<CsvRow> rows = read_csv(*path);
  std::erase_if(rows, [&](const CsvRow& row) {
    return profile == "standard" && std::stod(row.at("sun_zenith_deg")) > 90;
  });
  for (const CsvRow& row : rows) {
    const auto cell = [&](const char* name) { return std::stod(row.at(name)); };
    const std::pair key{cell("sun_zenith_deg"), cell("wavelength_nm")};
    if (!skies.contains(key)) {
      // With every band at one wavelength, luminance is that wavelength's radiance.
      AirMedium grey = spectral;
      const Between band = locate((key.second - 400) / 20, kBands);
      for (Spectrum* part : {&grey.air_scattering_per_m, &grey.aerosol_scattering_per_m,
                             &grey.aerosol_extinction_per_m, &grey.scaled_aerosol_extinction_per_m,
                             &grey.ground_albedo}) {
        part->fill(std::lerp((*part)[band.index], (*part)[band.index + 1], band.fraction));
      }
      grey.ozone_absorption_per_m.fill(
          static_cast<float>(cell("ozone_cross_section_m2") * 300 * 2.687e20 / 15e3));
      // The benchmark's air ends at 60 km. After sunset, green light comes from about there.
      std::fill(grey.log_air_density.begin() + 7, grey.log_air_density.end(), -60.0F);
      skies.emplace(key, Atmosphere(grey, 0, direction_from_angles(0, radians(90 - key.first)), 1));
    }
    Vec3Batch views;
    for (int i = 0; i < kBatchSize; ++i) {
      views.set(i, direction_from_angles(radians(cell("view_azimuth_from_sun_deg")),
                                         radians(90 - cell("view_zenith_deg"))));
    }
    SkyBatch sky;
    skies.at(key).look(views, sky);
    squares += square(luminance(sky.radiance.at(0)) / cell("radiance_per_irradiance_sr-1") - 1);
  }
  const double rms = std::sqrt(squares / static_cast<double>(rows.size()));
  fmt::print("low suns, {}: {:.2f}%\n", profile, 100 * rms);
  CHECK(rms < (profile == "standard" ? 0.05 : 0.035));
}

TEST_CASE("haze and snow are within 3% of the reference down to the horizon") {
  const auto [haze, albedo] =
      GENERATE(std::pair{0.06, 0.9}, std::pair{0.5, 0.1}, std::pair{0.5, 0.9});
  const double sun_deg = GENERATE(50.0, 10.0);
  const SceneSettings scene =
      settings_of("{}", {sun_at(0, sun_deg), fmt::format("sky.aerosol.optical_depth={}", haze),
                         fmt::format("ground.albedo={}", albedo), "sun.illuminance_lux=10000"});
  const std::vector<Vec2> views{{0, 90},  {20, 30}, {180, 30}, {0, 3},
                                {100, 3}, {0, 0.1}, {180, 0.1}};
  const std::vector<Rgb> truth = trace_radiance(
      {air_medium_of(scene), {}, direction_from_angles(0, radians(sun_deg)), 1, {}},
      {static_cast<int>(views.size()), 60000, 0}, [&](int i, RandomSequence&) {
        return Ray{{0, 0, 2}, direction_from_angles(radians(views[i].x), radians(views[i].y))};
      });
  const Probe sky = probe_sky(scene);
  for (size_t i = 0; i < views.size(); ++i) {
    CAPTURE(haze, albedo, sun_deg, views[i].x, views[i].y);
    CHECK(luminance(sky(views[i].x, views[i].y)) == near(luminance(truth[i]), 0.03));
  }
}

}  // namespace
}  // namespace welkin::test
