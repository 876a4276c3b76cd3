// Integer vectors, laid out like `Lanes`: `Pairs` is 16 lanes of two int16 each, and `Sums` is 16 lanes of uint32.
// The plain path says what each operation means.
#pragma once

#include <cstring>

#include "simd/lanes.h"

// clang-format off
namespace amble::plain {

struct Pairs { int16_t half[32]; };
struct Sums { uint32_t lane[16]; };

template <class Function>
inline Pairs each_half(Function function) {
    Pairs result;
    for (int i = 0; i < 32; ++i) result.half[i] = static_cast<int16_t>(function(i));
    return result;
}

template <class Function>
inline Sums each_sum(Function function) {
    Sums result;
    for (int i = 0; i < 16; ++i) result.lane[i] = function(i);
    return result;
}

inline Pairs load_pairs(const int16_t* from) { return each_half([&](int i) { return from[i]; }); }
inline Pairs splat_pair(const int16_t* pair) { return each_half([&](int i) { return pair[i % 2]; }); }
inline Pairs operator-(const Pairs& a, const Pairs& b) { return each_half([&](int i) { return a.half[i] - b.half[i]; }); }
inline Pairs operator>>(const Pairs& a, int bits) { return each_half([&](int i) { return a.half[i] >> bits; }); }
inline Pairs least(const Pairs& a, const Pairs& b) { return each_half([&](int i) { return a.half[i] < b.half[i] ? a.half[i] : b.half[i]; }); }
inline Pairs greatest(const Pairs& a, const Pairs& b) { return each_half([&](int i) { return a.half[i] > b.half[i] ? a.half[i] : b.half[i]; }); }

inline Sums splat_sum(uint32_t value) { return each_sum([&](int) { return value; }); }
inline Sums load(const uint32_t* from) { return each_sum([&](int i) { return from[i]; }); }
inline void store(uint32_t* to, const Sums& a) { std::memcpy(to, a.lane, sizeof a.lane); }
inline Sums operator|(const Sums& a, const Sums& b) { return each_sum([&](int i) { return a.lane[i] | b.lane[i]; }); }
inline Sums operator-(const Sums& a, const Sums& b) { return each_sum([&](int i) { return a.lane[i] - b.lane[i]; }); }

// Adds to each lane the dot product of that lane's two pairs.
inline Sums dot_add(const Sums& sums, const Pairs& a, const Pairs& b) {
    return each_sum([&](int i) {
        return sums.lane[i] + static_cast<uint32_t>(a.half[2 * i] * b.half[2 * i]) + static_cast<uint32_t>(a.half[2 * i + 1] * b.half[2 * i + 1]);
    });
}

// For sums below 2^31.
inline uint32_t less_mask(const Sums& a, const Sums& b) {
    uint32_t mask = 0;
    for (int i = 0; i < 16; ++i) mask |= static_cast<uint32_t>(a.lane[i] < b.lane[i]) << i;
    return mask;
}

inline uint32_t least_lane(const Sums& a) {
    uint32_t result = a.lane[0];
    for (const uint32_t value : a.lane) result = value < result ? value : result;
    return result;
}

}  // namespace amble::plain

#if defined(AMBLE_X86)
namespace amble {
inline int32_t pair_bits(const int16_t* pair) {
    int32_t bits;
    std::memcpy(&bits, pair, sizeof bits);
    return bits;
}
}  // namespace amble

AMBLE_BEGIN_AVX2
namespace amble::avx2 {

struct Pairs { __m256i low, high; };
struct Sums { __m256i low, high; };

inline __m256i load_bits(const void* from) { return _mm256_loadu_si256(static_cast<const __m256i*>(from)); }

inline Pairs load_pairs(const int16_t* from) { return {load_bits(from), load_bits(from + 16)}; }
inline Pairs splat_pair(const int16_t* pair) { return {_mm256_set1_epi32(pair_bits(pair)), _mm256_set1_epi32(pair_bits(pair))}; }
inline Pairs operator-(const Pairs& a, const Pairs& b) { return {_mm256_sub_epi16(a.low, b.low), _mm256_sub_epi16(a.high, b.high)}; }
inline Pairs operator>>(const Pairs& a, int bits) { return {_mm256_srai_epi16(a.low, bits), _mm256_srai_epi16(a.high, bits)}; }
inline Pairs least(const Pairs& a, const Pairs& b) { return {_mm256_min_epi16(a.low, b.low), _mm256_min_epi16(a.high, b.high)}; }
inline Pairs greatest(const Pairs& a, const Pairs& b) { return {_mm256_max_epi16(a.low, b.low), _mm256_max_epi16(a.high, b.high)}; }

inline Sums splat_sum(uint32_t value) { return {_mm256_set1_epi32(static_cast<int>(value)), _mm256_set1_epi32(static_cast<int>(value))}; }
inline Sums load(const uint32_t* from) { return {load_bits(from), load_bits(from + 8)}; }
inline void store(uint32_t* to, const Sums& a) { std::memcpy(to, &a, sizeof a); }
inline Sums operator|(const Sums& a, const Sums& b) { return {_mm256_or_si256(a.low, b.low), _mm256_or_si256(a.high, b.high)}; }
inline Sums operator-(const Sums& a, const Sums& b) { return {_mm256_sub_epi32(a.low, b.low), _mm256_sub_epi32(a.high, b.high)}; }

inline Sums dot_add(const Sums& sums, const Pairs& a, const Pairs& b) {
    return {_mm256_add_epi32(sums.low, _mm256_madd_epi16(a.low, b.low)), _mm256_add_epi32(sums.high, _mm256_madd_epi16(a.high, b.high))};
}

inline uint32_t less_mask(const Sums& a, const Sums& b) {
    const int low = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(b.low, a.low)));
    return static_cast<uint32_t>(low | _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(b.high, a.high))) << 8);
}

