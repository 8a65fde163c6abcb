#pragma once

#include <cstdint>

namespace welkin {

/// The noise volume as the maker wrote it: by z, y and x, each with its first texel again at its
/// end.
const uint16_t* embedded_noise_texels();

}  // namespace welkin
