// The geometry of a straight ray through the air, cut into segments.
#pragma once

#include <vector>

#include "atmosphere/air_medium.h"

namespace welkin {

/// A point on a ray, seen from the planet's centre.
struct RayPoint {
  double altitude_m = 0;
  float cos_zenith = 0;  ///< Of the ray, there.
  float sin_arc = 0;     ///< The arc is the angle from the ray's start.
  float cos_arc = 1;
};

struct Segment {
  RayPoint middle;  ///< Of the light that it sends to the ray's start.
  Amounts amounts_m;
};

struct AirRay {
  double altitude_m = 0;
  double cos_zenith = 1;
  bool to_ground = false;  ///< Stated, since rounding cannot tell for a ray along the horizon.
};

struct SegmentedRay {
  std::vector<Segment> segments;
  RayPoint end;
};

/// Segment ends are evenly spaced in the signed square root of the distance from the ray's lowest
/// point, so that segments are short where the air is dense.
SegmentedRay cut_into_segments(const AirMedium& medium, const AirRay& ray, int count);

/// The sum over those segments, which is quicker to find.
Amounts amounts_along_m(const AirMedium& medium, const AirRay& ray, int count);

}  // namespace welkin
