#pragma once

#include "weather/metar.h"
#include "weather/sky_draft.h"

namespace welkin {

/// Everything but the place and time. Covers are fitted to the sky as an observer sees it.
SkyDraft sky_of(const Metar& metar);

}  // namespace welkin
