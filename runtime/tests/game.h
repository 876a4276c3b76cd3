#pragma once

#include "handles.h"

namespace check {

constexpr double kDt = 1.0 / 60;

// A crowd with arrays for its goals and results.
struct Game {
    CrowdHandle crowd;
    std::vector<float> velocities;
    std::vector<double> roots, positions;
    amble_goals goals = sized<amble_goals>();
    amble_poses poses = sized<amble_poses>();
    int members;

    Game(const ModelHandle& model, int count, int workers = 1, const amble_allocator* allocator = nullptr)
        : crowd(make_crowd(model, count, workers, allocator)),
          velocities(2 * count),
          roots(3 * count),
          positions(3 * count * describe(model).joints),
          members(count) {
        goals.velocity = velocities.data();
        poses.root_position = roots.data();
        poses.world_positions = positions.data();
    }

    amble_status step(double dt = kDt) {
        return amble_crowd_step(crowd.get(), 0, 0, members, dt, &goals, &poses, nullptr);
    }
};

inline amble_action action_named(const char* name) {
    auto action = sized<amble_action>();
    action.name = name;
    return action;
}

}  // namespace check
