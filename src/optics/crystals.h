#pragma once

#include "optics/pattern.h"

namespace welkin {

/// Ice crystals that tumble at random. A share of them are regular prisms, which make the halos of
/// 22 and 46 degrees, and the rest are rough.
Pattern crystal_pattern(double regular_share);

}  // namespace welkin
