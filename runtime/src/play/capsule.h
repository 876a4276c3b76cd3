// The game owns the position: the root stays near its capsule, rides its platforms, and stops at its walls.
#pragma once

#include "play/goal.h"
#include "play/tick.h"

namespace amble {

// Moves and turns a character as a whole, with its feet and its gait.
void carry(const Member& member, Place to, double heading);
void ride_platform(const Member& member, const amble_goals& goals, Convention convention, size_t row);

// Reads the capsule's motion over a step of `seconds`, and takes out of the goal what a wall forbids.
void watch_capsule(const Member& member, Goal& goal, const amble_settings& settings, float seconds);
// The move that the root makes when its animation asks for `move`, both along the world's axes.
// The capsule goes `share` of its remaining way to `target`.
Vec3 follow_capsule(const Member& member, Vec2 move, Place target, float share, const Tick& tick);
// A faint push that is added to the move that the game is told of, so that its capsule shows when a wall has gone.
Vec2 wall_probe(const Member& member, float seconds);

}  // namespace amble
