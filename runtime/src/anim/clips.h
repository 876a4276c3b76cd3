// The frames that a model stores, and the events and actions marked on them.
#pragma once

#include "anim/skeleton.h"
#include "base/container.h"

namespace amble {

enum PoseFlag : uint8_t { kDoNotUse = 1, kNextNatural = 2, kEnding = 4, kStill = 8, kPause = 16 };
constexpr uint8_t kNeverJumpedTo = kDoNotUse | kNextNatural | kEnding;
enum ClipFlag : uint8_t { kLoops = 1, kPlaysMirrored = 2 };

struct EventMark {
    int32_t frame, event;
};

// Frames of one clip. The hold is -1 for none.
struct ActionRange {
    int32_t first, last_entry, hold_first, hold_last, last;
};

// Frame numbers run through all the clips. A pose is a frame, or `frames` plus a frame for its mirror image.
struct Clips {
    float rate;
    int frames;
    bool mirrored;
    Names names;
    Span<int32_t> starts;
    Span<uint8_t> clip_flags;
    Span<float> frame_seconds;

    Span<uint8_t> pose_flags;
    // These two have a row for each frame, except in a learned model, which keeps them only for its actions.
    int rows;
    Span<int16_t> rotations, translations;
    // Where some rows are left out: the first row of each clip, or -1.
    Span<int32_t> first_rows;
    // Per second, in the root's space: x and z are its move, and y its turn.
    Span<Vec3> root_motion;
    Span<float> curves;

    // A track is the translation of one joint that leaves its offset.
    Span<int32_t> track_joints, mirror_tracks;
    Span<float> track_centres, track_steps;
    // -1 for a joint that has none.
    Span<int32_t> joint_tracks;

    Names curve_names, event_names, action_names;
    Span<int32_t> mirror_curves, mirror_events;
    // Curves of the clip's own ground, or -1: the first of the heights under each toe, and how fast the root climbs.
    int ground_curves, rise_curve;
    Span<EventMark> events;
    Span<ActionRange> actions;
    // Above the root. Only a model that has a jump knows it.
    float standing_hip_height;

    int poses() const { return mirrored ? 2 * frames : frames; }
    int tracks() const { return track_joints.count(); }
    int length_of(int clip) const { return starts[clip + 1] - starts[clip]; }
    // A codebook's stretches follow the named clips. They have starts, flags and events, and nothing else here.
    bool is_named(int clip) const { return clip >= 0 && clip < names.count(); }
    bool loops(int clip) const { return (clip_flags[clip] & kLoops) != 0; }
    bool has_poses(int clip) const { return first_rows.empty() || first_rows[clip] >= 0; }
    int row_of(int clip, int frame) const {
        return first_rows.empty() ? frame : first_rows[clip] + frame - starts[clip];
    }
    int clip_of(int frame) const;
    // The mirror image of a clip that does not play mirrored is a do-not-use pose.
    uint8_t flags_of_pose(int pose) const;
};

amble_status load_clips(Container& file, const Skeleton& skeleton, Clips& clips);

}  // namespace amble
