// Rough ground. Each foot's animation is carried on a level of its own, which is the ground's while it is planted and
// clears what lies ahead while it swings. The hips ride midway between them, or as high as every leg reaches.
#pragma once

#include "play/ground.h"
#include "play/steering.h"
#include "play/workspace.h"

namespace amble {

// The most that the feet, or the terrain channel, lay for one member.
int probes_per_member(const Model& model);

// After `update_feet`, with the joints still in the workspace. Without poses, only the root follows the ground.
void lay_foot_probes(const Member& member, const amble_settings& settings, const Workspace& workspace, Probes& probes);
// Takes those probes, once they are measured, and returns the next member's.
const Place* follow_ground(const Member& member, const Place* probes, const Tick& tick);

// The next step puts it straight on the ground, if there is any.
void forget_ground(const Member& member);

// How far above its place in the animation the ground puts a leg's toe.
float toe_rise(const Member& member, int leg);
// The mean distance by which the legs' IK makes up for the ground.
float ground_correction(const Member& member);

}  // namespace amble
