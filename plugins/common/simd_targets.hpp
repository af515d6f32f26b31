// The instruction sets for which Highway compiles a kernel; the best is chosen at run time.
//
// They are listed, and all others disabled: most of those would only repeat a neighbour, and the
// kernels keep vectors in arrays, which those of no fixed size, such as SVE's, cannot be in.
#pragma once

#define MOOT_TARGETS_TO_256_BITS (HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR)
#define MOOT_TARGETS_TO_512_BITS (HWY_AVX3 | MOOT_TARGETS_TO_256_BITS)
