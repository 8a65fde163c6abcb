#pragma once

#include "weather/sky_draft.h"
#include "welkin/dataset.h"

namespace welkin {

/// Throws `Error` for ranges that make no sense, whatever the seed.
SkyDraft random_sky(uint32_t seed, const SkyRanges& ranges);

}  // namespace welkin
