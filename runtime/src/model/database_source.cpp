#include "model/database_source.h"

#include "anim/sampling.h"

namespace amble {

namespace {

// A hit this near to the playing pose is that pose, and jumping to it would only stutter.
constexpr float kNearSeconds = 0.2f;
// Still frames are played back and forth if they last this long, and frozen if they don't.
constexpr float kShortestSway = 0.8f;

}  // namespace

uint8_t DatabaseSource::kinds_in(int group) const {
    const auto earlier = [](const Bin& bin, int wanted) { return bin.group < wanted; };
    uint8_t kinds = 0;
    const Bin* bin = std::lower_bound(model_.bins.begin(), model_.bins.end(), group, earlier);
    for (; bin != model_.bins.end() && bin->group == group; ++bin) kinds |= bin->kind;
    return kinds;
}

void DatabaseSource::start_at_random(const Cursor& cursor, const TagChoice& tags, uint64_t seed, void*) const {
    const Search search{nullptr, tags.allowed, kSearchablePoses};
    uint64_t total = 0;
    for (const Bin& bin : model_.bins) total += search.covers(bin) ? bin.poses.size : 0;
    uint64_t chosen = scramble(seed) % std::max<uint64_t>(total, 1);
    for (const Bin& bin : model_.bins) {
        if (!search.covers(bin)) continue;
        if (chosen < bin.poses.size) return move_to_pose(model_.clips, bin.poses[chosen], *cursor.head);
        chosen -= bin.poses.size;
    }
}

bool DatabaseSource::may_go_on(const MatchJob& job, int pose) const {
    const uint8_t flags = model_.clips.pose_flags[pose % model_.clips.frames];
    const int kinds = (flags & kStill ? kStillPoses : kMovingPoses) | (flags & kPause ? kPausePoses : 0);
    return job.tags.allowed[model_.tags.group_of(pose)] && (kinds & job.kinds) && !(flags & kDoNotUse);
}

bool DatabaseSource::is_near(const Playhead& head, int pose) const {
    const Clips& clips = model_.clips;
    const int frame = pose % clips.frames;
    if ((pose >= clips.frames) != head.mirrored || frame < clips.starts[head.clip] ||
        frame >= clips.starts[head.clip + 1])
        return false;
    const double apart = std::fabs(frame - head.frame);
    const double round = clips.length_of(head.clip) - apart;
    return (clips.loops(head.clip) ? std::min(apart, round) : apart) <= kNearSeconds * clips.rate;
}

void DatabaseSource::match_one(MatchJob& job) const {
    const Features& features = model_.features;
    Playhead& head = *job.cursor.head;
    float query[kMostFeatures];
    for (int dim = 0; dim < features.dims; ++dim) query[dim] = job.query[dim] * features.weights[dim];
    Search search{query, job.tags.allowed, job.kinds, job.history, job.gaits, &model_.gaits};

    const int playing = pose_at(model_.clips, head);
    const bool goes_on = !job.must_jump && playing >= 0 && may_go_on(job, playing);
    const float continuing_cost = goes_on ? features.cost(playing, query) : 0;
    if (goes_on) search.cost = continuing_cost * (1 - job.bias);
    find_best(search);
    if (search.pose < 0 && !goes_on) {
        search.skipped = {};
        search.wanted_gaits = nullptr;
        find_best(search);
    }

    job.jumped = search.pose >= 0 && !(goes_on && is_near(head, search.pose));
    job.outcome = {job.jumped ? search.pose : playing,
                   goes_on ? playing : -1,
                   job.jumped ? search.cost : continuing_cost,
                   continuing_cost,
                   search.poses_in_bins,
                   search.boxes_tested,
                   search.poses_tested};
    if (!job.jumped) return;
    move_to_pose(model_.clips, search.pose, head);
    prefetch_pose(model_.skeleton, model_.clips, head);
}

void DatabaseSource::match(Span<MatchJob> jobs, void*) const {
    for (MatchJob& job : jobs) match_one(job);
}

// Whether every frame that is sampled on the way to `until` exists and may be played.
bool DatabaseSource::plays_on(const Playhead& head, double until) const {
    const Clips& clips = model_.clips;
    const int first = clips.starts[head.clip];
    const int length = clips.length_of(head.clip);
    const auto low = static_cast<int>(std::floor(std::min(head.frame, until)));
    const auto high = static_cast<int>(std::ceil(std::max(head.frame, until)));
    if (!clips.loops(head.clip) && (low < first || high >= first + length)) return false;
    for (int frame = low; frame <= high; ++frame) {
        const bool inside = frame >= first && frame < first + length;
        const uint8_t flags = clips.pose_flags[inside ? frame : first + ((frame - first) % length + length) % length];
        if ((flags & kDoNotUse) || (head.standing && !(flags & kStill))) return false;
    }
    return true;
}

Outlook DatabaseSource::look_ahead(const Cursor& cursor, float seconds) const {
    Playhead& head = *cursor.head;
    if (head.clip < 0) return Outlook::kMustJump;
    if (head.rate == 0 || plays_on(head, frame_after(model_.clips, head, seconds))) return Outlook::kGoesOn;
    if (!head.standing) return Outlook::kMustJump;
    head.rate = -head.rate;
    if (!plays_on(head, frame_after(model_.clips, head, kShortestSway))) head.rate = 0;
    return Outlook::kTurned;
}

void DatabaseSource::advance(Span<AdvanceJob> jobs, void*) const {
    for (const AdvanceJob& job : jobs) {
        Playhead& head = *job.cursor.head;
        // A jump can land just before frames that may not play. It waits there for the next search.
        if (plays_on(head, frame_after(model_.clips, head, job.seconds))) advance_clip(model_.clips, head, job.seconds);
        prefetch_pose(model_.skeleton, model_.clips, head);
    }
}

void DatabaseSource::sample(Span<SampleJob> jobs, void*) const {
    for (const SampleJob& job : jobs) sample_clip(model_.skeleton, model_.clips, *job.cursor.head, job.pose);
}

void DatabaseSource::features(const Cursor& cursor, float* features) const {
    model_.features.normalised_of(pose_at(model_.clips, *cursor.head), features);
}

}  // namespace amble
