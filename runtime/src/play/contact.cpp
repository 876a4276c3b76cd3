// Landing a contact: the root is warped onto the take's path, and IK makes up the height.
#include "play/errand.h"
#include "play/kinematics.h"

namespace amble {

namespace {

// The root's own speed at the entry gives way to the take's in about this time.
constexpr float kCoastingTime = 0.12f;
constexpr float kReachInSeconds = 0.4f, kLettingGoStiffness = 8;
constexpr float kMostHurry = 0.2f;
// For a human. A capsule that is held back leaves the root no faster than this to catch up.
constexpr float kFastestWarp = 2.5f;
// A straight limb's IK is soft, and gets there by being asked again.
constexpr int kReachPasses = 5;

bool is_acting(const MemberState& state) { return state.errand.stage == AMBLE_ERRAND_ACTING && state.action.playing; }

int side_of(const Member& member, int joint) {
    return joint >= 0 && member.state->errand.mirrored ? member.model->skeleton.partners[joint] : joint;
}

// From the joint's place in the animation to its place at the prop, in the root's space.
Vec3 whole_reach(const Member& member, const Take& take, const Workspace& workspace) {
    const MemberState& state = *member.state;
    const Errand& errand = state.errand;
    if (take.planted) return {};
    Vec3 prop = state.root.point(errand.at);
    prop.y = errand.any_height ? take.place.y : prop.y + take.above - state.elevation.hips;
    if (errand.frame_before < take.frame && member.head().frame <= take.frame + 1) {
        const Vec3 own{errand.mirrored ? -take.place.x : take.place.x, take.place.y, take.place.z};
        return at_height(on_ground(errand.aim), prop.y) - own;
    }
    const bool holds = take.pinned && member.head().frame <= member.model->clips.actions[take.action].hold_last;
    return holds ? prop - workspace.positions[side_of(member, take.joint)] : errand.reach;
}

void move_to(Shift& shift, Vec3 wanted, float seconds) {
    shift = {wanted, (wanted - shift.offset) * per_second(seconds)};
}

}  // namespace

void begin_warp(const Member& member) {
    MemberState& state = *member.state;
    Errand& errand = state.errand;
    const Stand entry = stand_at(member, errand, errand.entry);
    errand.miss = on_ground(state.root.place - entry.place) * (1 / state.root.scale);
    errand.turn_miss = wrap_angle(static_cast<float>(state.root.heading) - entry.heading);
    errand.coasting = turn(on_ground(*member.blend.last().root_motion), state.root.facing) - entry.velocity;
    errand.seconds_acting = 0;
    errand.left_over = state.reach.body.offset;
}

// So that the contact falls at the end of a step, where it is seen, whatever the frame rate.
void time_contact(const Member& member, float seconds) {
    MemberState& state = *member.state;
    const double frames_left = member.model->takes[state.errand.take].frame - member.head().frame + 1e-3;
    const double steps = frames_left / std::max(seconds * state.action.rate * member.model->clips.rate, 1e-9f);
    const auto hurry = static_cast<float>(steps / std::max(std::round(steps), 1.0) - 1);
    state.action.hurry = steps > 0.5 ? std::clamp(hurry, -2 * kMostHurry, 2 * kMostHurry) : 0;
    state.errand.frame_before = member.head().frame;
}

void warp_root(const Member& member, const Tick& tick, RootStep& step) {
    MemberState& state = *member.state;
    Errand& errand = state.errand;
    if (!is_acting(state)) return;
    const Take& take = member.model->takes[errand.take];
    const double frame = member.head().frame;
    errand.seconds_acting += tick.seconds;
    // A hold that repeats would add up its drift.
    if (state.action.holds && frame >= state.action.hold_first && frame >= take.frame) {
        if (errand.frame_before >= take.frame) step = {};
    }
    if (errand.frame_before >= take.frame) return;
    const float effort = take.at(errand.entry, false).effort_left;
    const float left = effort > 0 ? smoothstep(take.at(frame, false).effort_left / effort) : 0;
    const float coasted = errand.seconds_acting * std::exp(-errand.seconds_acting / kCoastingTime);
    const Stand stand = stand_at(member, errand, frame);
    const Vec2 move = on_ground(stand.place - state.root.place) * (1 / state.root.scale) +
                      (errand.miss + errand.coasting * coasted) * left;
    step.move = step.move + no_longer_than(move - step.move, kFastestWarp * member.body_size() * tick.seconds);
    step.turn = wrap_angle(stand.heading + errand.turn_miss * left - static_cast<float>(state.root.heading));
}

void update_reach(const Member& member, const Tick& tick, const Workspace& workspace) {
    MemberState& state = *member.state;
    Errand& errand = state.errand;
    Reach& reach = state.reach;
    if (!is_acting(state)) {
        if (!reach.shown) return;
        const Spring spring = Spring::over(tick.seconds, kLettingGoStiffness);
        for (Shift* shift : {&reach.body, &reach.limb}) spring.relax(shift->offset, shift->velocity);
        const auto is_over = [](const Shift& shift) { return length(shift.offset) + length(shift.velocity) < 1e-5f; };
        if (is_over(reach.body) && is_over(reach.limb)) reach = {};
        return;
    }
    const Take& take = member.model->takes[errand.take];
    const double frame = member.head().frame;
    const float frames =
        std::min(static_cast<float>(take.frame - errand.entry), kReachInSeconds * member.model->clips.rate);
    const float begun = frames > 0 ? smoothstep(static_cast<float>(frame - errand.entry) / frames) : 1;
    const float shown = take.at(frame, false).reach * begun;
    errand.reach = whole_reach(member, take, workspace);
    const Vec3 body = take.upper < 0 ? errand.reach : Vec3{0, -errand.crouch, 0};
    move_to(reach.body, body * shown + errand.left_over * (1 - begun), tick.seconds);
    move_to(reach.limb, (errand.reach - body) * shown, tick.seconds);
    reach.shown = true;
    reach.upper = side_of(member, take.upper);
    reach.middle = side_of(member, take.middle);
    reach.joint = side_of(member, take.joint);
}

void place_limb(const Member& member, const Workspace& workspace) {
    const Reach& reach = member.state->reach;
    if (!reach.shown || reach.upper < 0) return;
    const Vec3 wanted = workspace.positions[reach.joint] + reach.limb.offset;
    for (int pass = 0; pass < kReachPasses; ++pass) {
        // An arm bends as a leg does whose foot has no length.
        move_toe(member.model->skeleton, {reach.upper, reach.middle, reach.joint, reach.joint},
                 wanted - workspace.positions[reach.joint], workspace);
    }
}

}  // namespace amble
