#include "noise/volume/embedded.h"

// A compiler takes far longer over four million numbers than the assembler does over a file.
asm(".pushsection .rodata\n"
    ".balign 2\n"
    ".globl welkin_noise_codes\n"
    ".hidden welkin_noise_codes\n"
    "welkin_noise_codes: .incbin \"noise_volume.bin\"\n"
    ".popsection");
extern "C" const uint16_t welkin_noise_codes[];  // NOLINT(modernize-avoid-c-arrays)

namespace welkin {

const uint16_t* embedded_noise_texels() { return welkin_noise_codes; }

}  // namespace welkin
