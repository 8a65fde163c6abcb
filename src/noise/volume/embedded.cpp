// The noise volume, as the maker wrote it.
#include <algorithm>

#include "noise/texture.h"

// A compiler takes far longer over four million numbers than the assembler does over a file.
asm(".pushsection .rodata\n"
    ".globl welkin_noise_codes\n"
    ".hidden welkin_noise_codes\n"
    "welkin_noise_codes: .incbin \"noise_volume.bin\"\n"
    ".popsection");
extern "C" const uint8_t welkin_noise_codes[];  // NOLINT(modernize-avoid-c-arrays)

namespace welkin {

// The copy lies on huge pages, where lookups are faster.
NoiseVolume::NoiseVolume() : codes_(size_t{2} * (kSide + 1) * (kSide + 1) * (kSide + 1)) {
  std::copy_n(welkin_noise_codes, codes_.size(), &codes_[0]);
}

}  // namespace welkin
