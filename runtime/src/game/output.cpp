#include "game/output.h"

#include "anim/write_locals.h"
#include "base/spring.h"
#include "simd/on_path.h"

namespace amble {

namespace {

Quat rotation_of(const Root& root) {
    const float half = static_cast<float>(root.heading) / 2;
    const float side = root.flipped ? -1.0f : 1.0f;
    return {0, side * std::sin(half), 0, side * std::cos(half)};
}

// `heading` is about the up axis.
Quat turned_by(Quat heading, Quat q) {
    return {heading.w * q.x + heading.y * q.z, heading.w * q.y + heading.y * q.w, heading.w * q.z - heading.y * q.x,
            heading.w * q.w - heading.y * q.y};
}

// `before` may be `noted`.
void keep_signs(Quat* now, const Quat* before, Quat* noted, int joints) {
    for_each_in_runs(joints, [=](int joint) {
        const Quat q = now[joint];
        const float side = std::copysign(1.0f, dot(q, before[joint]));
        noted[joint] = {q.x * side, q.y * side, q.z * side, q.w * side};
    });
    std::copy_n(noted, joints, now);
}

// With the convention known at compile time, its choices fold away.
template <int kConvention>
void write_joints_in(const Skeleton& skeleton, const Root root, const JointTransforms& at, const Vec3* velocities,
                     const RotationHistory* rotations, const amble_poses& poses, size_t row) {
    constexpr Convention convention{kConvention};
    const int joints = skeleton.count();
    const size_t first = row * skeleton.parents.size;
    write_locals(convention, skeleton, at.local_rotations, at.local_translations,
                 poses.local_rotations ? poses.local_rotations + 4 * first : nullptr,
                 poses.local_translations ? poses.local_translations + 3 * first : nullptr);
    const Quat heading = rotation_of(root);
    if (poses.world_rotations) {
        for_each_in_runs(joints, [heading, from = at.rotations, to = poses.world_rotations + 4 * first](int joint) {
            Convention{kConvention}.write_rotation(turned_by(heading, from[joint]), to + 4 * joint);
        });
    }
    if (poses.angular_velocities)
        rotations->write_angular_velocities<kConvention>(heading, poses.angular_velocities + 3 * first);
    const auto write_positions = [&](auto* rows) {
        if (!rows) return;
        for_each_in_runs(joints, [root, from = at.positions, to = rows + 3 * first](int joint) {
            Convention{kConvention}.write_length(root.place + turn(from[joint], root.facing) * root.scale,
                                                 to + 3 * joint);
        });
    };
    write_positions(poses.world_positions);
    write_positions(poses.world_positions_f32);
    if (float* to = poses.velocities) {
        for (int joint = 0; joint < joints; ++joint)
            convention.write_length(velocities[joint], to + 3 * (first + joint));
    }
}

template <int kConvention>
void write_joints_on_path(const Skeleton& skeleton, const Root& root, const JointTransforms& at, const Vec3* velocities,
                          const RotationHistory* rotations, const amble_poses& poses, size_t row) {
    on_path(skeleton.vector_path,
            [&] { write_joints_in<kConvention>(skeleton, root, at, velocities, rotations, poses, row); });
}

}  // namespace

RotationHistory RotationHistory::in(Carver& carver, const Skeleton& skeleton) {
    RotationHistory history;
    history.state_ = carver.take<State>();
    history.locals_ = carver.take<Quat>(3 * skeleton.count());
    history.joints_ = skeleton.count();
    history.vector_path_ = skeleton.vector_path;
    return history;
}

RotationHistory RotationHistory::in(Arena& arena, const Skeleton& skeleton) {
    Carver counter{nullptr};
    in(counter, skeleton);
    Carver carver{arena.array<char>(counter.used).data};
    return in(carver, skeleton);
}

void RotationHistory::update(const JointTransforms& at, float turn, float seconds) const {
    const Quat* last = generation(state_->newest);
    if (seconds >= kShortestDifference) *state_ = {turn, 1 / seconds, 1 - state_->newest};
    on_path(vector_path_, [&] {
        keep_signs(at.local_rotations, locals_, locals_, joints_);
        keep_signs(at.rotations, last, generation(state_->newest), joints_);
    });
}

void RotationHistory::restart(const JointTransforms& at) const {
    *state_ = {};
    std::copy_n(at.local_rotations, joints_, locals_);
    for (const int which : {0, 1}) std::copy_n(at.rotations, joints_, generation(which));
}

void RotationHistory::continue_from(const RotationHistory& other) const {
    *state_ = *other.state_;
    std::copy_n(other.locals_, 3 * joints_, locals_);
}

template <int kConvention>
void RotationHistory::write_angular_velocities(Quat heading, float* to) const {
    const Quat earlier_heading = turned_by(heading, about_axis({0, 1, 0}, -state_->turn));
    const Quat* now = generation(state_->newest);
    const Quat* before = generation(1 - state_->newest);
    const float rate = state_->per_second;
    for_each_in_runs(joints_, [=](int joint) {
        const Quat change = turned_by(heading, now[joint]) * inverse(turned_by(earlier_heading, before[joint]));
        // From the tangent of a quarter of the angle, by a Padé approximant of the arctangent.
        const Vec3 tangent = axis_part(change) * std::copysign(1 / (1 + std::fabs(change.w)), change.w);
        const float squared = dot(tangent, tangent);
        Convention{kConvention}.write_axis(tangent * (rate * (60 + 16 * squared) / (15 + 9 * squared)), to + 3 * joint);
    });
}

void JointHistory::update(const Vec3* now, Root root, const Root& root_before, float seconds) const {
    if (seconds >= kShortestDifference) {
        const Vec3 moved = (root.place - root_before.place) * (1 / seconds);
        const float rate = root.scale / seconds;
        const auto update_one = [=, facing = root.facing, before = root_before.facing, from = positions,
                                 to = velocities](int joint) {
            to[joint] = moved + (turn(now[joint], facing) - turn(from[joint], before)) * rate;
        };
        on_path(vector_path, [count = joints, update_one] { for_each_in_runs(count, update_one); });
    }
    std::copy_n(now, joints, positions);
}

void write_selection(const Skeleton& skeleton, const Clips& clips, const Selection& selection, const StepResult& result,
                     Convention convention, const amble_poses& poses, size_t row) {
    const Root& root = selection.root;
    const size_t curves = clips.mirror_curves.size;
    const size_t events = clips.mirror_events.size;
    if (poses.root_position) convention.write_length(root.place, poses.root_position + 3 * row);
    if (poses.root_rotation) convention.write_rotation(rotation_of(root), poses.root_rotation + 4 * row);
    if (poses.root_heading) poses.root_heading[row] = convention.angle(static_cast<float>(root.heading));
    if (poses.root_delta) convention.write_length(at_height(result.move * root.scale, 0), poses.root_delta + 3 * row);
    if (poses.root_turn) poses.root_turn[row] = convention.angle(result.turn);
    if (poses.curves) std::copy_n(selection.curves, curves, poses.curves + curves * row);
    if (poses.curves && selection.airborne) std::fill_n(poses.curves + curves * row, skeleton.legs.size, 0.0f);
    if (poses.events) std::copy_n(result.events, events, poses.events + events * row);
    if (poses.clip) poses.clip[row] = clips.is_named(selection.head.clip) ? selection.head.clip : -1;
    if (poses.time) poses.time[row] = seconds_in_clip(clips, selection.head);
    if (poses.mirrored) poses.mirrored[row] = selection.head.mirrored;
}

void write_joints(const Skeleton& skeleton, const Root& root, const JointTransforms& at, const Vec3* velocities,
                  const RotationHistory* rotations, Convention convention, const amble_poses& poses, size_t row) {
    constexpr decltype(&write_joints_on_path<AMBLE_GLTF>) writers[] = {
        write_joints_on_path<AMBLE_GLTF>, write_joints_on_path<AMBLE_UNITY>, write_joints_on_path<AMBLE_UNREAL>,
        write_joints_on_path<AMBLE_MUJOCO>, write_joints_on_path<AMBLE_SOURCE>};
    writers[convention.id](skeleton, root, at, velocities, rotations, poses, row);
}

}  // namespace amble
