// One thread's scratch memory for stepping.
#pragma once

#include "play/ground.h"
#include "play/member.h"

namespace amble {

struct Workspace {
    // Poses that any member may use while it is being finished. The batch's own follow them.
    enum { kLayerClip, kLayerStart, kLayerNext, kSharedPoses };

    PoseShape shape;
    float* poses;
    // For each joint: its transform relative to its parent, and in the root's space.
    Quat *local_rotations, *rotations;
    Vec3 *local_translations, *positions;
    // For each member of the batch, a byte for each event.
    uint8_t* events;
    void* for_stages;
    Probes probes;

    static Workspace in(Arena& arena, const Model& model, int probes_per_member) {
        const PoseShape shape = PoseShape::of(model);
        const size_t joints = model.skeleton.parents.size;
        return {
            shape,
            arena.array<float>(static_cast<size_t>(shape.floats()) * (kSharedPoses + (kPlayheads + 1) * kBatch)).data,
            arena.array<Quat>(joints).data,
            arena.array<Quat>(joints).data,
            arena.array<Vec3>(joints).data,
            arena.array<Vec3>(joints).data,
            arena.array<uint8_t>(model.clips.event_partners.size * kBatch).data,
            arena.array<char>(model.stages->scratch_bytes()).data,
            Probes::in(arena, static_cast<size_t>(probes_per_member) * kBatch)};
    }

    Pose pose(int index) const { return shape.at(poses + static_cast<size_t>(index) * shape.floats()); }
    // For a member of the batch: where its source was as a transition began, and where each playhead is after the step.
    Pose start_pose(int slot) const { return pose(kSharedPoses + slot); }
    Pose next_pose(int slot, int playhead) const { return pose(kSharedPoses + (playhead + 1) * kBatch + slot); }
};

}  // namespace amble
