#pragma once

#include "optics/pattern.h"

namespace welkin {

/// Mie's theory for water droplets of log-normal sizes: the corona, the fogbow and the glory.
/// `diameter_um` is their mean by area, and `spread` the standard deviation of its logarithm.
Pattern droplet_pattern(double diameter_um, double spread);

}  // namespace welkin
