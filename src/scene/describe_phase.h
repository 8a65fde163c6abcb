// The keys of phase functions.
#pragma once

#include "media/phase.h"
#include "scene/struct_codecs.h"

namespace welkin {

inline constexpr double kLargestG = 0.99;

template <>
struct Description<HgPhase> {
  static constexpr std::string_view kType = "hg";
  static void describe(auto& field, HgPhase& phase) {
    field("g", phase.g,
          {"The mean cosine of a Henyey-Greenstein lobe. Positive scatters forward.", -kLargestG,
           kLargestG});
  }
};

template <>
struct Description<IsotropicPhase> {
  static constexpr std::string_view kType = "isotropic";
  static void describe(auto& /*field*/, IsotropicPhase& /*phase*/) {}
};

template <>
struct Description<DoubleHgPhase> {
  static constexpr std::string_view kType = "double_hg";
  static void describe(auto& field, DoubleHgPhase& phase) {
    field("g1", phase.g1, {"The mean cosine of the first lobe.", -kLargestG, kLargestG});
    field("g2", phase.g2, {"The mean cosine of the second.", -kLargestG, kLargestG});
    field("weight", phase.weight, {"The first lobe's share of the light.", 0, 1});
  }
};

template <>
struct Description<MiePhase> {
  static constexpr std::string_view kType = "mie";
  static void describe(auto& field, MiePhase& phase) {
    field("droplet_diameter_um", phase.droplet_diameter_um,
          {"Larger water droplets give a sharper forward peak.", 5, 50});
    field("spread", phase.spread,
          {"Of their sizes, as a share. Less gives a corona with more rings.", 0.03, 0.4});
  }
};

template <>
struct Description<RainPhase> {
  static constexpr std::string_view kType = "rain";
  static void describe(auto& field, RainPhase& phase) {
    field("drop_diameter_mm", phase.drop_diameter_mm,
          {"Larger drops give a narrower bow of purer colours.", 0.1, 4});
  }
};

template <>
struct Description<IcePhase> {
  static constexpr std::string_view kType = "ice";
  static void describe(auto& field, IcePhase& phase) {
    field("halo", phase.halo, {"The share of regular crystals, which make halos.", 0, 1});
    field("plates", phase.plates,
          {"The share of those that are level plates, which make sun dogs.", 0, 1});
  }
};

}  // namespace welkin
