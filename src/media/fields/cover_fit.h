#pragma once

#include "media/fields/models.h"

namespace welkin {

/// Fields by their fullness, from -1 for no cloud to 1 for an unbroken layer, at any moment. Each
/// heeds the surplus of its points.
using FieldFamily = std::function<Field(double fullness, const Moment&)>;

/// The member of the family that has the layer's cover round the origin. The fit is made at time 0,
/// so that it cannot jump between frames.
CloudShape fit_cover(const FieldFamily& family, const LayerExtent& layer);

}  // namespace welkin
