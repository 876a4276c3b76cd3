#include "learned/codebook.h"

#include "simd/lanes.h"
#include "simd/on_path.h"

namespace amble {

namespace {

constexpr int kKeysInSegment = 4;
// So that a small file cannot ask for a large memory.
constexpr int kMostFramesInSegment = 256;
constexpr int kMostFrames = 1 << 28;
constexpr float kLargestNumber = 1e6f;

}  // namespace

amble_status Codebook::load(Container& file, const Clips& clips, int width, int vector_path) {
    vector_path_ = vector_path;
    clips_ = &clips;
    first_frame_ = clips.frames;
    int count = 0;
    int keys = 0;
    const Span<int32_t> table = file.read_indices("codebook.stretches", {&count, 3}, kMostFrames);
    stretches_ = {reinterpret_cast<Stretch*>(table.data), table.size / 3};
    keys_ = file.read<uint8_t>("codebook.keys", {&keys, width});
    least_ = file.read<float>("codebook.least", {width});
    steps_ = file.read<float>("codebook.steps", {width});
    for (const float least : least_) file.require(std::fabs(least) < kLargestNumber, "codebook.least");
    for (const float step : steps_) file.require(std::fabs(step) < kLargestNumber, "codebook.steps");
    AMBLE_TRY(file.status());

    first_keys_ = file.arena().array<int32_t>(stretches_.size);
    if (file.arena().failed()) return out_of_memory(file.error());
    int next_key = 0;
    for (int index = 0; index < count && file.status() == AMBLE_OK; ++index) {
        const Stretch& stretch = stretches_[index];
        first_keys_[index] = next_key;
        next_key += stretch.segments + kKeysInSegment - 1;
        frames_ += stretch.frames;
        file.require(stretch.frames > 0 && stretch.frames / kMostFramesInSegment < stretch.segments &&
                         next_key <= keys && frames_ < kMostFrames - first_frame_,
                     "codebook.stretches");
    }
    return file.status();
}

// A loop's spline runs on from its last frame to its first.
Codebook::Segment Codebook::segment_at(int clip, double frame) const {
    const int index = clip - clips_->names.count();
    const Stretch& stretch = stretches_[index];
    const int span = stretch.clip_flags & kLoops ? stretch.frames : std::max(stretch.frames - 1, 1);
    const double place = (frame - clips_->starts[clip]) * stretch.segments / span;
    const int segment = std::min(static_cast<int>(place), stretch.segments - 1);
    return {&keys_[static_cast<size_t>(first_keys_[index] + segment) * steps_.size],
            static_cast<float>(place - segment)};
}

void Codebook::state_at(int clip, double frame, int count, float* __restrict state) const {
    const Segment segment = segment_at(clip, frame);
    const float t = segment.along;
    const float s = 1 - t;
    const float shares[kKeysInSegment] = {s * s * s / 6, 2.0f / 3 - t * t * (1 - t / 2), 2.0f / 3 - s * s * (1 - s / 2),
                                          t * t * t / 6};
    const uint8_t* keys = segment.keys;
    const float *least = least_.data, *steps = steps_.data;
    const int width = steps_.count();
    on_path(vector_path_, [&] {
        for_each_in_runs(count, [&](int at) {
            const auto part = [&](int key) { return shares[key] * static_cast<float>(keys[key * width + at]); };
            state[at] = least[at] + steps[at] * (part(0) + part(1) + part(2) + part(3));
        });
    });
}

void Codebook::prefetch_keys(int clip, double frame) const {
    const uint8_t* keys = segment_at(clip, frame).keys;
    prefetch_range(keys, keys + kKeysInSegment * steps_.size);
}

}  // namespace amble
