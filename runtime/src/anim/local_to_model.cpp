#include "anim/local_to_model.h"

#include "anim/two_bone_ik.h"
#include "simd/on_path.h"

namespace amble {

namespace {

void place_range(const Skeleton& skeleton, int first, int end, const JointTransforms& at) {
    on_path(skeleton.vector_path, [first, end, parents = skeleton.parents.data, joints = at] {
        for (int joint = first; joint < end; ++joint) {
            const Quat above = joints.rotations[parents[joint]];
            const Quat rotation = above * joints.local_rotations[joint];
            joints.positions[joint] =
                joints.positions[parents[joint]] + rotate(above, joints.local_translations[joint]);
            joints.rotations[joint] = rotation;
        }
    });
}

}  // namespace

void local_to_model(const Skeleton& skeleton, const Clips& clips, const Pose& pose, const JointTransforms& at,
                    const Posture& posture) {
    std::copy_n(pose.rotations, skeleton.count(), at.local_rotations);
    std::copy(skeleton.offsets.begin(), skeleton.offsets.end(), at.local_translations);
    for (int track = 0; track < clips.tracks(); ++track)
        at.local_translations[clips.track_joints[track]] = pose.translations[track];
    apply_posture(skeleton, posture, at);
    at.rotations[0] = at.local_rotations[0];
    at.positions[0] = at.local_translations[0];
    place_range(skeleton, 1, skeleton.count(), at);
    for (const LooseFoot& foot : skeleton.loose_feet) rejoin_loose_foot(skeleton, foot, at);
}

void move_hips(const Skeleton& skeleton, Vec3 shift, const JointTransforms& at) {
    const int hips = skeleton.pelvis;
    const Quat above = hips ? at.rotations[skeleton.parents[hips]] : kNoRotation;
    at.local_translations[hips] = at.local_translations[hips] + rotate(inverse(above), shift);
    at.positions[hips] = at.positions[hips] + shift;
    // A shift turns nothing, so the joints below take it as it is, unless others lie among them.
    const int end = skeleton.subtree_ends[hips];
    int joint = hips + 1;
    for (; joint < end && skeleton.parents[joint] >= hips; ++joint) at.positions[joint] = at.positions[joint] + shift;
    if (joint < end) place_range(skeleton, joint, end, at);
    for (const LooseFoot& foot : skeleton.loose_feet) {
        if (skeleton.is_below(foot.joint, hips)) continue;
        set_position(skeleton, foot.joint, at.positions[foot.joint] + shift, at);
        place_branch(skeleton, foot.joint, {}, at);
    }
}

Vec3 middle_of_hips(const Skeleton& skeleton, const JointTransforms& at) {
    Vec3 sum{};
    for (const Leg& leg : skeleton.legs) sum = sum + at.positions[leg.hip];
    return sum * (1 / static_cast<float>(std::max(skeleton.legs.count(), 1)));
}

void turn_body(const Skeleton& skeleton, Quat turn, const JointTransforms& at) {
    const int pelvis = skeleton.pelvis;
    const Vec3 from_middle = at.positions[pelvis] - middle_of_hips(skeleton, at);
    const Quat above = pelvis ? at.rotations[skeleton.parents[pelvis]] : kNoRotation;
    at.rotations[pelvis] = turn * at.rotations[pelvis];
    at.local_rotations[pelvis] = renormalised(inverse(above) * at.rotations[pelvis]);
    move_hips(skeleton, rotate(turn, from_middle) - from_middle, at);
    place_range(skeleton, pelvis + 1, skeleton.subtree_ends[pelvis], at);
    for (const LooseFoot& foot : skeleton.loose_feet) {
        if (skeleton.is_below(foot.joint, pelvis)) continue;
        const Vec3 place = at.positions[pelvis] + rotate(turn, at.positions[foot.joint] - at.positions[pelvis]);
        set_position(skeleton, foot.joint, place, at);
        place_branch(skeleton, foot.joint, {{foot.joint, turn * at.rotations[foot.joint]}}, at);
    }
}

}  // namespace amble
