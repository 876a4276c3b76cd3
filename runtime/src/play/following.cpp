#include "play/following.h"

namespace amble {

namespace {

// Lengths and speeds are for a human, and scale with the body.
constexpr float kCushion = 0.05f, kLeastApart = 0.24f;
// Faster easing would be seen as gliding.
constexpr float kEasingTime = 0.4f, kFastestEasing = 0.6f, kFastestTurn = 1.2f, kSmoothingTime = 0.12f;

// The turn that shows the other's facing as the playing pose has it, or else its bearing.
float turn_to_place(const Member& member, const float* playing, Vec2 theirs, Vec2 wanted) {
    const Features& features = member.model->features;
    const Vec2 bearing = turn_back(theirs, wanted) * (1 / square(member.body_size()));
    if (features.partner_heading < 0) return heading_of(bearing);
    const int at = features.channels[features.partner_heading].offset;
    const Vec2 then = turn(features.vector_at(at, member.query),
                           direction_of(static_cast<float>(member.state->matching.search_heading)));
    const Vec2 facing = turn_back(then, member.state->root.facing);
    return heading_of(bearing + turn_back(facing, features.vector_at(at, playing)));
}

}  // namespace

Vec2 push_apart(Vec2 apart, float least, float size, Vec2 otherwise) {
    const float cushion = kCushion * size, depth = least + cushion - length(apart);
    if (depth <= 0) return {};
    return unit(apart, otherwise) * (depth < 2 * cushion ? square(depth) / (4 * cushion) : depth - cushion);
}

void follow_partner(const Member& member, const Goal& goal, const Tick& tick, RootStep& step) {
    MemberState& state = *member.state;
    Following& following = state.following;
    const Features& features = member.model->features;
    if (!goal.follows && following.turn == 0 && dot(following.velocity, following.velocity) == 0) return;
    Vec2 velocity{};
    float turn_rate = 0, playing[kMostFeatures];
    if (goal.follows && !state.action.playing && features.weights[features.partner_at] > 0 &&
        member.playing_features(playing)) {
        const Vec2 theirs = on_ground(state.root.point(goal.partner));
        const Vec2 wanted = features.vector_at(features.partner_at, playing);
        velocity = turn(no_longer_than((theirs - wanted) * (1 / kEasingTime), kFastestEasing * member.body_size()),
                        state.root.facing);
        turn_rate =
            std::clamp(turn_to_place(member, playing, theirs, wanted) / kEasingTime, -kFastestTurn, kFastestTurn);
    }
    following.velocity = settled(mix(following.velocity, velocity, tick.follows(kSmoothingTime)));
    following.turn = settled(mix(following.turn, turn_rate, tick.follows(kSmoothingTime)));
    step.move = step.move + following.velocity * tick.seconds;
    step.turn += following.turn * tick.seconds;
}

Vec2 keep_off_partner(const Member& member, const Goal& goal, const Workspace& workspace) {
    if (!goal.partner_given || member.state->capsule.known) return {};
    Root& root = member.state->root;
    const float size = member.body_size();
    const Vec3 apart = workspace.positions[member.model->skeleton.hips] - root.point(goal.partner);
    const Vec2 push = turn(push_apart(on_ground(apart), kLeastApart * size, size, Vec2{0, -1}), root.facing);
    root.place = root.place + at_height(push * root.scale, 0);
    return push;
}

}  // namespace amble
