// The looks of the layer clouds, tuned by eye against photographs of each genus.
#pragma once

#include "media/fields/models.h"

namespace welkin {

inline constexpr DeckStyle kStratocumulusStyle{.cells = 1.8F,
                                               .largest_cell = 1.1F,
                                               .waves = 0.03F,
                                               .patches = 0.6F,
                                               .patch_cells = 4.0F,
                                               .driest = 0.1F,
                                               .ragged = 0.6F,
                                               .erosion_cell = 0.55F,
                                               .edge = 0.13F,
                                               .rim_density = 0.18F};

inline constexpr DeckStyle kStratusStyle{.cells = 1.3F,
                                         .largest_cell = 1.0F,
                                         .waves = 0.06F,
                                         .patches = 0.8F,
                                         .patch_cells = 2.0F,
                                         .driest = 0.2F,
                                         .ragged = 0.9F,
                                         .erosion_cell = 0.45F,
                                         .edge = 0.24F,
                                         .firming = 0.25F};

inline constexpr DeckStyle kNimbostratusStyle{.cells = 1.5F,
                                              .largest_cell = 1.0F,
                                              .waves = 0.03F,
                                              .patches = 0.7F,
                                              .patch_cells = 3.0F,
                                              .driest = 0.2F,
                                              .ragged = 0.75F,
                                              .erosion_cell = 0.25F,
                                              .edge = 0.15F};

inline constexpr DeckStyle kAltocumulusStyle{.cells = 2.8F,
                                             .largest_cell = 2.0F,
                                             .waves = 0.13F,
                                             .patches = 1.3F,
                                             .patch_cells = 14.0F,
                                             .driest = 0.12F,
                                             .ragged = 1.1F,
                                             .erosion_cell = 0.8F,
                                             .edge = 0.34F,
                                             .rim_density = 0.02F,
                                             .steepness = 0.6F,
                                             .closing = 0.4F,
                                             .fineness = 0.05F,
                                             .wet_cells = 1.2F,
                                             .firming = 0.45F};

inline constexpr DeckStyle kCirrocumulusStyle{.cells = 2.4F,
                                              .largest_cell = 1.6F,
                                              .waves = 0.15F,
                                              .patches = 1.3F,
                                              .patch_cells = 30.0F,
                                              .driest = 0.1F,
                                              .ragged = 1.1F,
                                              .erosion_cell = 0.8F,
                                              .edge = 0.7F,
                                              .rim_density = 0.02F,
                                              .steepness = 0.6F,
                                              .closing = 0.4F,
                                              .fineness = 0.2F,
                                              .firming = 0.7F};

}  // namespace welkin
