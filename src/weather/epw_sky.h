#pragma once

#include "weather/epw.h"
#include "weather/sky_draft.h"

namespace welkin {

/// A sky with the hour's direct and diffuse light. It adds to the hour's warnings.
SkyDraft sky_of(EpwHour& hour);

}  // namespace welkin
