// A model's joints, bind pose and rig.
#pragma once

#include "base/container.h"

namespace amble {

struct Leg {
    int32_t hip, knee, ankle, toe;
};

struct Skeleton {
    Names names;
    Span<int32_t> parents;
    // One past the last joint below each. Other joints may lie between.
    Span<int32_t> subtree_ends;
    Span<Vec3> offsets;
    Span<Quat> rest_rotations;

    // The way back to the source file's units and axes.
    Span<float> source_scales;
    Quat source_rotation;
    Vec3 source_translation;

    int hips;
    Span<Leg> legs;
    // A leg's length over an adult human's, which scales every distance that the controller assumes.
    float size;

    // A mirrored joint's local rotation is `before * reflect(its partner's) * after`.
    Span<int32_t> partners;
    Span<Quat> before_mirror, after_mirror;

    int count() const { return parents.count(); }
    bool is_below(int joint, int ancestor) const;
    bool has_joints_of(const Skeleton& other) const;
};

amble_status load_skeleton(Container& file, Skeleton& skeleton);

}  // namespace amble
