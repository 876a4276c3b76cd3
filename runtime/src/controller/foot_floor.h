// The ground under one foot. A planted foot is on it. A swinging one is carried in a line to where it will land, lifted
// over whatever is in between, and moved along its way so that it lands clear of an edge.
// Reads the locked foot, the animated leg, and heights that are asked for in a batch. Yields a floor for its animation
// to play on, a tilt and a shift. Positions are in the root's space, and lengths in the model's metres.
#pragma once

#include "anim/joint_transforms.h"
#include "controller/foot_lock.h"

namespace amble {

// Lengths and speeds are for a human, and scale with the body. Slopes are rises per metre.
struct FootFloorTuning {
    float heel_length = 0.15f;   // m behind the toe
    float tip_length = 0.08f;    // m before it
    float half_width = 0.06f;    // m
    float forward_bias = 0.08f;  // m of the body's forward in a foot's, since one that hangs points nowhere
    float max_tilt = 0.6f;       // a slope
    float free_height = 0.3f;    // m of lift at which it is not tilted at all
    float tilt_time = 0.05f;     // s

    float min_swing_time = 0.12f;   // s of a step that the next is taken to be like
    float max_swing_time = 1;       // s
    float creep_speed = 0.3f;       // m/s under which travel says little of the way ahead
    float stopping_time = 0.025f;   // s for which a toe goes on at its speed, at least
    float late_swing_time = 0.15f;  // s; and at most, once it is slowing down
    float settle_time = 0.015f;     // s in which a planted foot finds its ground
    float settle_speed = 2;         // m/s, at most
    float steepest_swing = 1;       // a slope, which is added to that

    float look_ahead_times[2] = {0.045f, 0.1f};  // s
    float lift_time = 0.04f;                     // s
    float drop_time = 0.12f;                     // s
    float rescue_speed = 1.5f;                   // m/s at which a buried toe is lifted

    float edge_height = 0.04f;   // m by which the ground must leave a straight line to be an edge
    float edge_margin = 0.1f;    // m from it that a toe should land
    float max_shift = 0.14f;     // m
    float shift_speed = 1;       // m/s
    float shift_share = 0.15f;   // of the toe's own speed, which is added to that
    float shift_window = 0.16f;  // s before landing in which it is shifted

    float planted_clearance = 0.03f;  // m of an animated toe's height that are no lift
    float uphill_share = 0.7f;        // of the lift, which ground above the body's takes the place of
    float downhill_share = 0.6f;      // of it, which is added over ground below the body's

    float max_acceleration = 18;    // m/s² with which the floor sets off up or down,
    float acceleration_share = 28;  // and this much more for each m/s of travel
};

class FootFloor {
public:
    enum Probe { kToe, kHeel, kTip, kLeft, kRight, kShort, kLanding, kLong, kAhead, kProbes = kAhead + 2 };

    struct Inputs {
        const FootLock& lock;
        // The root's velocity.
        Vec2 travel;
        float size;
    };

    // Where its animation has its floor, above the root.
    float floor() const { return floor_; }
    // The same, as a line from one footprint to the next.
    float line() const { return line_; }
    Quat tilt() const {
        const Vec2 slope = tilt_ * (1 - freedom_);
        return normalised({-slope.z, 0, slope.x, 1 + std::sqrt(1 + dot(slope, slope))});
    }
    // How far the tilt puts the heel below the toe.
    float heel_drop(float size, const FootFloorTuning& tuning) const {
        return std::max(dot(tilt_, forward_), 0.0f) * tuning.heel_length * size;
    }
    // Along the way of travel, to fit a tread.
    float shift() const { return shift_; }
    // From 0 at the middle of a swing, or on the ground, to 1 as it lands.
    float nearness_to_landing(const FootLock& lock) const;
    // Of the last step, and the next: how far ahead of the root it lands.
    float landing_distance() const { return landing_distance_; }

    // A step's phases. `along` is from the animated ankle to the toe, and `heights` are at the `points`, above the
    // root.
    void plan(const Inputs& in, Vec2 along, const FootFloorTuning& tuning, Vec2 (&points)[kProbes]);
    // `own_slope` is that of the clip's ground. With no `seconds`, it is put straight on the ground.
    void follow(const Inputs& in, const float (&heights)[kProbes], float own_slope, float seconds,
                const FootFloorTuning& tuning);
    // `clearance` is the animated toe's height, and `body_floor` is where the floor would be if the foot went with the
    // hips. With no `seconds`, the floor is there at once.
    void settle(const Inputs& in, float clearance, float body_floor, float seconds, const FootFloorTuning& tuning);
    // It stays where it is in the world while the root rises past it.
    void rebase(float rise, float limit) {
        const float before = line_;
        line_ = std::clamp(line_ - rise, -limit, limit);
        floor_ += line_ - before;
    }

private:
    float seconds_to_landing(const FootLock& lock) const {
        return lock.down() ? 0 : std::max(swing_seconds_ - lock.seconds_up(), 0.0f);
    }
    void tilt_to(const float (&heights)[kProbes], float own_slope, float share, float size,
                 const FootFloorTuning& tuning);
    void clear_obstacles(const Inputs& in, const float (&heights)[kProbes], float seconds,
                         const FootFloorTuning& tuning);
    void avoid_edges(const Inputs& in, const float (&heights)[kProbes], float seconds, const FootFloorTuning& tuning);

    float line_ = 0;
    // How far above the line the toe must be.
    float lift_ = 0;
    float floor_ = 0;
    float floor_velocity_ = 0;
    float shift_ = 0;
    // The way that it points, and the slope that it is tilted to.
    Vec2 forward_{0, 1};
    Vec2 tilt_{};
    // From 0 on the ground to 1 when it is lifted too high to be tilted.
    float freedom_ = 0;
    // From the toe: to where it will land, and to the probes on the way.
    float to_go_ = 0;
    float ahead_[kProbes - kAhead] = {};
    float swing_seconds_ = 0;
    float landing_distance_ = 0;
    float seconds_swinging_ = 0;
};

}  // namespace amble
