#include "anim/posture.h"

#include "simd/on_path.h"

namespace amble {

namespace {

constexpr float kLeastAngle = 1e-4f;  // rad

// Places a joint and those above it.
void place_chain(const Skeleton& skeleton, int joint, const JointTransforms& at) {
    int placed = 0;
    at.rotations[0] = at.local_rotations[0];
    at.positions[0] = at.local_translations[0];
    while (placed != joint) {
        int next = joint;
        while (skeleton.parents[next] != placed) next = skeleton.parents[next];
        place_joint(skeleton, next, at);
        placed = next;
    }
}

// By a rotation in the root's space. The joint must have been placed.
void turn_joint(int joint, Quat by, const JointTransforms& at) {
    at.local_rotations[joint] =
        renormalised(at.local_rotations[joint] * (inverse(at.rotations[joint]) * by * at.rotations[joint]));
    at.rotations[joint] = by * at.rotations[joint];
}

// Enough for angles of under half a radian.
Quat small_rotation(Vec3 vector) {
    const Vec3 half = vector * (0.5f + dot(vector, vector) / 24);
    return normalised({half.x, half.y, half.z, 1});
}

void twist_loose_feet(const Skeleton& skeleton, Quat twist, const JointTransforms& at) {
    const Vec3 pivot = at.positions[skeleton.pelvis];
    for (const LooseFoot& foot : skeleton.loose_feet) {
        const auto is_its_leg = [&](const Leg& leg) { return skeleton.loose_foot_of(leg.hip) == &foot; };
        if (skeleton.is_below(foot.joint, skeleton.pelvis) ||
            std::none_of(skeleton.legs.begin(), skeleton.legs.end(), is_its_leg))
            continue;
        place_chain(skeleton, foot.joint, at);
        set_position(skeleton, foot.joint, pivot + rotate(twist, at.positions[foot.joint] - pivot), at);
        turn_joint(foot.joint, twist, at);
    }
}

void turn_pelvis_and_spine(const Skeleton& skeleton, const Posture& posture, const JointTransforms& at) {
    if (!skeleton.spine_joints || std::fabs(posture.twist) + length(posture.lean) < kLeastAngle) return;
    const Quat twist = about_axis({0, 1, 0}, posture.twist);
    place_chain(skeleton, skeleton.pelvis, at);
    twist_loose_feet(skeleton, twist, at);
    turn_joint(skeleton.pelvis, twist, at);

    // The lowest joint takes the lean, and each an equal part of the turn back.
    const Quat back = about_axis({0, 1, 0}, -posture.twist / static_cast<float>(skeleton.spine_joints));
    const Quat lean = small_rotation({posture.lean.z, 0, -posture.lean.x});
    for (int index = 0; index < skeleton.spine_joints; ++index) {
        place_joint(skeleton, skeleton.spine[index], at);
        turn_joint(skeleton.spine[index], index ? lean * back * inverse(lean) : lean * back, at);
    }
}

}  // namespace

void apply_posture(const Skeleton& skeleton, const Posture& posture, const JointTransforms& at) {
    on_path(skeleton.vector_path, [&] { turn_pelvis_and_spine(skeleton, posture, at); });
}

}  // namespace amble
