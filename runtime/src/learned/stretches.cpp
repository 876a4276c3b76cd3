#include "learned/stretches.h"

namespace amble {

namespace {

// Frames in a row that are alike: a row of "codebook.runs".
struct Run {
    int16_t frames, pose_flags, tag_set, bearing, speed_step, loops, reversible;
};
constexpr int kRunColumns = sizeof(Run) / sizeof(int16_t);

// A copy with `more` zeroed items at its end. Returns the first of those.
template <class Item>
Item* lengthen(Span<Item>& items, size_t more, Arena& arena) {
    const Span<Item> longer = arena.array<Item>(items.size + more);
    if (arena.failed()) return nullptr;
    Item* added = std::copy(items.begin(), items.end(), longer.begin());
    items = longer;
    return added;
}

amble_status add_clips(Container& file, const Codebook& codebook, Clips& clips) {
    int32_t* end = lengthen(clips.starts, codebook.stretches().size, file.arena());
    uint8_t* flags = lengthen(clips.clip_flags, codebook.stretches().size, file.arena());
    if (file.arena().failed()) return out_of_memory(file.error());
    for (const Codebook::Stretch& stretch : codebook.stretches()) {
        *end++ = clips.frames += stretch.frames;
        *flags++ = static_cast<uint8_t>(stretch.clip_flags);
        clips.mirrored |= (stretch.clip_flags & kPlaysMirrored) != 0;
    }
    return AMBLE_OK;
}

amble_status add_frames(Container& file, const Codebook& codebook, Model& model) {
    Arena passing(file.arena().allocator());
    int count = 0;
    const Span<int16_t> table = file.read<int16_t>("codebook.runs", {&count, kRunColumns}, passing);
    const Span<Run> runs{reinterpret_cast<Run*>(table.data), table.size / kRunColumns};
    int64_t total = 0;
    for (const Run& run : runs) {
        total += run.frames;
        file.require(run.frames > 0 && run.tag_set >= 0 && run.tag_set < model.tags.mirrored_groups.count() &&
                         run.bearing >= 0 && run.bearing < kBearings && run.speed_step >= -1 &&
                         run.speed_step < kSpeedSteps,
                     "codebook.runs");
    }
    file.require(total == codebook.frames(), "codebook.runs");
    AMBLE_TRY(file.status());

    std::fill(model.clips.pose_flags.begin(), model.clips.pose_flags.end(), kDoNotUse);
    const auto frames = static_cast<size_t>(codebook.frames());
    uint8_t* flags = lengthen(model.clips.pose_flags, frames, file.arena());
    int32_t* groups = lengthen(model.tags.frame_groups, frames, file.arena());
    model.gaits.of_frames = file.arena().array<Gait>(model.clips.pose_flags.size);
    if (file.arena().failed()) return out_of_memory(file.error());
    Gait* gaits = std::fill_n(model.gaits.of_frames.data, codebook.first_frame(), Gait{0, -1, false});
    for (const Run& run : runs) {
        flags = std::fill_n(flags, run.frames, static_cast<uint8_t>(run.pose_flags));
        groups = std::fill_n(groups, run.frames, run.tag_set);
        gaits = std::fill_n(gaits, run.frames,
                            Gait{static_cast<uint8_t>(run.bearing), static_cast<int8_t>(run.speed_step), run.loops != 0,
                                 run.reversible != 0});
    }
    return AMBLE_OK;
}

amble_status add_events(Container& file, const Codebook& codebook, Clips& clips) {
    Arena passing(file.arena().allocator());
    int count = 0;
    const Span<int32_t> table = file.read<int32_t>("codebook.events", {&count, 2}, passing);
    AMBLE_TRY(file.status());
    EventMark* marks = lengthen(clips.events, table.size / 2, file.arena());
    if (file.arena().failed()) return out_of_memory(file.error());
    int previous = 0;
    for (const EventMark& mark : Span<EventMark>{reinterpret_cast<EventMark*>(table.data), table.size / 2}) {
        file.require(mark.frame >= previous && mark.frame < codebook.frames() && mark.event >= 0 &&
                         mark.event < clips.event_names.count(),
                     "codebook.events");
        AMBLE_TRY(file.status());
        previous = mark.frame;
        *marks++ = {codebook.first_frame() + mark.frame, mark.event};
    }
    return AMBLE_OK;
}

}  // namespace

amble_status add_stretches(Container& file, const Codebook& codebook, Model& model) {
    AMBLE_TRY(add_clips(file, codebook, model.clips));
    AMBLE_TRY(add_frames(file, codebook, model));
    AMBLE_TRY(add_events(file, codebook, model.clips));
    model.features.frames = model.clips.frames;
    model.features.codebook = &codebook;
    return gather_gaits(model.clips, model.tags, file, model.gaits);
}

}  // namespace amble