inline uint32_t least_lane(const Sums& a) {
    const __m256i eight = _mm256_min_epu32(a.low, a.high);
    const __m128i four = _mm_min_epu32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
    const __m128i two = _mm_min_epu32(four, _mm_shuffle_epi32(four, 0x4E));
    return static_cast<uint32_t>(_mm_cvtsi128_si32(_mm_min_epu32(two, _mm_shuffle_epi32(two, 0xB1))));
}

}  // namespace amble::avx2
AMBLE_END_TARGET

#elif defined(AMBLE_NEON)
namespace amble::neon {

struct Pairs { int16x8_t part[4]; };
struct Sums { uint32x4_t part[4]; };

template <class Vector, class Function>
inline Vector four_parts(Function function) { return {{function(0), function(1), function(2), function(3)}}; }

inline Pairs load_pairs(const int16_t* from) { return four_parts<Pairs>([&](int i) { return vld1q_s16(from + 8 * i); }); }
inline Pairs splat_pair(const int16_t* pair) { return four_parts<Pairs>([&](int) { return vzip1q_s16(vdupq_n_s16(pair[0]), vdupq_n_s16(pair[1])); }); }
inline Pairs operator-(const Pairs& a, const Pairs& b) { return four_parts<Pairs>([&](int i) { return vsubq_s16(a.part[i], b.part[i]); }); }
inline Pairs operator>>(const Pairs& a, int bits) { return four_parts<Pairs>([&](int i) { return vshlq_s16(a.part[i], vdupq_n_s16(static_cast<int16_t>(-bits))); }); }
inline Pairs least(const Pairs& a, const Pairs& b) { return four_parts<Pairs>([&](int i) { return vminq_s16(a.part[i], b.part[i]); }); }
inline Pairs greatest(const Pairs& a, const Pairs& b) { return four_parts<Pairs>([&](int i) { return vmaxq_s16(a.part[i], b.part[i]); }); }

inline Sums splat_sum(uint32_t value) { return four_parts<Sums>([&](int) { return vdupq_n_u32(value); }); }
inline Sums load(const uint32_t* from) { return four_parts<Sums>([&](int i) { return vld1q_u32(from + 4 * i); }); }
inline void store(uint32_t* to, const Sums& a) { for (int i = 0; i < 4; ++i) vst1q_u32(to + 4 * i, a.part[i]); }
inline Sums operator|(const Sums& a, const Sums& b) { return four_parts<Sums>([&](int i) { return vorrq_u32(a.part[i], b.part[i]); }); }
inline Sums operator-(const Sums& a, const Sums& b) { return four_parts<Sums>([&](int i) { return vsubq_u32(a.part[i], b.part[i]); }); }

inline Sums dot_add(const Sums& sums, const Pairs& a, const Pairs& b) {
    return four_parts<Sums>([&](int i) {
        const int32x4_t low = vmull_s16(vget_low_s16(a.part[i]), vget_low_s16(b.part[i]));
        return vaddq_u32(sums.part[i], vreinterpretq_u32_s32(vpaddq_s32(low, vmull_high_s16(a.part[i], b.part[i]))));
    });
}

inline uint32_t less_mask(const Sums& a, const Sums& b) {
    const uint32_t bits[4] = {1, 2, 4, 8};
    uint32_t mask = 0;
    for (int i = 0; i < 4; ++i) mask |= vaddvq_u32(vandq_u32(vcltq_u32(a.part[i], b.part[i]), vld1q_u32(bits))) << 4 * i;
    return mask;
}

inline uint32_t least_lane(const Sums& a) { return vminvq_u32(vminq_u32(vminq_u32(a.part[0], a.part[1]), vminq_u32(a.part[2], a.part[3]))); }

}  // namespace amble::neon
#endif
// clang-format on
