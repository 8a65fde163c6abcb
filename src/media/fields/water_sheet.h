// The thin, wavy sheet under altostratus. It holds all the crisp detail, since a ray averages
// whatever fills the ice above. It is only denser, and scatters by the layer's own phase function.
#pragma once

#include "media/fields/field_data.h"

namespace welkin {

/// What varies over many kilometres of a veil.
struct VeilWeather {
  FloatBatch bend_x, bend_y;  ///< Smooth noise about 0.
  FloatBatch moisture;        ///< There is no cloud below 0.
};

/// Thins the bottom of the ice in `values`, and adds the sheet there.
void add_water_sheet(const VeilField& field, const FieldPoints& points, const VeilWeather& weather,
                     FieldValues& values);

}  // namespace welkin
