#include "anim/two_bone_ik.h"

#include "simd/on_path.h"

namespace amble {

namespace {

// Near full length a knee moves ever faster for each millimetre of reach.
constexpr float kLongestReach = 0.99f;
// The sine of half the bend below which a knee counts as straight: about 17 degrees.
constexpr float kStraightKnee = 0.15f;
// The sine of the farthest that a blend bends a knee the wrong way.
constexpr float kOverstretched = 0.8f;
// The weight of the body's side in a straight knee's hinge, beside that of the foot's own.
constexpr float kBodySide = 0.3f;
// Of the foot's length: the reach that it can make up by turning, while a straight knee starts to bend.
constexpr float kRoomPerFoot = 0.04f;
// As shares of the leg's length.
constexpr float kFolded = 0.12f;
constexpr float kFoldedBand = 0.25f;

// Any reach up to the animation's own is kept. Beyond that it levels off. A leg with no room to do so gently also
// begins to shorten gently, or its knee would snap as the target came within reach.
float soft_reach(float wanted, float animated, float longest, float least_room) {
    const float room = longest - animated;
    const float easing = std::max(least_room - std::max(room, 0.0f), 0.0f);
    const float extra = wanted - animated;
    if (extra <= 0) return easing > 0 ? animated - square(extra) / (easing - extra) : wanted;
    return room > 1e-6f ? animated + extra / std::sqrt(1 + square(extra / room)) : animated;
}

// The axis that a knee folds about, and the sine of the bend against it up to which that still holds.
struct Hinge {
    Vec3 axis;
    float trust;
};

// `known` is the rig's own, and zero if its clips never showed one.
Hinge hinge_of(Vec3 known, Vec3 guessed) {
    return {unit(known, guessed), dot(known, known) > 0 ? kOverstretched : kStraightKnee};
}

// The turn of the knee that takes the ankle to a distance of `reach` from the hip. A knee that is nearly straight
// would have to snap to change that by a millimetre, so there it does less, and leaves the rest to the foot.
// It has no plane of its own either, and folds about its hinge. So does one that a blend has bent the wrong way.
Quat knee_turn(Vec3 thigh, Vec3 shin, Hinge hinge, float reach) {
    const float upper = dot(thigh, thigh);
    const float lower = dot(shin, shin);
    const float both = std::sqrt(upper * lower);
    // Sines of half the bend, and of half the turn.
    const float now = std::sqrt(saturate((1 - dot(thigh, shin) / both) / 2));
    const float exact = std::sqrt(saturate((1 - (square(reach) - upper - lower) / (2 * both)) / 2));
    const float eased = saturate(now + std::sqrt(square(exact) + square(kStraightKnee)) -
                                 std::sqrt(square(now) + square(kStraightKnee)));
    const float fold = eased * std::sqrt(1 - square(now)) - std::sqrt(1 - square(eased)) * now;

    const Vec3 bend = cross(thigh, shin) * (1 / both);
    Vec3 turn = unit(bend, hinge.axis) * fold;
    if (fold > 0) {
        const float against = std::max(-dot(bend, hinge.axis), 0.0f);
        const Vec3 righted = bend + hinge.axis * (2 * against);
        const Vec3 axis = unit(righted * square(now / kStraightKnee) + hinge.axis * kStraightKnee, hinge.axis);
        const float through_straight =
            fold + square(against) / (against + kStraightKnee) * fold / (fold + 2 * kStraightKnee);
        const float wrong_way = against > 0 ? now * against / length(bend) : 0;
        turn = mix(axis * through_straight, turn, smoothstep(2 * wrong_way / hinge.trust - 0.5f));
    }
    return normalised({turn.x, turn.y, turn.z, std::sqrt(saturate(1 - dot(turn, turn)))});
}

// Turns the joints of the limb that starts at `top`. A loose foot keeps its place on its carrier.
void turn_limb(const Skeleton& skeleton, int top, std::initializer_list<JointTurn> turns, const JointTransforms& at) {
    const LooseFoot* foot = skeleton.loose_foot_of(top);
    if (!foot) return place_branch(skeleton, top, turns, at);
    const int carrier = foot->carrier;
    const Quat back = inverse(at.rotations[carrier]);
    const Quat rotation = back * at.rotations[foot->joint];
    const Vec3 place = rotate(back, at.positions[foot->joint] - at.positions[carrier]);
    place_branch(skeleton, top, turns, at);
    set_position(skeleton, foot->joint, at.positions[carrier] + rotate(at.rotations[carrier], place), at);
    at.local_rotations[foot->joint] =
        renormalised(inverse(at.rotations[skeleton.parents[foot->joint]]) * at.rotations[carrier] * rotation);
    place_branch(skeleton, foot->joint, turns, at);
}

void solve_leg(const Skeleton& skeleton, const Leg& leg, Vec3 shift, const JointTransforms& at, Quat tilt) {
    const Vec3 hip = at.positions[leg.hip];
    const Vec3 thigh = at.positions[leg.knee] - hip;
    const Vec3 end = toe_position(leg, at);
    if (leg.hip == leg.toe && leg.hip > 0) {
        const Quat swing = rotation_between(end - hip, end + shift - hip);
        return turn_limb(skeleton, leg.hip, {{leg.hip, swing * at.rotations[leg.hip]}}, at);
    }
    const Vec3 shin = ankle_position(leg, at) - at.positions[leg.knee];
    const Vec3 level_foot = end - ankle_position(leg, at);
    const Vec3 foot = rotate(tilt, level_foot);
    shift = shift + (level_foot - foot);
    const float upper = length(thigh);
    const float lower = length(shin);
    const float foot_length = length(foot);
    if (leg.hip == 0 || upper < 1e-6f || lower < 1e-6f || dot(shift, shift) < 1e-14f) return;

    // From the hip. What the leg cannot reach, the foot makes up by turning about its toe.
    // A leg that is folded flat has no direction from hip to ankle to steer by, and is left alone.
    Vec3 ankle = thigh + shin + shift * smoothstep((length(thigh + shin) / (upper + lower) - kFolded) / kFoldedBand);
    const Vec3 toe = ankle + foot;
    const float reach =
        soft_reach(length(ankle), length(thigh + shin), kLongestReach * (upper + lower), kRoomPerFoot * foot_length);
    // A foot that points along its leg says nothing of where the knee is, and the body's side takes over.
    const Vec3 across_foot = cross(unit(level_foot, Vec3{}), unit(thigh + shin, Vec3{}));
    const Vec3 by_foot = unit(across_foot + Vec3{kBodySide, 0, 0}, Vec3{1, 0, 0});
    const Quat bend = knee_turn(thigh, shin, hinge_of(rotate(at.rotations[leg.hip], leg.hinge), by_foot), reach);
    const Vec3 bent = thigh + rotate(bend, shin);
    for (int pass = 0; pass < 2; ++pass)
        ankle = toe + unit(unit(ankle, Vec3{}) * length(bent) - toe, Vec3{}) * foot_length;
    const Quat swing = rotation_between(bent, ankle);
    const Quat heel = foot_length > 1e-6f ? rotation_between(foot, toe - rotate(swing, bent)) : kNoRotation;

    const Quat of_hip = swing * at.rotations[leg.hip];
    const Quat of_knee = swing * bend * at.rotations[leg.knee];
    const Quat of_ankle = heel * tilt * at.rotations[leg.ankle];
    // A toe lies on the ground, unless it is the top of a last long bone.
    const Quat of_toe = (dot(leg.tip, leg.tip) > 0 ? heel * tilt : tilt) * at.rotations[leg.toe];
    turn_limb(skeleton, leg.hip, {{leg.hip, of_hip}, {leg.knee, of_knee}, {leg.ankle, of_ankle}, {leg.toe, of_toe}},
              at);
}

}  // namespace

// A blend moves a loose foot in a line and its leg in an arc. The leg reaches for the foot, and the foot gives way by
// whatever is left, less the stretch that the clips have themselves.
void rejoin_loose_foot(const Skeleton& skeleton, const LooseFoot& foot, const JointTransforms& at) {
    const int knee = foot.carrier;
    const int hip = skeleton.parents[knee];
    const Vec3 thigh = at.positions[knee] - at.positions[hip];
    const Vec3 shin = rotate(at.rotations[knee], foot.place);
    const Vec3 wanted = at.positions[foot.joint] - at.positions[hip];
    const float upper = length(thigh);
    const float lower = length(shin);
    if (hip == 0 || upper < 1e-6f || lower < 1e-6f) return;
    const float reach = soft_reach(length(wanted), length(thigh + shin), kLongestReach * (upper + lower), 0);
    const Quat bend = knee_turn(thigh, shin, hinge_of(rotate(at.rotations[hip], foot.hinge), {1, 0, 0}), reach);
    const Quat swing = rotation_between(thigh + rotate(bend, shin), wanted);
    const Vec3 to_foot = wanted - rotate(swing, thigh);
    const Quat of_knee = rotation_between(rotate(swing * bend, shin), to_foot) * swing * bend * at.rotations[knee];
    place_branch(skeleton, hip, {{hip, swing * at.rotations[hip]}, {knee, of_knee}}, at);
    const float kept = std::min(std::max(length(to_foot), lower), lower + foot.stretch);
    set_position(skeleton, foot.joint, at.positions[knee] + rotate(of_knee, foot.place) * (kept / lower), at);
    place_branch(skeleton, foot.joint, {}, at);
}

void point_thigh(const Skeleton& skeleton, const Leg& leg, Vec3 thigh, const JointTransforms& at) {
    if (leg.hip == 0 || leg.hip == leg.knee) return;
    const Vec3 hip = at.positions[leg.hip];
    const Vec3 knee = at.positions[leg.knee];
    const Vec3 ankle = ankle_position(leg, at);
    const Quat swing = rotation_between(knee - hip, thigh);
    const Quat bend = rotation_between(rotate(swing, ankle - knee), ankle - hip - rotate(swing, knee - hip));
    turn_limb(skeleton, leg.hip,
              {{leg.hip, swing * at.rotations[leg.hip]},
               {leg.knee, bend * swing * at.rotations[leg.knee]},
               {leg.ankle, at.rotations[leg.ankle]}},
              at);
}

void solve_two_bone_ik(const Skeleton& skeleton, const Leg& leg, Vec3 shift, const JointTransforms& at, Quat tilt) {
    on_path(skeleton.vector_path, [&] { solve_leg(skeleton, leg, shift, at, tilt); });
}

}  // namespace amble
