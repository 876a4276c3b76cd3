// Finds, tick by tick, the cheapest way to see the player's recent motion as each demonstration's keys in order.
// It is dynamic time warping with a free start, so it keeps one running cost a key and no history.
#pragma once

#include <bitset>

#include "gestures/scores.h"

namespace amble::gestures {

// One side, plain or mirrored, of one block of paths.
struct BlockState {
    float running[kKeys - 1][kLanes];  // the cheapest total of keys 0 to k so far
    float entry_limits[kLanes];        // the farthest from the first key that a path may begin
    float makeup[kLanes];              // makes up for unseen features; huge where too much is unseen
    float start[kLanes], end[kLanes], prospect[kLanes], stray[kLanes];  // the results
};

class PathMatcher {
public:
    void allocate(Arena& arena, const GestureSet& set, int vector_path);
    // Forgets all motion so far.
    void reset(const Profile& profile);
    void set_entry_limit(const Profile& profile, int gesture, float limit);
    void tick(const Profile& profile, const Features& features, Span<Score> scores);

private:
    void weigh_unseen(const Profile& profile, const Features& features, int side);
    Distance combine(const Profile& profile, int gesture, float (BlockState::*results)[kLanes]) const;

    Span<BlockState> states_;  // (blocks, 2)
    std::bitset<kFeatures> unseen_[2];
    void (*advance_)(const PathBlock&, const Features&, BlockState&) = nullptr;
};

}  // namespace amble::gestures
