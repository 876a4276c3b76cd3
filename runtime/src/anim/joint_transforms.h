// A pose as transforms, which is what pose modifiers work on.
#pragma once

#include <initializer_list>

#include "anim/skeleton.h"

namespace amble {

// For each joint: its transform relative to its parent, and in the root's space. Whoever changes one keeps up the
// other.
struct JointTransforms {
    Quat *local_rotations, *rotations;
    Vec3 *local_translations, *positions;

    static JointTransforms in(Arena& arena, size_t joints) {
        return {arena.array<Quat>(joints).data, arena.array<Quat>(joints).data, arena.array<Vec3>(joints).data,
                arena.array<Vec3>(joints).data};
    }
};

// Where the leg meets the ground, in the root's space.
inline Vec3 toe_position(const Leg& leg, const JointTransforms& at) {
    return at.positions[leg.toe] + rotate(at.rotations[leg.toe], leg.tip);
}

// The end of the shin, whether or not a joint is there.
inline Vec3 ankle_position(const Leg& leg, const JointTransforms& at) {
    return leg.ankle == leg.knee ? toe_position(leg, at) : at.positions[leg.ankle];
}

// From its local transform and its parent's place.
inline void place_joint(const Skeleton& skeleton, int joint, const JointTransforms& at) {
    const int parent = skeleton.parents[joint];
    at.rotations[joint] = at.rotations[parent] * at.local_rotations[joint];
    at.positions[joint] = at.positions[parent] + rotate(at.rotations[parent], at.local_translations[joint]);
}

// Of a joint in the root's space: the rotation that it is to have.
struct JointTurn {
    int joint;
    Quat rotation;
};

// Places `top` and all below it. The first of the `turns` that names a joint sets its rotation.
inline void place_branch(const Skeleton& skeleton, int top, std::initializer_list<JointTurn> turns,
                         const JointTransforms& at) {
    for (int joint = top; joint < skeleton.subtree_ends[top]; ++joint) {
        const JointTurn* turn =
            std::find_if(turns.begin(), turns.end(), [&](const JointTurn& any) { return any.joint == joint; });
        if (turn != turns.end())
            at.local_rotations[joint] = renormalised(inverse(at.rotations[skeleton.parents[joint]]) * turn->rotation);
        place_joint(skeleton, joint, at);
    }
}

inline void set_position(const Skeleton& skeleton, int joint, Vec3 position, const JointTransforms& at) {
    const int parent = skeleton.parents[joint];
    at.local_translations[joint] = rotate(inverse(at.rotations[parent]), position - at.positions[parent]);
}

}  // namespace amble
