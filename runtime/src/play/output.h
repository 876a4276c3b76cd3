#pragma once

#include "play/workspace.h"

namespace amble {

// What a step did to a member, beyond its state.
struct StepResult {
    Root root_before;
    // What the animation asked for: along the world's axes, in the model's metres.
    Vec2 move;
    float turn;
    const uint8_t* events;
};

// Notes where the workspace's joints are, and how fast they got there since the member was last shown.
void measure_velocities(const Member& member, const Root& root_before, float seconds, const Workspace& workspace);
void write_selection(const Member& member, const StepResult& result, Convention convention, const amble_poses& poses,
                     size_t row);
void write_joints(const Member& member, const Workspace& workspace, Convention convention, const amble_poses& poses,
                  size_t row);

}  // namespace amble
