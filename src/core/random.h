#pragma once

#include <cstdint>
#include <string_view>

namespace welkin {

/// Scrambles every bit of `x` into every other; the SplitMix64 finaliser (Steele et al. 2014).
constexpr uint64_t mix_bits(uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

/// The seed of part `index` of whatever `seed` drives. Parts are independent of one another.
constexpr uint32_t derive_seed(uint32_t seed, uint32_t index) {
  return static_cast<uint32_t>(mix_bits(((uint64_t{seed} << 32U) | index) + 0x9e3779b97f4a7c15U));
}

/// The same on every machine. It tells texts apart, but resists no attacker.
constexpr uint64_t digest_of(std::string_view text) {
  uint64_t digest = text.size();
  for (const char c : text)
    digest = mix_bits(digest + 0x9e3779b97f4a7c15U) ^ static_cast<uint8_t>(c);
  return mix_bits(digest);
}

/// SplitMix64, for code that draws one number at a time. Never draw twice in the arguments of one
/// call or operator: compilers differ on their order, and would give different skies.
class RandomSequence {
 public:
  RandomSequence(uint32_t seed, uint64_t index) : state_(mix_bits(mix_bits(index) + seed)) {}

  /// Strictly between 0 and 1.
  double next() {
    state_ += 0x9e3779b97f4a7c15U;
    return (static_cast<double>(mix_bits(state_) >> 12U) + 0.5) * 0x1p-52;
  }
  double between(double low, double high) { return low + (high - low) * next(); }

 private:
  uint64_t state_;
};

}  // namespace welkin
