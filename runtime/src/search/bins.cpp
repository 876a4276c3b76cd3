#include "search/bins.h"

namespace amble {

namespace {

constexpr int kKinds = 3;

// Calls `visit(slot, pose)` for each bin that a pose belongs in. A slot is a group and a kind.
template <class Visit>
void each_binned_pose(const Clips& clips, const Tags& tags, int spacing, Visit visit) {
    int alike = 0;
    int last_slot = -1;
    uint8_t last_flags = 0;
    for (int pose = 0; pose < clips.poses(); ++pose) {
        const uint8_t flags = clips.flags_of_pose(pose);
        const int slot = tags.group_of(pose) * kKinds;
        alike = slot == last_slot && flags == last_flags ? alike + 1 : 0;
        last_slot = slot;
        last_flags = flags;
        if (alike % spacing) continue;
        if (!(flags & kNeverJumpedTo)) visit(slot + (flags & kStill ? 1 : 0), pose);
        if ((flags & kPause) && !(flags & (kDoNotUse | kNextNatural))) visit(slot + 2, pose);
    }
}

}  // namespace

amble_status make_bins(const Clips& clips, const Tags& tags, int spacing, Arena& arena, Span<Bin>& bins,
                       amble_error* error) {
    bins = arena.array<Bin>(static_cast<size_t>(tags.groups) * kKinds);
    if (arena.failed()) return out_of_memory(error);
    size_t total = 0;
    each_binned_pose(clips, tags, spacing, [&](int slot, int) { ++bins[slot].poses.size, ++total; });
    int32_t* next = arena.array<int32_t>(total).data;
    if (arena.failed()) return out_of_memory(error);
    for (int slot = 0; slot < bins.count(); ++slot) {
        const size_t size = bins[slot].poses.size;
        bins[slot] = {slot / kKinds, static_cast<PoseKind>(1 << slot % kKinds), {next, 0}};
        next += size;
    }
    each_binned_pose(clips, tags, spacing,
                     [&](int slot, int pose) { bins[slot].poses[bins[slot].poses.size++] = pose; });
    const Bin* end = std::remove_if(bins.begin(), bins.end(), [](const Bin& bin) { return bin.poses.empty(); });
    bins.size = static_cast<size_t>(end - bins.begin());
    return AMBLE_OK;
}

}  // namespace amble
