// Walking up to an action, and choosing the moment and the frame to enter it.
#include <cfloat>

#include "play/action.h"
#include "play/errand.h"
#include "play/query.h"

namespace amble {

namespace {

// Lengths and speeds are for a human, and scale with the body.
constexpr float kApproachBraking = 1.2f, kAtPlace = 0.1f, kNear = 0.7f, kFacingDistance = 0.45f;
constexpr float kOwnSide = 0.4f;
// What an entry may miss by: at least, and more for each metre of effort that is left to hide it in.
constexpr float kMiss = 0.1f, kMissPerEffort = 0.25f, kTurnMiss = 0.3f, kTurnMissPerEffort = 0.4f, kSpeedMiss = 0.8f;
constexpr float kPoseShare = 0.04f, kGoodEntry = 0.25f;
constexpr float kLongestWithoutProgress = 5;

// The way to `goal` that keeps clear of the prop. Both are from the character.
Vec2 way_round(Vec2 goal, Vec2 prop, float berth) {
    const Vec2 outward = unit(goal - prop, Vec2{});
    if (length(goal - prop) < berth) {
        // A goal beside the prop is come up to from its own side.
        if (dot(unit(-prop, outward), outward) > kOwnSide) return unit(goal, Vec2{});
        goal = prop + outward * berth;
    }
    const Vec2 way = unit(goal, Vec2{});
    const float along = dot(prop, way), aside = turn_back(prop, way).x;
    if (along <= 0 || along >= length(goal) || std::fabs(aside) >= berth) return way;
    const float sine = std::min(berth / length(prop), 1.0f);
    return turn(unit(prop, way), {aside > 0 ? -sine : sine, std::sqrt(1 - square(sine))});
}

float entry_cost(const Member& member, int frame, const float* playing) {
    const MemberState& state = *member.state;
    const Errand& errand = state.errand;
    const float size = member.body_size();
    const float effort = std::min(member.model->takes[errand.take].at(frame, false).effort_left, 1.5f);
    const Stand stand = stand_at(member, errand, frame);
    const Vec2 velocity = turn(on_ground(*member.blend.last().root_motion), state.root.facing);
    const float miss = length(on_ground(stand.place - state.root.place)) / (state.root.scale * size);
    const float cost = square(miss / (kMiss + kMissPerEffort * effort)) +
                       square(wrap_angle(stand.heading - static_cast<float>(state.root.heading)) /
                              (kTurnMiss + kTurnMissPerEffort * effort)) +
                       square(length(stand.velocity - velocity) / (kSpeedMiss * size));
    const int pose = errand.mirrored ? frame + member.model->clips.frames : frame;
    return playing ? cost + kPoseShare * pose_cost(member.model->features, pose, playing) : cost;
}

// It enters once the fit is good, or passable and no longer improving. The longer it is near, the less it asks.
bool enter_if_ready(const Member& member, const Tick& tick) {
    MemberState& state = *member.state;
    Errand& errand = state.errand;
    const Take& take = member.model->takes[errand.take];
    float playing[kMostFeatures], least = FLT_MAX;
    const bool known = member.playing_features(playing);
    int best = take.first;
    for (int frame = take.first; frame <= errand.last_entry; ++frame) {
        const float cost = entry_cost(member, frame, known ? playing : nullptr);
        if (cost < least) least = cost, best = frame;
    }
    const float limit = 1.5f * square(1 + errand.seconds_near / 2);
    const bool ready = least < kGoodEntry * limit || (least < limit && least > errand.entry_cost);
    errand.entry_cost = least;
    if (!ready) return false;

    const Clips& clips = member.model->clips;
    Action action = errand.action;
    // The blend must be over by the contact.
    const float seconds = static_cast<float>(take.frame - best) / (clips.rate * action.rate);
    action.blend_time = std::clamp(seconds * 0.6f, 0.01f, std::max(action.blend_time, 0.01f));
    errand.entry = best;
    begin_warp(member);
    start_action(member, tick.settings, action,
                 {static_cast<double>(best), clips.clip_of(best), action.rate, errand.mirrored, false, true});
    errand.stage = AMBLE_ERRAND_ACTING;
    return true;
}

// For the target channel: where it will be at the horizon, which may be some way into the take.
void set_target(const Member& member, Goal& goal, Vec2 way, float distance) {
    const Errand& errand = member.state->errand;
    const Root& root = member.state->root;
    const float spare = kHorizon - distance / errand.speed;
    const double frame = errand.entry + std::max<double>(spare, 0) * member.model->clips.rate;
    const Stand then = stand_at(member, errand, std::min<double>(frame, errand.last_entry));
    goal.has_target = true;
    goal.target =
        spare > 0 ? on_ground(root.point(then.place)) : turn_back(way, root.facing) * (kHorizon * errand.speed);
    goal.target_facing = turn_back(spare > 0 ? direction_of(then.heading) : way, root.facing);
}

void walk_to_entry(const Member& member, Goal& goal, const Tick& tick) {
    Errand& errand = member.state->errand;
    const Root& root = member.state->root;
    const float size = member.body_size(), to_model = 1 / root.scale;
    const Stand entry = stand_at(member, errand, errand.entry);
    const Vec2 to_entry = on_ground(entry.place - root.place) * to_model;
    const float distance = length(to_entry), entry_speed = length(entry.velocity);
    // Once it is near, it enters in the end however ill it fits.
    errand.seconds_stalled =
        distance < std::max(errand.nearest, kNear * size) ? 0 : errand.seconds_stalled + tick.seconds;
    if (distance < errand.nearest) errand.nearest = distance - kAtPlace * size;
    if (distance < kNear * size) errand.seconds_near += tick.seconds;

    // An entry that is walking is come up to from behind.
    const bool walking = entry_speed > kWalking * size;
    const Vec2 onward = walking ? unit(entry.velocity, Vec2{}) : Vec2{};
    const float aside = std::fabs(turn_back(to_entry, onward).x) + std::max(-dot(to_entry, onward), 0.0f);
    const Vec2 aim = to_entry - onward * std::min(aside, kLeadIn * size);
    const Vec2 way = way_round(aim, on_ground(errand.at - root.place) * to_model, kWidestBerth * size);
    const float speed = std::min(
        std::max(errand.speed, entry_speed),
        std::sqrt(square(entry_speed) + 2 * kApproachBraking * size * std::max(distance - kAtPlace * size, 0.0f)));
    const bool stopped = member.state->matching.seconds_stopping > 0 || member.head().standing;
    const bool there = !walking && distance < (stopped ? kFacingDistance : 2 * kAtPlace) * size;
    goal.path = nullptr;
    goal.trajectory_positions = nullptr;
    goal.trajectory_facings = nullptr;
    goal.follows = false;
    goal.velocity = there ? Vec2{} : way * speed;
    goal.facing = !walking && distance < kFacingDistance * size ? direction_of(entry.heading) : Vec2{};
    set_target(member, goal, way, distance);
}

}  // namespace

void run_errand(const Member& member, Goal& goal, const Tick& tick) {
    MemberState& state = *member.state;
    Errand& errand = state.errand;
    if (errand.stage == AMBLE_ERRAND_ACTING && !state.action.playing) errand.stage = AMBLE_ERRAND_NONE;
    if (errand.stage == AMBLE_ERRAND_WALKING && !state.action.playing) {
        const Stand first = stand_at(member, errand, member.model->takes[errand.take].first);
        const float reach = length(first.place - errand.at) + 1.5f * member.body_size() * state.root.scale;
        const bool near = length(on_ground(errand.at - state.root.place)) < reach;
        if (!near || !enter_if_ready(member, tick)) walk_to_entry(member, goal, tick);
        if (errand.seconds_stalled > kLongestWithoutProgress) errand.stage = AMBLE_ERRAND_BLOCKED;
    }
    if (errand.stage == AMBLE_ERRAND_ACTING) time_contact(member, tick.seconds);
}

}  // namespace amble
