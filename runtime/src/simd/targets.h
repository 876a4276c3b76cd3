// The vector paths of this build, and how one is chosen at load time.
#pragma once

#include "amble.h"

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define AMBLE_X86 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define AMBLE_NEON 1
#endif

// Functions between these may use the named instructions, whatever the compiler's flags. MSVC needs no permission.
#define AMBLE_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define AMBLE_BEGIN_TARGET(features) \
    AMBLE_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define AMBLE_END_TARGET AMBLE_PRAGMA(clang attribute pop)
#elif defined(__GNUC__)
#define AMBLE_BEGIN_TARGET(features) AMBLE_PRAGMA(GCC push_options) AMBLE_PRAGMA(GCC target(features))
#define AMBLE_END_TARGET AMBLE_PRAGMA(GCC pop_options)
#else
#define AMBLE_BEGIN_TARGET(features)
#define AMBLE_END_TARGET
#endif
#define AMBLE_BEGIN_AVX2 AMBLE_BEGIN_TARGET("avx2,fma")

// The function `name` of a kernel, as simd/each_target.h compiled it for an AMBLE_VECTOR_ path.
#if defined(AMBLE_X86)
#define AMBLE_FOR_PATH(path, name) ((path) == AMBLE_VECTOR_AVX2 ? avx2::name : plain::name)
#elif defined(AMBLE_NEON)
#define AMBLE_FOR_PATH(path, name) ((path) == AMBLE_VECTOR_NEON ? neon::name : plain::name)
#else
#define AMBLE_FOR_PATH(path, name) (static_cast<void>(path), plain::name)
#endif

namespace amble {

int best_vector_path();

}  // namespace amble
