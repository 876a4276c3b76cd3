// When a character searches, and for what.
#pragma once

#include "play/steering.h"
#include "play/transition.h"

namespace amble {

// Sets a member's tags, or refuses them and leaves it as it was.
amble_status set_tags(const Member& member, const char* text, amble_error* error);
// A member that follows a partner, and has no tags, keeps to the paired clips for as long as it does.
void imply_tags(const Member& member, bool follows);

struct PlannedSearch {
    Trajectory wanted;
    bool standing, follows;
    Transition transition;
};

// True, with the job filled in, if the member searches in this step.
bool plan_search(const Member& member, const Goal& goal, const Tick& tick, PlannedSearch& plan, MatchJob& job);
void finish_search(const Member& member, const Tick& tick, const PlannedSearch& plan, const MatchJob& job);

}  // namespace amble
