// Stretches of real motion, each stored as a cubic B-spline through the decompressor's states.
#pragma once

#include "anim/clips.h"

namespace amble {

// A stretch is a clip with no name and no stored poses. Its frames are numbered on from those of the stored clips.
class Codebook {
public:
    struct Stretch {
        // The spline has three more keys than segments.
        int32_t frames, segments, clip_flags;
    };

    // `clips` has only its stored clips so far, and `width` is that of a state.
    amble_status load(Container& file, const Clips& clips, int width, int vector_path);

    Span<Stretch> stretches() const { return stretches_; }
    int first_frame() const { return first_frame_; }
    int frames() const { return frames_; }

    // The first `count` numbers of the state at a frame of this clip, which may have a fraction.
    void state_at(int clip, double frame, int count, float* state) const;
    void state_at(int frame, int count, float* state) const { state_at(clips_->clip_of(frame), frame, count, state); }
    void prefetch_keys(int clip, double frame) const;

private:
    struct Segment {
        const uint8_t* keys;
        // From 0 to 1.
        float along;
    };
    Segment segment_at(int clip, double frame) const;

    const Clips* clips_ = nullptr;
    Span<Stretch> stretches_;
    Span<int32_t> first_keys_;
    Span<uint8_t> keys_;
    // A key's number is worth `least + step * byte`.
    Span<float> least_, steps_;
    int first_frame_ = 0;
    int frames_ = 0;
    int vector_path_ = 0;
};

}  // namespace amble
