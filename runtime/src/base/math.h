// Vectors and quaternions, in amble's axes: Y up, facing +Z, and +X to the character's left.
#pragma once

#include <algorithm>
#include <cmath>

namespace amble {

constexpr float kPi = 3.14159265358979f;

// A vector on the ground.
struct Vec2 {
    float x, z;
};

struct Vec3 {
    float x, y, z;
};

struct Quat {
    float x, y, z, w;
};

constexpr Quat kNoRotation{0, 0, 0, 1};

inline float square(float value) { return value * value; }
inline float mix(float a, float b, float amount) { return a + (b - a) * amount; }
// A NaN comes out as `least`, where `std::clamp` would pass it on.
inline float confined(float value, float least, float most) { return std::min(most, std::max(least, value)); }
inline float saturate(float value) { return std::clamp(value, 0.0f, 1.0f); }
inline float smoothstep(float value) { return square(saturate(value)) * (3 - 2 * saturate(value)); }
// What to scale a value by, so that it levels off toward `limit`.
inline float soft_limit_share(float value, float limit) {
    return limit > 1e-9f ? limit / std::sqrt(square(limit) + square(value)) : 0;
}
// The same angle, within half a turn of zero.
inline float wrap_angle(float angle) {
    return std::fabs(angle) <= kPi ? angle : angle - 2 * kPi * std::floor(angle / (2 * kPi) + 0.5f);
}

inline Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.z + b.z}; }
inline Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.z - b.z}; }
inline Vec2 operator-(Vec2 a) { return {-a.x, -a.z}; }
inline Vec2 operator*(Vec2 a, float b) { return {a.x * b, a.z * b}; }
inline float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.z * b.z; }
inline float length(Vec2 a) { return std::sqrt(dot(a, a)); }
inline Vec2 mix(Vec2 a, Vec2 b, float amount) { return a + (b - a) * amount; }

// Heading 0 faces +Z, and a quarter turn faces +X.
inline Vec2 direction_of(float heading) { return {std::sin(heading), std::cos(heading)}; }
inline float heading_of(Vec2 direction) { return std::atan2(direction.x, direction.z); }
// From the space of something that faces `facing`, a unit vector, to the space around it; and back.
inline Vec2 turn(Vec2 a, Vec2 facing) { return {a.x * facing.z + a.z * facing.x, a.z * facing.z - a.x * facing.x}; }
inline Vec2 turn_back(Vec2 a, Vec2 facing) { return turn(a, {-facing.x, facing.z}); }
inline float angle_between(Vec2 from, Vec2 to) { return heading_of(turn_back(to, from)); }

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
inline Vec3 operator*(Vec3 a, float b) { return {a.x * b, a.y * b, a.z * b}; }
inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline float length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline Vec3 mix(Vec3 a, Vec3 b, float amount) { return a + (b - a) * amount; }
inline Vec2 on_ground(Vec3 a) { return {a.x, a.z}; }
inline Vec3 at_height(Vec2 a, float y) { return {a.x, y, a.z}; }
inline Vec3 turn(Vec3 a, Vec2 facing) { return at_height(turn(on_ground(a), facing), a.y); }
inline Vec3 turn_back(Vec3 a, Vec2 facing) { return at_height(turn_back(on_ground(a), facing), a.y); }

// The vector at length 1, or `otherwise` for one too short to have a direction.
template <class Vector>
Vector unit(Vector a, Vector otherwise) {
    const float size = length(a);
    return size > 1e-9f ? a * (1 / size) : otherwise;
}

template <class Vector>
Vector clamp_length(Vector a, float limit) {
    const float size = length(a);
    return size > limit ? a * (limit / size) : a;
}

// Applies `b` and then `a`.
inline Quat operator*(Quat a, Quat b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
inline Quat inverse(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }
inline float dot(Quat a, Quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
inline Vec3 axis_part(Quat q) { return {q.x, q.y, q.z}; }

inline Quat normalised(Quat q) {
    const float squared = dot(q, q);
    if (!(squared > 1e-20f)) return kNoRotation;
    const float scale = 1 / std::sqrt(squared);
    return {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

// For one that only rounding has taken off unit length. A product with an `inverse` would multiply that error.
inline Quat renormalised(Quat q) {
    const float scale = 1.5f - 0.5f * dot(q, q);
    return {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

inline Vec3 rotate(Quat q, Vec3 v) {
    const Vec3 t = cross(axis_part(q), v) * 2;
    return v + t * q.w + cross(axis_part(q), t);
}

// A normalised straight blend, the short way round.
inline Quat mix(Quat a, Quat b, float amount) {
    const float of_a = 1 - amount;
    const float of_b = std::copysign(amount, dot(a, b));
    return normalised(
        {a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b, a.w * of_a + b.w * of_b});
}

// The same with no branch, so that the compiler can do several at once.
inline Quat mix_in_lanes(Quat a, Quat b, float amount) {
    const float of_a = 1 - amount;
    const float of_b = std::copysign(amount, dot(a, b));
    const Quat q{a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b, a.w * of_a + b.w * of_b};
    // 1 for a damaged file's rotation that has no length, which then becomes no rotation; otherwise 0.
    const float lacking = 0.5f - std::copysign(0.5f, dot(q, q) - 1e-20f);
    const float scale = 1 / std::sqrt(dot(q, q) + lacking);
    return {q.x * scale, q.y * scale, q.z * scale, q.w * scale + lacking};
}

inline Quat about_axis(Vec3 unit_axis, float angle) {
    const Vec3 v = unit_axis * std::sin(angle / 2);
    return {v.x, v.y, v.z, std::cos(angle / 2)};
}

inline Quat from_rotation_vector(Vec3 v) { return about_axis(unit(v, Vec3{0, 1, 0}), length(v)); }

inline Vec3 to_rotation_vector(Quat q) {
    const float angle = 2 * std::atan2(length(axis_part(q)), std::fabs(q.w));
    return unit(axis_part(q), Vec3{}) * std::copysign(angle, q.w);
}

// The shortest rotation that turns the direction `from` into the direction `to`.
inline Quat rotation_between(Vec3 from, Vec3 to) {
    const float lengths = std::sqrt(dot(from, from) * dot(to, to));
    const float w = lengths + dot(from, to);
    Vec3 axis = cross(from, to);
    if (w < 1e-6f * lengths) axis = cross(from, std::fabs(from.x) < std::fabs(from.y) ? Vec3{1, 0, 0} : Vec3{0, 1, 0});
    return normalised({axis.x, axis.y, axis.z, w});
}

}  // namespace amble
