#include "play/output.h"

#include "play/clip_player.h"
#include "play/spring.h"

namespace amble {

namespace {

Quat rotation_of(const Root& root) { return about_axis({0, 1, 0}, static_cast<float>(root.heading)); }

// With the convention known at compile time, its choices fold away.
template <int kConvention>
void write_joints_in(const Member& member, const Workspace& workspace, const amble_poses& poses, size_t row) {
    constexpr Convention convention{kConvention};
    const Skeleton& skeleton = member.model->skeleton;
    const Root root = member.state->root;
    const size_t joints = skeleton.parents.size, first = row * joints;
    convention.write_locals(skeleton, workspace.local_rotations, workspace.local_translations,
                            poses.local_rotations ? poses.local_rotations + 4 * first : nullptr,
                            poses.local_translations ? poses.local_translations + 3 * first : nullptr);
    if (float* to = poses.world_rotations) {
        const Quat heading = rotation_of(root);
        const float sine = heading.y, cosine = heading.w;
        for (size_t joint = 0; joint < joints; ++joint) {
            const Quat q = workspace.rotations[joint];
            const Quat turned{cosine * q.x + sine * q.z, cosine * q.y + sine * q.w, cosine * q.z - sine * q.x,
                              cosine * q.w - sine * q.y};
            convention.write_rotation(turned, to + 4 * (first + joint));
        }
    }
    const auto write_positions = [&](auto* to) {
        for (size_t joint = 0; to && joint < joints; ++joint) {
            convention.write_length(root.place + turn(workspace.positions[joint], root.facing) * root.scale,
                                    to + 3 * (first + joint));
        }
    };
    write_positions(poses.world_positions);
    write_positions(poses.world_positions_f32);
    if (float* to = poses.velocities) {
        for (size_t joint = 0; joint < joints; ++joint)
            convention.write_length(member.velocities[joint], to + 3 * (first + joint));
    }
}

}  // namespace

void measure_velocities(const Member& member, const Root& root_before, float seconds, const Workspace& workspace) {
    const Root root = member.state->root;
    const int joints = member.model->skeleton.count();
    if (seconds >= kShortestDifference) {
        const Vec3 moved = (root.place - root_before.place) * (1 / seconds);
        const float rate = root.scale / seconds;
        for (int joint = 0; joint < joints; ++joint) {
            const Vec3 apart =
                turn(workspace.positions[joint], root.facing) - turn(member.positions[joint], root_before.facing);
            member.velocities[joint] = moved + apart * rate;
        }
    }
    std::copy_n(workspace.positions, joints, member.positions);
}

void write_selection(const Member& member, const StepResult& result, Convention convention, const amble_poses& poses,
                     size_t row) {
    const Root& root = member.state->root;
    const Clips& clips = member.model->clips;
    const size_t curves = clips.curve_partners.size, events = clips.event_partners.size;
    if (poses.root_position) convention.write_length(root.place, poses.root_position + 3 * row);
    if (poses.root_rotation) convention.write_rotation(rotation_of(root), poses.root_rotation + 4 * row);
    if (poses.root_heading) poses.root_heading[row] = convention.angle(static_cast<float>(root.heading));
    if (poses.root_delta) convention.write_length(at_height(result.move * root.scale, 0), poses.root_delta + 3 * row);
    if (poses.root_turn) poses.root_turn[row] = convention.angle(result.turn);
    if (poses.curves) std::copy_n(member.blend.last().curves, curves, poses.curves + curves * row);
    if (poses.curves && member.state->capsule.airborne)
        std::fill_n(poses.curves + curves * row, member.model->skeleton.legs.size, 0.0f);
    if (poses.events) std::copy_n(result.events, events, poses.events + events * row);
    if (poses.clip) poses.clip[row] = member.head().clip;
    if (poses.time) poses.time[row] = seconds_in_clip(clips, member.head());
    if (poses.mirrored) poses.mirrored[row] = member.head().mirrored;
}

void write_joints(const Member& member, const Workspace& workspace, Convention convention, const amble_poses& poses,
                  size_t row) {
    constexpr decltype(&write_joints_in<AMBLE_GLTF>) writers[] = {
        write_joints_in<AMBLE_GLTF>, write_joints_in<AMBLE_UNITY>, write_joints_in<AMBLE_UNREAL>,
        write_joints_in<AMBLE_MUJOCO>, write_joints_in<AMBLE_SOURCE>};
    writers[convention.id](member, workspace, poses, row);
}

}  // namespace amble
