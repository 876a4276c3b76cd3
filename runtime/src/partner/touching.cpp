#include "partner/touching.h"

#include "play/following.h"
#include "play/kinematics.h"
#include "play/spring.h"

namespace amble {

namespace {

// Lengths are for a human, and scale with the body.
constexpr float kLettingGo = 0.3f, kLongestShift = 0.45f;
// Holding begins at the first likelihood and is whole at the second. They are low, since a hand that is held by
// mistake looks far better than one that is dropped.
constexpr float kMayHold = 0.1f, kHolds = 0.4f, kGripHalflife = 0.08f;
// Enough that a glitch of the leader's hand does not jerk the partner's.
constexpr float kShiftHalflife = 0.025f;
// The predicted place of a free hand is an average, so it only draws the matched one, and only near the leader.
constexpr float kLeanShare = 0.6f, kLeanHalflife = 0.05f, kLeanNear = 1, kLeanFar = 1.5f;

struct Limb {
    Vec3 shoulder, elbow, wrist;

    static Limb of(const Arm::Scene& scene, int arm) {
        const int32_t* joints = &scene.model.arms[3 * arm];
        const Vec3* positions = scene.workspace.positions;
        return {positions[joints[0]], positions[joints[1]], positions[joints[2]]};
    }
    float span() const { return length(elbow - shoulder) + length(wrist - elbow); }

    // As much of a shift of the wrist as cannot flip the elbow. A straight arm does not show which way it bends, and
    // a wrist near its shoulder swings the arm round for the least move.
    Vec3 safe(Vec3 shift, float longest) const {
        const Vec3 arm = wrist - shoulder;
        const float bend = length(cross(unit(elbow - shoulder, Vec3{}), unit(wrist - elbow, Vec3{})));
        const float shortest = std::max(length(arm) * (1 - bend), std::min(length(arm), span() / 2));
        const Vec3 wanted = arm + no_longer_than(shift, std::min(longest, 0.8f * length(arm)));
        return unit(wanted, Vec3{}) * std::max(length(wanted), shortest) - arm;
    }
};

}  // namespace

void keep_clear(const PartnerModel& model, const Senses& senses, const Workspace& workspace, Root& root) {
    const Skeleton& skeleton = model.body->skeleton;
    const Vec2 apart =
        on_ground((root.place - senses.origin()) + turn(workspace.positions[skeleton.hips], root.facing));
    root.place = root.place + at_height(push_apart(apart, least_distance(model), skeleton.size, senses.facing()), 0);
}

Vec3 Arm::Smoothed::follow(Vec3 goal, float halflife, float seconds) {
    Vec3 offset = value - goal;
    Spring::with_halflife(seconds, halflife).relax(offset, rate);
    rate = settled(rate);
    return value = goal + settled(offset);
}

void Arm::reach(const Scene& scene, int arm, float seconds) {
    const Skeleton& skeleton = scene.model.body->skeleton;
    const int32_t* joints = &scene.model.arms[3 * arm];
    Vec3 shift{};
    const float held = hold(scene, arm, seconds, shift);
    shift = shift_.follow(shift, kShiftHalflife, seconds);
    shift = Limb::of(scene, arm).safe(shift + lean(scene, arm, seconds) * (1 - held), kLongestShift * skeleton.size);
    // An arm bends as a leg does whose foot has no length.
    move_toe(skeleton, {joints[0], joints[1], joints[2], joints[2]}, shift, scene.workspace);
}

float Arm::hold(const Scene& scene, int arm, float seconds, Vec3& shift) {
    const PartnerModel& model = scene.model;
    const Limb limb = Limb::of(scene, arm);
    const Spring spring = Spring::with_halflife(seconds, kGripHalflife);
    float total = 0;
    for (int hand = 0; hand < model.leader_hands.count(); ++hand) {
        const Vec3 theirs = scene.root.point(scene.senses.point(model.leader_hands[hand]));
        const float beyond = length(theirs - limb.shoulder) - limb.span() - model.grip;
        const float reachable = 1 - smoothstep(beyond / (kLettingGo * model.body->skeleton.size));
        const float likely = smoothstep((scene.prediction.holds[arm][hand] - kMayHold) / (kHolds - kMayHold));
        spring.pull(grips_[hand], grip_rates_[hand], likely * reachable);
        const Vec3 target = theirs + no_longer_than(mix(limb.shoulder, limb.elbow, 0.5f) - theirs, model.grip);
        shift = shift + (target - limb.wrist) * grips_[hand];
        total += grips_[hand];
    }
    shift = shift * (1 / std::max(total, 1.0f));
    return saturate(total);
}

Vec3 Arm::lean(const Scene& scene, int arm, float seconds) {
    const Root& root = scene.root;
    Place origin = scene.senses.origin();
    origin.y = root.place.y;
    const float apart = length(root.place - origin) / scene.model.body->skeleton.size;
    const float near = 1 - smoothstep((apart - kLeanNear) / (kLeanFar - kLeanNear));
    // A body that faces another way than was predicted would reach behind its back.
    const float agrees = smoothstep(dot(root.facing, scene.prediction.facings[0]));
    const Vec3 predicted = root.point(origin + scene.prediction.points[scene.model.wrist_points[arm]]);
    const Vec3 wanted = (predicted - Limb::of(scene, arm).wrist) * (kLeanShare * near * agrees);
    return lean_.follow(wanted, kLeanHalflife, seconds);
}

}  // namespace amble
