// The poses that a search may return, laid out so that those with the same tags are together.
#pragma once

#include <cfloat>

#include "model/gaits.h"

namespace amble {

// What a pose is good for. Moving and still poses are together all the searchable ones; pauses are listed again.
enum PoseKind : uint8_t { kMovingPoses = 1, kStillPoses = 2, kPausePoses = 4 };
constexpr uint8_t kSearchablePoses = kMovingPoses | kStillPoses;

struct Bin {
    int group;
    PoseKind kind;
    // In their stored order.
    Span<int32_t> poses;
};

// Poses in [first, end).
struct PoseRange {
    int32_t first, end;
};

struct Search {
    const float* query;
    // One byte for each group of tags.
    const uint8_t* allowed;
    uint8_t kinds;
    Span<const PoseRange> skipped = {};
    // Where these are given, poses of any other gait are skipped too.
    const GaitRange* wanted_gaits = nullptr;
    const Gaits* gaits = nullptr;
    // Where these are given, the query is mirrored, and the poses that are searched stand for their mirror images.
    const Clips* image_clips = nullptr;
    const Tags* image_tags = nullptr;

    // The best so far. Only a pose that costs less replaces it, so a known cost is a first bound.
    int pose = -1;
    float cost = FLT_MAX;

    // How much work it took.
    int poses_in_bins = 0;
    int boxes_tested = 0;
    int poses_tested = 0;

    bool covers(const Bin& bin) const {
        return allowed[image_tags ? image_tags->mirrored_groups[bin.group] : bin.group] && (kinds & bin.kind);
    }
    bool skips(int candidate) const {
        if (image_clips) {
            candidate += image_clips->frames;
            if (image_clips->flags_of_pose(candidate) & kDoNotUse) return true;
        }
        if (wanted_gaits && !wanted_gaits->holds(gaits->of_pose(candidate))) return true;
        return std::any_of(skipped.begin(), skipped.end(),
                           [=](PoseRange range) { return candidate >= range.first && candidate < range.end; });
    }
};

// Of poses in a row that belong in one bin, it takes the first and then one in every `spacing`.
amble_status make_bins(const Clips& clips, const Tags& tags, int spacing, Arena& arena, Span<Bin>& bins,
                       amble_error* error);

}  // namespace amble
