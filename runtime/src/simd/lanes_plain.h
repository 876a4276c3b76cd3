#pragma once

#include <cmath>
#include <cstdint>

namespace amble::plain {

struct Lanes {
    float lane[16];
};

template <class Function>
inline Lanes each_lane(Function function) {
    Lanes result;
    for (int i = 0; i < 16; ++i) result.lane[i] = function(i);
    return result;
}

// clang-format off
inline Lanes splat(float value) { return each_lane([&](int) { return value; }); }
inline Lanes load(const float* from) { return each_lane([&](int i) { return from[i]; }); }
inline Lanes load(const int16_t* from) { return each_lane([&](int i) { return static_cast<float>(from[i]); }); }
inline void store(float* to, const Lanes& a) { for (int i = 0; i < 16; ++i) to[i] = a.lane[i]; }
inline Lanes operator+(const Lanes& a, const Lanes& b) { return each_lane([&](int i) { return a.lane[i] + b.lane[i]; }); }
inline Lanes operator-(const Lanes& a, const Lanes& b) { return each_lane([&](int i) { return a.lane[i] - b.lane[i]; }); }
inline Lanes operator*(const Lanes& a, const Lanes& b) { return each_lane([&](int i) { return a.lane[i] * b.lane[i]; }); }
inline Lanes multiply_add(const Lanes& a, const Lanes& b, const Lanes& c) { return a * b + c; }
inline Lanes least(const Lanes& a, const Lanes& b) { return each_lane([&](int i) { return a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i]; }); }
inline Lanes greatest(const Lanes& a, const Lanes& b) { return each_lane([&](int i) { return a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i]; }); }
// clang-format on

// Bit i is set where lane i of `a` is less than that of `b`.
inline uint32_t less_mask(const Lanes& a, const Lanes& b) {
    uint32_t mask = 0;
    for (int i = 0; i < 16; ++i) mask |= static_cast<uint32_t>(a.lane[i] < b.lane[i]) << i;
    return mask;
}

inline float least_lane(const Lanes& a) {
    float result = a.lane[0];
    for (const float value : a.lane) result = value < result ? value : result;
    return result;
}

inline float lane_sum(const Lanes& a) {
    float result = 0;
    for (const float value : a.lane) result += value;
    return result;
}

// To the nearest integer. Every lane must fit.
inline void store_rounded(int16_t* to, const Lanes& a) {
    for (int i = 0; i < 16; ++i) to[i] = static_cast<int16_t>(std::lrint(a.lane[i]));
}

// 16 signed 32-bit sums, which wrap round. `Products{}` is zero.
struct Products {
    uint32_t lane[16];
};

// Lane i gains first[i] * factors[0] + second[i] * factors[1].
inline void add_products(Products& sums, const int16_t* first, const int16_t* second, const int16_t* factors) {
    const int16_t a = factors[0], b = factors[1];
    for (int i = 0; i < 16; ++i)
        sums.lane[i] += static_cast<uint32_t>(first[i] * a) + static_cast<uint32_t>(second[i] * b);
}

inline Lanes to_lanes(const Products& sums) {
    return each_lane([&](int i) { return static_cast<float>(static_cast<int32_t>(sums.lane[i])); });
}

}  // namespace amble::plain
