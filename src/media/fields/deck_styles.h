// The looks of the layer clouds, tuned by eye against photographs of each genus.
#pragma once

#include "media/fields/models.h"

namespace welkin {

inline constexpr DeckStyle kStratocumulusStyle{.cells = 1.8F,
                                               .largest_cell = 1.1F,
                                               .waves = 0.03F,
                                               .patches = 0.45F,
                                               .patch_cells = 4.0F,
                                               .driest = 0.16F,
                                               .ragged = 0.52F,
                                               .erosion_cell = 0.55F,
                                               .edge = 0.17F,
                                               .wet_cells = 1.3F,
                                               .calm = -0.1F,
                                               .swells = 0.7F,
                                               .sealing = 0.3F};

inline constexpr DeckStyle kStratusStyle{.cells = 1.6F,
                                         .largest_cell = 1.0F,
                                         .waves = 0.09F,
                                         .patches = 0.8F,
                                         .patch_cells = 2.0F,
                                         .driest = 0.65F,
                                         .ragged = 0.78F,
                                         .erosion_cell = 0.45F,
                                         .edge = 0.15F,
                                         .wet_cells = 1.1F,
                                         .firming = 0.15F,
                                         .calm = 0.2F,
                                         .sealing = 0.6F,
                                         .erosion = 1.15F,
                                         .fray = 0.8F};

inline constexpr DeckStyle kNimbostratusStyle{.cells = 1.5F,
                                              .largest_cell = 1.0F,
                                              .waves = 0.03F,
                                              .patches = 0.7F,
                                              .patch_cells = 3.0F,
                                              .driest = 0.2F,
                                              .ragged = 0.75F,
                                              .erosion_cell = 0.25F,
                                              .edge = 0.15F,
                                              .wet_cells = 1.0F,
                                              .calm = -0.2F};

inline constexpr DeckStyle kAltocumulusStyle{.cells = 2.0F,
                                             .largest_cell = 1.8F,
                                             .waves = 0.16F,
                                             .patches = 2.2F,
                                             .patch_cells = 11.0F,
                                             .driest = 0.18F,
                                             .ragged = 0.8F,
                                             .erosion_cell = 0.46F,
                                             .edge = 0.62F,
                                             .steepness = 0.39F,
                                             .closing = 0.05F,
                                             .fineness = 0.05F,
                                             .wet_cells = 1.6F,
                                             .firming = 0.35F,
                                             .calm = -0.1F,
                                             .swells = 0.8F,
                                             .patch_edge = 1.5F,
                                             .packing = 0.18F,
                                             .sealing = 0.8F,
                                             .erosion = 0.54F,
                                             .fray = 1.4F,
                                             .flattening = 0.55F};

inline constexpr DeckStyle kCirrocumulusStyle{.cells = 2.0F,
                                              .largest_cell = 1.6F,
                                              .waves = 0.16F,
                                              .patches = 2.0F,
                                              .patch_cells = 24.0F,
                                              .driest = 0.1F,
                                              .ragged = 0.9F,
                                              .erosion_cell = 0.5F,
                                              .edge = 0.6F,
                                              .steepness = 0.42F,
                                              .closing = 0.1F,
                                              .fineness = 0.2F,
                                              .wet_cells = 1.2F,
                                              .firming = 0.7F,
                                              .calm = 0.1F,
                                              .swells = 0.8F,
                                              .patch_edge = 1.2F,
                                              .packing = 0.15F,
                                              .erosion = 0.62F,
                                              .fray = 1.4F};

}  // namespace welkin
