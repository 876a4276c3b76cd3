#include "controller/foot_floor.h"

namespace amble {

namespace {

// The gentler of two slopes, or none where they disagree. Beside an edge that is the tread's own.
float gentler(float a, float b) { return a * b <= 0 ? 0 : std::fabs(a) < std::fabs(b) ? a : b; }

}  // namespace

float FootFloor::nearness_to_landing(const FootLock& lock) const {
    return smoothstep(2 * lock.seconds_up() * per_second(lock.seconds_up() + seconds_to_landing(lock)) - 1);
}

void FootFloor::plan(const Inputs& in, Vec2 along, const FootFloorTuning& tuning, Vec2 (&points)[kProbes]) {
    const FootLock& lock = in.lock;
    const float speed = length(in.travel);
    const float toe_speed = length(lock.velocity());
    const float travelling = saturate(speed / (tuning.creep_speed * in.size));
    const Vec2 way = unit(mix(lock.velocity(), in.travel, travelling), Vec2{0, 1});
    const Vec2 toe = lock.position();
    if (lock.down() && seconds_swinging_ > tuning.min_swing_time) {
        swing_seconds_ = std::min(seconds_swinging_, tuning.max_swing_time);
        landing_distance_ = dot(toe, way) - shift_;
    }
    seconds_swinging_ = lock.seconds_up();

    // The next step is taken to be like the last one, until the toe itself shows otherwise.
    const float expected = landing_distance_ + shift_ + speed * seconds_to_landing(lock) - dot(toe, way);
    const float onward = std::max(dot(lock.velocity(), way), 0.0f);
    const float slowing = mix(expected, std::min(expected, onward * tuning.late_swing_time), nearness_to_landing(lock));
    to_go_ = std::max(lock.down() ? 0 : slowing * travelling, onward * tuning.stopping_time);

    forward_ = unit(along + Vec2{0, tuning.forward_bias * in.size}, Vec2{0, 1});
    const Vec2 left = Vec2{forward_.z, -forward_.x} * (tuning.half_width * in.size);
    points[kToe] = toe;
    points[kHeel] = toe - forward_ * (tuning.heel_length * in.size);
    points[kTip] = toe + forward_ * (tuning.tip_length * in.size);
    points[kLeft] = toe + left;
    points[kRight] = toe - left;
    points[kLanding] = toe + way * to_go_;
    points[kShort] = points[kLanding] - way * (tuning.edge_margin * in.size);
    points[kLong] = points[kLanding] + way * (tuning.edge_margin * in.size);
    for (int probe = kAhead; probe < kProbes; ++probe) {
        // A foot that has just left the ground is about to go faster than it does.
        float& distance = ahead_[probe - kAhead];
        distance = std::min(std::max(toe_speed, speed) * tuning.look_ahead_times[probe - kAhead], to_go_);
        points[probe] = toe + way * distance;
    }
}

// Toward the ground's slope. A heel is lifted over an edge too, but never lowered by a slope that the clip has already.
void FootFloor::tilt_to(const float (&heights)[kProbes], float own_slope, float share, float size,
                        const FootFloorTuning& tuning) {
    const float behind = (heights[kToe] - heights[kHeel]) / (tuning.heel_length * size);
    const float onward = gentler(behind, (heights[kTip] - heights[kToe]) / (tuning.tip_length * size));
    const float leftward =
        gentler(heights[kLeft] - heights[kToe], heights[kToe] - heights[kRight]) / (tuning.half_width * size);
    const float pitch = onward > 0 ? std::max(onward - std::max(own_slope, 0.0f), 0.0f) : std::min(onward, behind);
    tilt_ = settled(mix(tilt_, clamp_length(turn(Vec2{leftward, pitch}, forward_), tuning.max_tilt), share));
}

void FootFloor::clear_obstacles(const Inputs& in, const float (&heights)[kProbes], float seconds,
                                const FootFloorTuning& tuning) {
    const float under = heights[kToe] - line_;
    float needed = under;
    for (int probe = kAhead; probe < kProbes && to_go_ > 0; ++probe)
        needed = std::max(needed, heights[probe] - mix(line_, heights[kLanding], ahead_[probe - kAhead] / to_go_));
    needed = std::max(needed, 0.0f);
    const float rescued = std::min(under, lift_ + tuning.rescue_speed * in.size * seconds);
    const float time = needed > lift_ ? tuning.lift_time : in.lock.down() ? tuning.settle_time : tuning.drop_time;
    const float wanted = mix(lift_, needed, damp_share(seconds, time));
    // It comes down as it arrives.
    const float landing = std::max(to_go_ * tuning.steepest_swing, lift_ - tuning.settle_speed * in.size * seconds);
    lift_ = settled(std::max(std::min(wanted, landing), rescued));
}

// It is pushed away from an edge on the side that it is on, so a small error in its landing place changes nothing.
void FootFloor::avoid_edges(const Inputs& in, const float (&heights)[kProbes], float seconds,
                            const FootFloorTuning& tuning) {
    const float toe_speed = length(in.lock.velocity());
    if (in.lock.down() && toe_speed < tuning.creep_speed * in.size) return;
    const float most = (tuning.shift_speed * in.size + tuning.shift_share * toe_speed) * seconds;
    if (seconds_to_landing(in.lock) > std::min(tuning.shift_window, in.lock.seconds_up())) {
        shift_ -= std::clamp(shift_, -most, most);
        return;
    }
    const float before = std::fabs(heights[kLanding] - heights[kShort]);
    const float beyond = std::fabs(heights[kLong] - heights[kLanding]);
    if (std::fabs(before - beyond) < tuning.edge_height * in.size) return;
    const float limit = tuning.max_shift * in.size;
    shift_ = std::clamp(shift_ + (before > beyond ? most : -most), -limit, limit);
}

void FootFloor::follow(const Inputs& in, const float (&heights)[kProbes], float own_slope, float seconds,
                       const FootFloorTuning& tuning) {
    tilt_to(heights, own_slope, seconds > 0 ? damp_share(seconds, tuning.tilt_time) : 1, in.size, tuning);
    if (seconds == 0) {
        line_ = heights[kToe];
        lift_ = 0;
        return;
    }
    // By distance and not by time, so that on a plain slope it is on the ground all the way, at any speed.
    const float moved = length(in.lock.velocity()) * seconds;
    const float by_distance = moved > 0 ? moved / (moved + to_go_) : 0;
    const float share = std::max(by_distance, in.lock.down() ? damp_share(seconds, tuning.settle_time) : 0);
    const float goal = heights[in.lock.down() ? kToe : kLanding];
    const float most = moved * tuning.steepest_swing + tuning.settle_speed * in.size * seconds;
    line_ = settled(line_ + std::clamp((goal - line_) * share, -most, most));
    clear_obstacles(in, heights, seconds, tuning);
    avoid_edges(in, heights, seconds, tuning);
}

// A foot that the animation lifts high has no need to follow the ground, and keeps nearer to its place under the hips.
void FootFloor::settle(const Inputs& in, float clearance, float body_floor, float seconds,
                       const FootFloorTuning& tuning) {
    const float lifted = std::max(clearance - tuning.planted_clearance * in.size, 0.0f);
    const float apart = body_floor - line_;
    const float most = lifted * (apart < 0 ? tuning.uphill_share : tuning.downhill_share);
    const float toward_body = most > 0 ? apart * most / std::sqrt(square(apart) + square(most)) : 0;
    freedom_ = smoothstep(lifted / (tuning.free_height * in.size));
    const float wanted = line_ + std::max(toward_body, lift_ - lifted);
    // That leaps when a probe crosses an edge. Only speeding up is limited, so the floor never overshoots.
    const float gain = (tuning.max_acceleration * in.size + tuning.acceleration_share * length(in.travel)) * seconds;
    floor_velocity_ =
        settled(std::clamp((wanted - floor_) * per_second(seconds), std::min(floor_velocity_, 0.0f) - gain,
                           std::max(floor_velocity_, 0.0f) + gain));
    floor_ = seconds > 0 ? floor_ + floor_velocity_ * seconds : wanted;
}

}  // namespace amble
