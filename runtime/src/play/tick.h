// What is the same for every member in one step.
#pragma once

#include "amble.h"
#include "play/spring.h"

namespace amble {

struct Tick {
    const amble_settings& settings;
    float seconds;
    Spring velocity, facing;

    Tick(const amble_settings& of_crowd, float dt)
        : settings(of_crowd),
          seconds(dt),
          velocity(Spring::with_halflife(dt, of_crowd.velocity_halflife)),
          facing(Spring::with_halflife(dt, of_crowd.facing_halflife)) {}

    // The share of the way that a value with this time constant covers in the step: 1 - exp(-x), near enough.
    float follows(float time_constant) const {
        const float x = seconds / time_constant;
        return 1 - 1 / (1 + x * (1 + x * (0.5f + x / 6)));
    }
};

}  // namespace amble
