// The query's heights: under the feet, and along the way ahead.
#pragma once

#include "play/ground.h"
#include "play/steering.h"

namespace amble {

// How many probes are laid for one member.
int terrain_probes(const Model& model);
void lay_terrain_probes(const Member& member, const Trajectory& wanted, Probes& probes);
// Takes those probes, once they are measured, and returns the next member's.
const Place* fill_terrain_channel(const Member& member, const Place* probes);

}  // namespace amble
