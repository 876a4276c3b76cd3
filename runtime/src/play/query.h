#pragma once

#include "play/steering.h"

namespace amble {

// Fills the member's query: the playing pose's features, with the wanted trajectory and the caller's goals over them.
void build_query(const Member& member, const Goal& goal, const Trajectory& wanted);
// Sets one of its features from a value that is not normalised.
void set_query(const Member& member, int dim, float value);
// Where the playing pose is going. With no trajectory channel, it is taken to go straight on.
void matched_trajectory(const Member& member, Trajectory& trajectory);

}  // namespace amble
