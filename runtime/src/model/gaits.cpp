#include "model/gaits.h"

namespace amble {

namespace {

constexpr float kGaitWindow = 0.25f;  // s: travel is judged by its mean over this long
constexpr int kWindowsAhead = 4;
constexpr int kWindowsBehind = 2;
constexpr float kSteadyChange = 0.25f;  // the share by which a steady velocity may differ between those windows

// The columns of "tags.speeds", which are the same for a body of any size.
constexpr float kSlowestColumn = 0.25f;  // m/s
constexpr float kColumnsPerLogSpeed = 16;

Gait gait_of(Vec2 velocity, float size, bool loops) {
    const float speed = length(velocity);
    if (!(speed >= kSlowestSpeedStep * size)) return {0, -1, loops};
    return {static_cast<uint8_t>((std::lround(bearing_of(velocity)) + kBearings) % kBearings),
            static_cast<int8_t>(std::lround(std::min(step_of_speed(speed, size), kSpeedSteps - 1.0f))), loops};
}

Vec2 mean_velocity(const Clips& clips, int first, int end) {
    Vec2 total{};
    for (int frame = first; frame < end; ++frame) total = total + on_ground(clips.root_motion[frame]);
    return total * (1 / static_cast<float>(end - first));
}

// Zero unless it keeps up from `first` on, until `end` or for all the windows ahead.
Vec2 steady_velocity(const Clips& clips, int first, int end, int window) {
    Vec2 means[kWindowsAhead], total{};
    const int count = std::min((end - first) / window, kWindowsAhead);
    for (int index = 0; index < count; ++index) {
        means[index] = mean_velocity(clips, first + index * window, first + (index + 1) * window);
        total = total + means[index];
    }
    // The last moment of a start or a stop would pass as steady for want of a future.
    if (count < 2) return {};
    const Vec2 mean = total * (1 / static_cast<float>(count));
    for (int index = 1; index < count; ++index) {
        for (int earlier = 0; earlier < index; ++earlier) {
            if (length(means[index] - means[earlier]) > kSteadyChange * length(mean)) return {};
        }
    }
    return mean;
}

// Of frames that play one after another. A whole loop is one gait, however its speed varies within a stride.
void judge_stretch(const Clips& clips, int first, int end, bool loops, float size, Span<Gait> of_frames) {
    const int window = loops ? end - first : std::max(static_cast<int>(kGaitWindow * clips.rate), 1);
    for (int from = first; from + window <= end; from += window) {
        const Vec2 velocity = loops ? mean_velocity(clips, first, end) : steady_velocity(clips, from, end, window);
        Gait gait = gait_of(velocity, size, loops);
        const int before = from - kWindowsBehind * window;
        gait.reversible = gait.speed_step >= 0 && (loops || (before >= first && of_frames[before].speed_step >= 0));
        std::fill_n(&of_frames[from], window, gait);
    }
}

void judge_clip(const Clips& clips, int clip, float size, Span<Gait> of_frames) {
    const int end = clips.starts[clip + 1];
    for (int first = clips.starts[clip], stop = first; first < end; first = ++stop) {
        while (stop < end && !(clips.pose_flags[stop] & kDoNotUse)) ++stop;
        const bool whole_loop = clips.loops(clip) && stop - first == clips.length_of(clip);
        judge_stretch(clips, first, stop, whole_loop, size, of_frames);
    }
}

void add_pose(const Tags& tags, int pose, const Gaits& gaits) {
    const Gait gait = gaits.of_pose(pose);
    if (gait.speed_step < 0) return;
    GaitSet& set = gaits.of_groups[tags.group_of(pose)];
    const uint64_t bit = uint64_t{1} << gait.speed_step;
    set.by_bearing[gait.bearing] |= bit;
    set.of_loops |= gait.loops ? bit : 0;
}

// The first learned models have speeds with no directions, which are taken as forward.
void read_speed_columns(const Tags& tags, float size, Container& file, const Gaits& gaits) {
    const Span<uint8_t> columns = file.read<uint8_t>("tags.speeds", {tags.mirrored_groups.count(), kSpeedSteps});
    for (int at = 0; at < columns.count(); ++at) {
        const float speed = kSlowestColumn * std::exp(static_cast<float>(at % kSpeedSteps) / kColumnsPerLogSpeed);
        const Gait gait = gait_of({0, speed}, size, false);
        if (columns[at] && gait.speed_step >= 0)
            gaits.of_groups[at / kSpeedSteps].by_bearing[0] |= uint64_t{1} << gait.speed_step;
    }
}

}  // namespace

void GaitSet::add(const GaitSet& other) {
    for (int bearing = 0; bearing < kBearings; ++bearing) by_bearing[bearing] |= other.by_bearing[bearing];
    of_loops |= other.of_loops;
}

Gait Gaits::of_pose(int pose) const {
    if (pose < of_frames.count()) return of_frames[pose];
    const Gait plain = of_frames[pose - of_frames.count()];
    return {static_cast<uint8_t>((kBearings - plain.bearing) % kBearings), plain.speed_step, plain.loops,
            plain.reversible};
}

GaitSet Gaits::among(const uint8_t* allowed) const {
    GaitSet found{};
    for (int group = 0; group < of_groups.count(); ++group) {
        if (allowed[group]) found.add(of_groups[group]);
    }
    return found;
}

amble_status gather_gaits(const Clips& clips, const Tags& tags, Container& file, Gaits& gaits) {
    gaits.of_groups = file.arena().array<GaitSet>(static_cast<size_t>(tags.groups));
    if (file.arena().failed()) return out_of_memory(file.error());
    for (int clip = 0; clip < clips.clip_flags.count(); ++clip) {
        for (int frame = clips.starts[clip]; frame < clips.starts[clip + 1]; ++frame) {
            if (clips.pose_flags[frame] & (kNeverJumpedTo | kStill)) continue;
            add_pose(tags, frame, gaits);
            if (clips.clip_flags[clip] & kPlaysMirrored) add_pose(tags, clips.frames + frame, gaits);
        }
    }
    return AMBLE_OK;
}

amble_status find_gaits(const Clips& clips, const Tags& tags, float size, Container& file, Gaits& gaits) {
    gaits.of_frames = file.arena().array<Gait>(static_cast<size_t>(clips.frames));
    if (file.arena().failed()) return out_of_memory(file.error());
    std::fill(gaits.of_frames.begin(), gaits.of_frames.end(), Gait{0, -1, false});
    for (int clip = 0; clip < clips.names.count(); ++clip) judge_clip(clips, clip, size, gaits.of_frames);
    return gather_gaits(clips, tags, file, gaits);
}

amble_status load_gaits(const Tags& tags, float size, Container& file, Gaits& gaits) {
    gaits.of_groups = file.arena().array<GaitSet>(static_cast<size_t>(tags.groups));
    if (file.arena().failed()) return out_of_memory(file.error());
    if (file.has("tags.gaits")) {
        const Span<uint8_t> bits = file.read<uint8_t>("tags.gaits", {tags.groups, kBearings + 1, kSpeedSteps / 8});
        std::copy(bits.begin(), bits.end(), reinterpret_cast<uint8_t*>(gaits.of_groups.data));
    } else {
        read_speed_columns(tags, size, file, gaits);
    }
    return file.status();
}

}  // namespace amble
