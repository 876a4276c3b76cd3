// Compiles one kernel source once for each vector path, each in its own namespace with its own `Lanes`:
//
//     #define AMBLE_KERNEL "search/kernels.inl"
//     #include "simd/each_target.h"
//
// Include this outside any namespace. A kernel includes nothing. Pick a function with AMBLE_FOR_PATH.
#include "simd/lanes.h"

#if defined(AMBLE_KERNEL)
namespace amble::plain {
#include AMBLE_KERNEL
}

#if defined(AMBLE_X86)
AMBLE_BEGIN_AVX2
namespace amble::avx2 {
#include AMBLE_KERNEL
}
AMBLE_END_TARGET
#elif defined(AMBLE_NEON)
namespace amble::neon {
#include AMBLE_KERNEL
}
#endif
#undef AMBLE_KERNEL
#endif
