// From what a partner has seen to where it wants to be.
#pragma once

#include "partner/partner_model.h"

namespace amble {

// Positions are from the leader's origin, along the world's axes.
struct Prediction {
    // Their heights are above the partner's root.
    Vec3 points[kMostPoints];
    Vec2 positions[1 + kTimesAhead], facings[1 + kTimesAhead];
    // How likely each arm is to hold each of the leader's hands.
    float holds[kMostHands][kMostHands];
};

// A running mean of where the partner was predicted to be. It stays put in the world while the leader spins.
struct OwnPast {
    bool known;
    Place place;
    Vec2 facing;

    void remember(const Senses& senses, const Prediction& prediction, float seconds);
};

// `scratch` is the network's.
Prediction predict(const PartnerModel& model, const Senses& senses, const OwnPast& past, float* scratch);

// The least ground distance between the two characters' hips.
float least_distance(const PartnerModel& model);

// The prediction jitters, jumps when the network changes its mind, and may lie inside the leader. This follows it
// as a body could.
struct Guide {
    Place place;
    Vec2 velocity;
    float climb;
    // Until the leader leaves the floor of the takes, the partner keeps to that floor exactly.
    bool left_floor;

    void start(const PartnerModel& model, const Senses& senses, const Prediction& prediction);
    void follow(const PartnerModel& model, const Senses& senses, const Prediction& prediction, float seconds);

private:
    double height_wanted(const PartnerModel& model, const Senses& senses);
};

}  // namespace amble
