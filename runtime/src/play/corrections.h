// What the clips lack is made up, within limits: a turn added to the root, and a change of rate and stride.
#pragma once

#include "play/steering.h"

namespace amble {

// Before a search. Where no clip travels at the wanted speed, it picks the gait that can best be scaled to it.
void choose_gear(const Member& member, const Trajectory& wanted, const amble_settings& settings);
// After a search. Finds the turn and the change of speed that best lay the matched trajectory on the wanted one.
void plan_corrections(const Member& member, const Trajectory& wanted, bool jumped);
// Each step. Eases toward those, and sets the rate of play.
void update_corrections(const Member& member, const Tick& tick);

}  // namespace amble
