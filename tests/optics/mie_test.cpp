#include "optics/mie.h"

#include "core/simd_targets.h"
#include "optics/droplets.h"
#include "support/test.h"

namespace welkin::test {
namespace {

TEST_CASE("Mie series give the published efficiencies and mean cosines") {
  // Wiscombe 1979, cases 8, 10 and 11.
  const auto [size, real, imaginary, extinction, scattering, mean_cosine] =
      GENERATE(table<double, double, double, double, double, double>(
          {{1000, 0.75, 0, 1.997908, 1.997908, 0.844944},
           {100, 1.33, 1e-5, 2.101321, 2.096594, 0.868959},
           {10000, 1.33, 1e-5, 2.004089, 1.723857, 0.907840}}));
  const MieSeries series(size, {real, imaginary});
  CHECK(series.extinction_efficiency() == near(extinction, 1e-5));
  CHECK(series.scattering_efficiency() == near(scattering, 1e-5));
  CHECK(series.mean_cosine() == near(mean_cosine, 1e-5));
}

TEST_CASE("Mie intensities give the published backscatter and sum to the cross section") {
  // The sphere of Bohren and Huffman 1983, appendix A, with an index that absorbs.
  const double size = 2 * kPi * 0.525 / 0.6328;
  const MieSeries series(size, {1.55, 0.1});
  constexpr int kSteps = 1001;
  const MieAngles angles(kSteps, mie_term_count(size));
  for_each_simd_target([&] {
    const std::vector<float> values = angles.intensities(series);
    CHECK(4 * values.back() / square(size) == near(0.205995, 1e-4));
    double sum = 0;
    double moment = 0;
    for (int i = 0; i <= kSteps; ++i) {
      const double part = values[i] * std::sin(kPi * i / kSteps) * 2 * kPi / kSteps / square(size);
      sum += part;
      moment += part * std::cos(kPi * i / kSteps);
    }
    CHECK(sum == near(1.664249, 1e-4));
    CHECK(moment / sum == near(0.801290, 1e-4));
  });
}

TEST_CASE("the droplets' pattern is the plain sum over many sizes") {
  const int band = GENERATE(2, 10);
  const double wavelength_um = band_wavelength_um(band);
  constexpr int kSteps = 45;
  const MieAngles angles(kSteps, 250);
  std::vector<double> sums(kSteps + 1);
  double cross_section = 0;
  for (int i = -1500; i <= 1500; ++i) {
    // By number, the median is smaller than the mean by area.
    const double deviations = i / 350.0;
    const double size = kPi * 12 / wavelength_um * std::exp(0.15 * deviations - 2.5 * square(0.15));
    const double number = std::exp(-square(deviations) / 2);
    const MieSeries series(size, water_index(wavelength_um));
    const std::vector<float> values = angles.intensities(series);
    for (int step = 0; step <= kSteps; ++step) sums[step] += number * values[step];
    cross_section += number * kPi * square(size) * series.scattering_efficiency();
  }
  const Pattern pattern = droplet_pattern(12, 0.15);
  double squares = 0;
  for (int step = 0; step < kSteps; ++step) {
    const double value = pattern.at(std::cos(kPi * step / kSteps), band);
    squares += square(value / (sums[step] / cross_section) - 1) / kSteps;
  }
  CHECK(std::sqrt(squares) < 0.03);
}

TEST_CASE("droplets of one size have the corona's first dark ring where Airy's pattern has it") {
  const Pattern pattern = droplet_pattern(20, 0.03);
  for (const int band : {0, 15}) {
    double angle_rad = 0.005;
    const auto at = [&](double rad) { return pattern.at(std::cos(rad), band); };
    while (at(angle_rad + 1e-3) <= at(angle_rad)) angle_rad += 1e-4;
    CHECK(angle_rad == near(1.22 * band_wavelength_um(band) / 20, 0.06));
  }
}

}  // namespace
}  // namespace welkin::test
