#include "play/standing.h"

namespace amble {

namespace {

constexpr float kLongestStop = 0.9f, kLongestTurn = 3;
// A standing character turns on its planted feet up to the first angle, and steps round past the second.
constexpr float kFacedWellEnough = 0.25f, kMustStepRound = 0.45f;
constexpr float kWidestSway = 0.008f, kFastestSway = 0.025f;

bool wants_rest(const Steering& steering) { return dot(steering.goal_velocity, steering.goal_velocity) == 0; }

}  // namespace

float facing_error(const MemberState& state) {
    return state.steering.facing_given
               ? wrap_angle(state.steering.goal_heading - static_cast<float>(state.root.heading))
               : 0;
}

bool should_stand(const Member& member, float seconds) {
    MemberState& state = *member.state;
    Matching& matching = state.matching;
    if (!wants_rest(state.steering)) {
        matching.seconds_stopping = 0;
        return false;
    }
    const float error = std::fabs(facing_error(state));
    if (member.head().standing) {
        const bool new_facing = std::fabs(wrap_angle(state.steering.goal_heading - matching.heading_stood_for)) >
                                kMustStepRound - kFacedWellEnough;
        if (error <= kMustStepRound || !new_facing) return true;
        matching.seconds_stopping = 0;
    }
    matching.seconds_stopping += seconds;
    matching.heading_stood_for = state.steering.goal_heading;
    if (error > kFacedWellEnough)
        return matching.seconds_stopping > kLongestTurn && std::fabs(state.steering.turn_rate) < 0.1f;
    const float slow = kAtRest * member.body_size();
    return length(on_ground(*member.blend.last().root_motion)) < slow || matching.seconds_stopping > kLongestStop ||
           (!matching.clip_stops && length(state.steering.velocity) < slow);
}

bool is_stopping(const MemberState& state) {
    return wants_rest(state.steering) && std::fabs(facing_error(state)) <= kFacedWellEnough;
}

void steady_hips(const Member& member, const Pose& pose, float seconds) {
    const Skeleton& skeleton = member.model->skeleton;
    const int track = member.model->clips.joint_tracks[skeleton.hips];
    if (track < 0) return;
    Matching& matching = member.state->matching;
    Vec3& hips = pose.translations[track];
    if (!matching.anchored) matching.anchor = hips, matching.sway = {};
    matching.anchored = true;
    Quat above = kNoRotation;
    for (int joint = skeleton.parents[skeleton.hips]; joint >= 0; joint = skeleton.parents[joint])
        above = pose.rotations[joint] * above;
    const Vec2 sway = on_ground(rotate(above, hips - matching.anchor));
    const float kept = 1 / std::sqrt(1 + dot(sway, sway) / square(kWidestSway * skeleton.size));
    matching.sway = matching.sway + no_longer_than(sway * kept - matching.sway, kFastestSway * skeleton.size * seconds);
    hips = hips - rotate(inverse(above), at_height(sway - matching.sway, 0));
}

}  // namespace amble
