#include "anim/sampling.h"

#include "simd/lanes.h"
#include "simd/on_path.h"

namespace amble {

namespace {

Quat mirrored_rotation(const Skeleton& skeleton, int joint, Quat of_mirror) {
    const Quat* of = &skeleton.mirror_columns[4 * joint];
    const auto part = [&](float Quat::* which) {
        return of[0].*which * of_mirror.x + of[1].*which * of_mirror.y + of[2].*which * of_mirror.z +
               of[3].*which * of_mirror.w;
    };
    return {part(&Quat::x), part(&Quat::y), part(&Quat::z), part(&Quat::w)};
}

// In place, since a joint is its mirror joint's mirror joint.
void mirror_rotations(const Skeleton& skeleton, Quat* rotations) {
    for (int joint = 0; joint < skeleton.count(); ++joint) {
        const int other = skeleton.mirror_joints[joint];
        if (other < joint) continue;
        const Quat own = rotations[joint];
        const Quat others = rotations[other];
        rotations[joint] = mirrored_rotation(skeleton, joint, others);
        if (other != joint) rotations[other] = mirrored_rotation(skeleton, other, own);
    }
}

Vec3 mirrored_translation(const Skeleton& skeleton, int joint, Vec3 of_mirror) {
    // A joint on one side only, such as a socket in one hand, keeps its place on its parent.
    const int parent = skeleton.parents[joint];
    if (parent >= 0 && skeleton.mirror_joints[joint] == joint && skeleton.mirror_joints[parent] != parent)
        return of_mirror;
    return rotate(skeleton.before_mirror[joint], {-of_mirror.x, of_mirror.y, of_mirror.z});
}

Vec3 mirrored_root_motion(Vec3 motion) { return {-motion.x, -motion.y, motion.z}; }

Quat stored_rotation(const int16_t* frame, int joints, int joint) {
    return {static_cast<float>(frame[joint]), static_cast<float>(frame[joints + joint]),
            static_cast<float>(frame[2 * joints + joint]), static_cast<float>(frame[3 * joints + joint])};
}

void sample_rotations(const int16_t* before, const int16_t* after, int joints, float amount,
                      Quat* __restrict rotations) {
    for_each_in_runs(joints, [&](int joint) {
        rotations[joint] =
            mix_in_lanes(stored_rotation(before, joints, joint), stored_rotation(after, joints, joint), amount);
    });
}

Vec3 stored_translation(const Clips& clips, FramePair pair, int track) {
    const auto tracks = static_cast<size_t>(clips.tracks());
    const auto component = [&](size_t axis) {
        const size_t at = axis * tracks + track;
        const float steps = mix(clips.translations[3 * tracks * pair.before + at],
                                clips.translations[3 * tracks * pair.after + at], pair.amount);
        return clips.track_centres[at] + clips.track_steps[at] * steps;
    };
    return {component(0), component(1), component(2)};
}

// Takes out of a pose whatever its hips have risen above standing height.
void remove_flight(const Skeleton& skeleton, const Clips& clips, const Pose& pose) {
    Vec3 hips{};
    for (int joint = skeleton.hips; joint >= 0; joint = skeleton.parents[joint]) {
        const int track = clips.joint_tracks[joint];
        hips = rotate(pose.rotations[joint], hips) + (track >= 0 ? pose.translations[track] : skeleton.offsets[joint]);
    }
    const Vec3 drop{0, std::min(clips.standing_hip_height - hips.y, 0.0f), 0};
    // The topmost joints that move carry all the others.
    for (int track = 0; track < clips.tracks(); ++track) {
        Quat of_parent = kNoRotation;
        int above = skeleton.parents[clips.track_joints[track]];
        for (; above >= 0 && clips.joint_tracks[above] < 0; above = skeleton.parents[above])
            of_parent = pose.rotations[above] * of_parent;
        if (above < 0) pose.translations[track] = pose.translations[track] + rotate(inverse(of_parent), drop);
    }
}

void fire_between(const Clips& clips, double after, double until, bool mirrored, uint8_t* events) {
    const auto later = [](double frame, const EventMark& mark) { return frame < mark.frame; };
    const EventMark* mark = std::upper_bound(clips.events.begin(), clips.events.end(), after, later);
    for (; mark != clips.events.end() && mark->frame <= until; ++mark) {
        events[mirrored ? clips.mirror_events[mark->event] : mark->event] = 1;
    }
}

}  // namespace

FramePair frames_at(const Clips& clips, const Playhead& head) {
    const int before = static_cast<int>(head.frame);
    const bool at_end = before + 1 == clips.starts[head.clip + 1];
    const int after = !at_end ? before + 1 : clips.loops(head.clip) ? clips.starts[head.clip] : before;
    return {before, after, static_cast<float>(head.frame - before)};
}

int pose_at(const Clips& clips, const Playhead& head) {
    if (head.clip < 0) return -1;
    const FramePair pair = frames_at(clips, head);
    return (pair.amount < 0.5f ? pair.before : pair.after) + (head.mirrored ? clips.frames : 0);
}

void move_to_pose(const Clips& clips, int pose, Playhead& head) {
    head.mirrored = pose >= clips.frames;
    const int frame = head.mirrored ? pose - clips.frames : pose;
    head.frame = frame;
    head.clip = clips.clip_of(frame);
}

double seconds_in_clip(const Clips& clips, const Playhead& head) {
    if (!clips.is_named(head.clip)) return 0;
    return (head.frame - clips.starts[head.clip]) * clips.frame_seconds[head.clip];
}

double within_clip(const Clips& clips, int clip, double frame) {
    const double first = clips.starts[clip];
    const double length = clips.length_of(clip);
    if (!clips.loops(clip)) return std::clamp(frame, first, first + length - 1);
    if (frame >= first && frame < first + length) return frame;
    const double wrapped = frame - length * std::floor((frame - first) / length);
    return wrapped >= first && wrapped < first + length ? wrapped : first;
}

void advance_clip(const Clips& clips, Playhead& head, float seconds) {
    head.frame = within_clip(clips, head.clip, frame_after(clips, head, seconds));
}

void prefetch_pose(const Skeleton& skeleton, const Clips& clips, const Playhead& head) {
    if (clips.rows != clips.frames) return;
    const auto frame = static_cast<size_t>(head.frame);
    const auto row = 4 * skeleton.parents.size;
    const size_t end = std::min((frame + 2) * row, clips.rotations.size);
    for (size_t at = frame * row; at < end; at += kCacheLine / sizeof(int16_t)) prefetch(&clips.rotations[at]);
    prefetch(&clips.root_motion[frame]);
    prefetch(clips.translations.data + frame * 3 * clips.tracks());
    prefetch(clips.curves.data + frame * clips.mirror_curves.size);
}

void sample_clip(const Skeleton& skeleton, const Clips& clips, const Playhead& head, const Pose& pose) {
    const FramePair frames = frames_at(clips, head);
    const FramePair pair{clips.row_of(head.clip, frames.before), clips.row_of(head.clip, frames.after), frames.amount};
    const int joints = skeleton.count();
    const int16_t* before = &clips.rotations[static_cast<size_t>(pair.before) * 4 * joints];
    const int16_t* after = &clips.rotations[static_cast<size_t>(pair.after) * 4 * joints];
    on_path(skeleton.vector_path, [&] {
        sample_rotations(before, after, joints, pair.amount, pose.rotations);
        if (head.mirrored) mirror_rotations(skeleton, pose.rotations);
    });
    for (int track = 0; track < clips.tracks(); ++track) {
        const Vec3 stored = stored_translation(clips, pair, head.mirrored ? clips.mirror_tracks[track] : track);
        pose.translations[track] =
            head.mirrored ? mirrored_translation(skeleton, clips.track_joints[track], stored) : stored;
    }
    sample_root_and_curves(clips, head, pose);
    if (head.action && head.jump == Playhead::kFlight) remove_flight(skeleton, clips, pose);
}

void sample_root_and_curves(const Clips& clips, const Playhead& head, const Pose& pose) {
    const FramePair pair = frames_at(clips, head);
    const Vec3 motion = mix(clips.root_motion[pair.before], clips.root_motion[pair.after], pair.amount);
    *pose.root_motion = head.mirrored ? mirrored_root_motion(motion) : motion;
    const size_t curves = clips.mirror_curves.size;
    for (size_t curve = 0; curve < curves; ++curve) {
        const size_t from = head.mirrored ? static_cast<size_t>(clips.mirror_curves[curve]) : curve;
        pose.curves[curve] =
            mix(clips.curves[pair.before * curves + from], clips.curves[pair.after * curves + from], pair.amount);
    }
}

void mirror_pose(const Skeleton& skeleton, const Clips& clips, const Pose& plain, const Pose& image) {
    for (int joint = 0; joint < skeleton.count(); ++joint) {
        image.rotations[joint] = mirrored_rotation(skeleton, joint, plain.rotations[skeleton.mirror_joints[joint]]);
    }
    for (int track = 0; track < clips.tracks(); ++track) {
        image.translations[track] =
            mirrored_translation(skeleton, clips.track_joints[track], plain.translations[clips.mirror_tracks[track]]);
    }
    *image.root_motion = mirrored_root_motion(*plain.root_motion);
    for (int curve = 0; curve < clips.mirror_curves.count(); ++curve)
        image.curves[curve] = plain.curves[clips.mirror_curves[curve]];
}

void fire_events(const Clips& clips, const Playhead& head, double until, uint8_t* events) {
    if (clips.events.empty() || head.clip < 0) return;
    const double first = clips.starts[head.clip];
    const double end = clips.starts[head.clip + 1];
    fire_between(clips, head.frame, std::min(until, end - 1), head.mirrored, events);
    if (until >= end && clips.loops(head.clip)) {
        fire_between(clips, first - 1, std::min(until - (end - first), end - 1), head.mirrored, events);
    }
}

}  // namespace amble
