// Foot locking: a planted toe stays where it landed, whatever blending and steering do to the body above it.
#pragma once

#include "play/tick.h"
#include "play/workspace.h"

namespace amble {

// What is asked of the root in a step: along the world's axes, in the model's metres.
struct RootStep {
    Vec2 move;
    float turn;
};

// How the root moved in a step, in its own space before it.
struct RootMove {
    Vec2 move, turned;
};

// Follows the contacts of the pose, and sets the event of each foot that comes down.
void fire_footsteps(const Member& member, float seconds, uint8_t* events);

// These take the joints from the workspace, as `place_joints` left them.
void start_feet(const Member& member, const Workspace& workspace);
void update_feet(const Member& member, RootMove root, const Tick& tick, const Workspace& workspace);
void place_feet(const Member& member, const amble_settings& settings, const Workspace& workspace);

}  // namespace amble
