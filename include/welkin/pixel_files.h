// Files from a program's own pixels, such as `compare` reads.
#pragma once

#include "welkin/welkin.h"

namespace welkin {

/// Linear light in three channels, or in four with alpha multiplied in, as an EXR of floats.
void save_exr(const Pixels<float>& pixels, const std::filesystem::path& path);

/// sRGB codes in three channels, or in four with straight alpha.
void save_png(const Pixels<uint8_t>& pixels, const std::filesystem::path& path);

}  // namespace welkin
