#pragma once

#include <span>
#include <vector>

namespace welkin {

/// A place in the air round the camera. Each part runs from 0 to 1.
struct AirPlace {
  static AirPlace of(double azimuth_rad, double distance_m, double altitude_m);

  /// Over the ground, for a share of the way out. It grows quickly, as haze counts for less.
  static double distance_m_at(double out);

  float turn;  ///< Clockwise from north.
  float out;   ///< Past 1 it is beyond the grid.
  float up;
};

/// A smooth factor for the air's light, such as the gloom under a storm.
class AirGrid {
 public:
  struct Evidence {
    AirPlace place;
    float traced;
    float predicted;
  };

  /// A factor of 1.
  AirGrid() = default;

  /// Follows the ratio of traced to predicted light, as far as that stands out from its noise.
  explicit AirGrid(std::span<const Evidence> samples);

  [[nodiscard]] float at(AirPlace place) const;

  void move_toward(const AirGrid& other, float share);

 private:
  struct Level {
    int turns;
    int rings;
    int storeys;
    std::vector<float> factors = {};

    /// Calls `take(node, weight)` for the eight nodes round a place.
    template <class Take>
    void visit(AirPlace place, const Take& take) const;
    [[nodiscard]] float at(AirPlace place) const;
  };

  std::vector<Level> levels_;
};

}  // namespace welkin
