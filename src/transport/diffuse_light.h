#pragma once

#include "transport/correction.h"
#include "transport/regression.h"

namespace welkin {

/// The space that corrections are smooth in.
struct ProbeSpace {
  float usual_distance_m = 1;
  bool is_parallel = false;  ///< Then it is the world's, in that unit.
  Vec3 eye_m;
};

/// The light that has scattered many times, in one layer as one camera sees it: the regression,
/// times smooth corrections by place for what features cannot tell.
class DiffuseLight {
 public:
  /// `finest_rad` is the angle of the smallest correction, at the clouds' usual distance.
  /// `metres_per_rad` is as in `ViewDistribution`.
  DiffuseLight(std::span<const TrainingBatch> samples, double finest_rad, double metres_per_rad,
               const ScaledMedium& layer, Vec3 eye_m);

  /// The radiance that each probe scatters toward the eye. The corrections follow the layer, whose
  /// anchor may have moved since.
  void look(const Probes& probes, Vec3 anchor_m, RgbBatch& light) const;

 private:
  RadianceRegression regression_;
  ProbeSpace space_;
  Vec3 anchor_m_;
  Correction correction_;
};

}  // namespace welkin
