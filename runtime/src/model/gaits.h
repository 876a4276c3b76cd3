// The directions and speeds at which a model's clips travel steadily. They are read from the root's motion, so they
// hold whatever the clips were taken for.
#pragma once

#include "anim/clips.h"
#include "model/tags.h"

namespace amble {

constexpr int kBearings = 16;
constexpr int kSpeedSteps = 64;
constexpr float kSlowestSpeedStep = 0.06f;  // m/s for a human
constexpr float kStepsPerLogSpeed = 10;

// A bearing is the way of travel from the facing, in sixteenths of a turn to the left. Speeds are evenly spaced in
// their logarithm, and go by the body's size.
struct Gait {
    uint8_t bearing;
    // -1 for no steady travel.
    int8_t speed_step;
    bool loops;
    // The frames before it travel too, so it can be played backward.
    bool reversible = false;
};

// Not rounded, and not bounded.
inline float bearing_of(Vec2 travel) { return heading_of(travel) * (kBearings / (2 * kPi)); }
inline float step_of_speed(float speed, float size) {
    return kStepsPerLogSpeed * std::log(speed / (kSlowestSpeedStep * size));
}
inline float speed_of_step(float step, float size) {
    return kSlowestSpeedStep * size * std::exp(step / kStepsPerLogSpeed);
}
// From 0 to half of kBearings.
inline float bearings_apart(float a, float b) {
    return std::fabs(wrap_angle((a - b) * (2 * kPi / kBearings))) * (kBearings / (2 * kPi));
}

// A bit for each step of speed.
struct GaitSet {
    uint64_t by_bearing[kBearings];
    // Of those, in any direction, the ones that loops have.
    uint64_t of_loops;

    void add(const GaitSet& other);
};

// The gaits that are near enough to one that is wanted.
struct GaitRange {
    // A bit for each.
    uint16_t bearings;
    uint64_t speed_steps;
    // Unless it is strict, it rules out only the loops that travel at other bearings.
    bool strict;
    bool backward;

    bool holds(Gait gait) const {
        if (backward && !gait.reversible) return false;
        if (!strict) return !gait.loops || gait.speed_step < 0 || (bearings >> gait.bearing & 1);
        return gait.speed_step >= 0 && (bearings >> gait.bearing & 1) && (speed_steps >> gait.speed_step & 1);
    }
};

struct Gaits {
    // Empty in a model with a projector.
    Span<Gait> of_frames;
    // For each group of tags, among the moving poses that a search may jump to.
    Span<GaitSet> of_groups;

    Gait of_pose(int pose) const;
    // `allowed` has a byte for each group.
    GaitSet among(const uint8_t* allowed) const;
};

amble_status find_gaits(const Clips& clips, const Tags& tags, float size, Container& file, Gaits& gaits);
// Fills `of_groups` from `of_frames`.
amble_status gather_gaits(const Clips& clips, const Tags& tags, Container& file, Gaits& gaits);
// For a model that no longer has its clips.
amble_status load_gaits(const Tags& tags, float size, Container& file, Gaits& gaits);

}  // namespace amble
