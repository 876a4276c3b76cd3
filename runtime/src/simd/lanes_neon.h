#pragma once

#include <arm_neon.h>

#include <cstdint>

namespace amble::neon {

struct Lanes {
    float32x4_t part[4];
};

template <class Function>
inline Lanes each_part(Function function) {
    return {{function(0), function(1), function(2), function(3)}};
}

// clang-format off
inline Lanes splat(float value) { return each_part([&](int) { return vdupq_n_f32(value); }); }
inline Lanes load(const float* from) { return each_part([&](int i) { return vld1q_f32(from + 4 * i); }); }
inline Lanes load(const int16_t* from) { return each_part([&](int i) { return vcvtq_f32_s32(vmovl_s16(vld1_s16(from + 4 * i))); }); }
inline void store(float* to, const Lanes& a) { for (int i = 0; i < 4; ++i) vst1q_f32(to + 4 * i, a.part[i]); }
inline Lanes operator+(const Lanes& a, const Lanes& b) { return each_part([&](int i) { return vaddq_f32(a.part[i], b.part[i]); }); }
inline Lanes operator-(const Lanes& a, const Lanes& b) { return each_part([&](int i) { return vsubq_f32(a.part[i], b.part[i]); }); }
inline Lanes operator*(const Lanes& a, const Lanes& b) { return each_part([&](int i) { return vmulq_f32(a.part[i], b.part[i]); }); }
inline Lanes least(const Lanes& a, const Lanes& b) { return each_part([&](int i) { return vminq_f32(a.part[i], b.part[i]); }); }
inline Lanes greatest(const Lanes& a, const Lanes& b) { return each_part([&](int i) { return vmaxq_f32(a.part[i], b.part[i]); }); }
// clang-format on

inline Lanes multiply_add(const Lanes& a, const Lanes& b, const Lanes& c) {
    return each_part([&](int i) { return vfmaq_f32(c.part[i], a.part[i], b.part[i]); });
}

inline uint32_t less_mask(const Lanes& a, const Lanes& b) {
    const uint32_t bits[4] = {1, 2, 4, 8};
    uint32_t mask = 0;
    for (int i = 0; i < 4; ++i)
        mask |= vaddvq_u32(vandq_u32(vcltq_f32(a.part[i], b.part[i]), vld1q_u32(bits))) << 4 * i;
    return mask;
}

inline float least_lane(const Lanes& a) {
    return vminvq_f32(vminq_f32(vminq_f32(a.part[0], a.part[1]), vminq_f32(a.part[2], a.part[3])));
}

inline float lane_sum(const Lanes& a) {
    return vaddvq_f32(vaddq_f32(vaddq_f32(a.part[0], a.part[1]), vaddq_f32(a.part[2], a.part[3])));
}

inline void store_rounded(int16_t* to, const Lanes& a) {
    for (int i = 0; i < 4; ++i) vst1_s16(to + 4 * i, vqmovn_s32(vcvtnq_s32_f32(a.part[i])));
}

struct Products {
    int32x4_t part[4];
};

inline void add_products(Products& sums, const int16_t* first, const int16_t* second, const int16_t* factors) {
    for (int i = 0; i < 4; ++i) {
        const int32x4_t with_first = vmlal_n_s16(sums.part[i], vld1_s16(first + 4 * i), factors[0]);
        sums.part[i] = vmlal_n_s16(with_first, vld1_s16(second + 4 * i), factors[1]);
    }
}

inline Lanes to_lanes(const Products& sums) {
    return each_part([&](int i) { return vcvtq_f32_s32(sums.part[i]); });
}

}  // namespace amble::neon
