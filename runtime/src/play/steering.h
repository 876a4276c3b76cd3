// From a goal to the trajectory that the character should take.
#pragma once

#include "play/goal.h"
#include "play/tick.h"

namespace amble {

// In the root's space, at the model's trajectory times.
struct Trajectory {
    Vec2 positions[kMostTrajectoryTimes], facings[kMostTrajectoryTimes];
};

// Moves the springs on by one step.
void steer(const Member& member, const Goal& goal, const Tick& tick);
void predict_trajectory(const Member& member, const Goal& goal, const amble_settings& settings, Trajectory& trajectory);
// Keeps the past trajectory up with a root that moved and turned, in its own space.
void remember_move(const Member& member, Vec2 move, Vec2 turned, float seconds);
// Turns the springs with a root that was carried round.
void turn_steering(Steering& steering, float angle);

}  // namespace amble
