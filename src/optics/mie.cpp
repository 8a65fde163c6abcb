#include "optics/mie.h"

#include <utility>

#include "core/math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "optics/mie.cpp"
#include <hwy/foreach_target.h>

#include "core/block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// Sums S1 + S2 and S1 - S2 for a block of angles, and for their supplements. There pi + tau and
/// pi - tau change places, and the even terms their sign (Wiscombe 1980).
void sum_mie_terms(const float* functions, const std::vector<std::array<float, 8>>& terms,
                   Block& ahead, Block& behind) {
  for (int lane = 0; lane < kBlockSize; lane += kLanes) {
    std::array<Float, 8> sums;
    for (Float& sum : sums) sum = 0.0F;
    const float* pair = functions + lane;
    for (const std::array<float, 8>& term : terms) {
      const std::array<Float, 2> function{load(pair), load(pair + kBlockSize)};
#pragma GCC unroll 8
      for (int i = 0; i < 8; ++i) sums[i] = mul_add(function[i & 1], term[i], sums[i]);
      pair += ptrdiff_t{2} * kBlockSize;
    }
    for (Float& sum : sums) sum = sum * sum * 0.25F;
    store(sums[0] + sums[1] + sums[2] + sums[3], &ahead[lane]);
    store(sums[4] + sums[5] + sums[6] + sums[7], &behind[lane]);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(sum_mie_terms);

namespace {

/// The library's division guards against overflow, at five times the cost.
std::complex<double> reciprocal(std::complex<double> z) {
  return std::conj(z) * (1 / (square(z.real()) + square(z.imag())));
}

}  // namespace

int mie_term_count(double size) { return static_cast<int>(size + 4.05 * std::cbrt(size) + 2); }

MieSeries::MieSeries(double x, std::complex<double> index)
    : size(x), a(mie_term_count(x)), b(a.size()) {
  const auto count = static_cast<int>(a.size());
  const std::complex<double> per_index = reciprocal(index);
  const std::complex<double> per_inner_size = per_index / x;
  // The logarithmic derivative inside is stable downward, from far above its argument.
  const double inner_size = std::max(std::abs(index), 1.0) * x;
  std::complex<double> derivative = 0;
  for (int n = static_cast<int>(inner_size + 8 * std::cbrt(inner_size)) + 16; n > 0; --n) {
    if (n <= count) a[n - 1] = derivative;
    const std::complex<double> step = per_inner_size * static_cast<double>(n);
    derivative = step - reciprocal(derivative + step);
  }
  // The real part of this Riccati-Bessel function is psi.
  std::complex<double> xi_before{std::cos(x), std::sin(x)};
  std::complex<double> xi{std::sin(x), -std::cos(x)};
  for (int n = 1; n <= count; ++n) {
    xi_before = std::exchange(xi, (2 * n - 1) / x * xi - xi_before);
    const auto coefficient = [&](std::complex<double> ratio) {
      ratio += n / x;
      return (ratio * xi.real() - xi_before.real()) * reciprocal(ratio * xi - xi_before);
    };
    b[n - 1] = coefficient(a[n - 1] * index);
    a[n - 1] = coefficient(a[n - 1] * per_index);
  }
}

double MieSeries::extinction_efficiency() const {
  double sum = 0;
  for (int n = 1; n <= std::ssize(a); ++n) sum += (2 * n + 1) * (a[n - 1] + b[n - 1]).real();
  return 2 * sum / square(size);
}

double MieSeries::scattering_efficiency() const {
  double sum = 0;
  for (int n = 1; n <= std::ssize(a); ++n)
    sum += (2 * n + 1) * (std::norm(a[n - 1]) + std::norm(b[n - 1]));
  return 2 * sum / square(size);
}

double MieSeries::mean_cosine() const {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    const auto n = static_cast<double>(i + 1);
    sum += (2 * n + 1) / (n * (n + 1)) * (a[i] * std::conj(b[i])).real();
    if (i + 1 == a.size()) break;
    sum += n * (n + 2) / (n + 1) * (a[i] * std::conj(a[i + 1]) + b[i] * std::conj(b[i + 1])).real();
  }
  return 4 * sum / square(size) / scattering_efficiency();
}

MieAngles::MieAngles(int steps, int most_terms) : steps_(steps), most_terms_(most_terms) {
  for (int first = 0; first <= steps / 2; first += kBlockSize) {
    std::array<double, kBlockSize> cosine{}, pi{}, pi_before{};
    for (int lane = 0; lane < kBlockSize; ++lane)
      cosine[lane] = std::cos(kPi * (first + lane) / steps);
    pi.fill(1);
    for (int n = 1; n <= most_terms; ++n) {
      std::array<float, size_t{2} * kBlockSize> pair{};
      const double scale = (2.0 * n + 1) / (n * (n + 1.0));
      for (int lane = 0; lane < kBlockSize; ++lane) {
        const double tau = n * cosine[lane] * pi[lane] - (n + 1) * pi_before[lane];
        pair[lane] = static_cast<float>(scale * (pi[lane] + tau));
        pair[kBlockSize + lane] = static_cast<float>(scale * (pi[lane] - tau));
        pi_before[lane] = std::exchange(pi[lane], ((n + 1) * cosine[lane] * pi[lane] + tau) / n);
      }
      functions_.insert(functions_.end(), pair.begin(), pair.end());
    }
  }
}

std::vector<float> MieAngles::intensities(const MieSeries& series) const {
  std::vector<std::array<float, 8>> terms(std::min<size_t>(series.a.size(), most_terms_));
  for (size_t i = 0; i < terms.size(); ++i) {
    const std::complex<float> sum(series.a[i] + series.b[i]);
    const std::complex<float> difference(series.a[i] - series.b[i]);
    const float sign = i % 2 == 0 ? 1 : -1;
    terms[i] = {sum.real(),
                difference.real(),
                sum.imag(),
                difference.imag(),
                sign * difference.real(),
                sign * sum.real(),
                sign * difference.imag(),
                sign * sum.imag()};
  }
  std::vector<float> values(steps_ + 1);
  for (int first = 0; first <= steps_ / 2; first += kBlockSize) {
    Block ahead, behind;
    HWY_DYNAMIC_DISPATCH(sum_mie_terms)
    (&functions_[size_t{2} * first * most_terms_], terms, ahead, behind);
    for (int i = first; i < std::min(first + kBlockSize, steps_ / 2 + 1); ++i) {
      values[i] = ahead[i - first];
      values[steps_ - i] = behind[i - first];
    }
  }
  return values;
}

}  // namespace welkin
#endif
