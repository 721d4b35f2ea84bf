// Which CPU targets the kernels are compiled for. It must come before any of Highway's headers.
#pragma once

// Vectors of unknown size cannot be members of a struct. Nothing here is wider than AVX2, but
// AVX-512 has twice the registers. Its later extensions add nothing.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | (HWY_AVX3 - 1))
