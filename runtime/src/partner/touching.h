// What is done to the matched pose because of the leader's body: keeping out of it, and reaching for it.
#pragma once

#include "partner/prediction.h"
#include "play/workspace.h"

namespace amble {

// Moves the root just enough that the hips in the workspace keep the least distance.
void keep_clear(const PartnerModel& model, const Senses& senses, const Workspace& workspace, Root& root);

// Zeroed, it leaves the arm as it was matched.
class Arm {
public:
    struct Scene {
        const PartnerModel& model;
        const Senses& senses;
        const Prediction& prediction;
        const Root& root;
        const Workspace& workspace;
    };

    // Bends arm number `arm` of the workspace toward a hand that it is predicted to hold, or else its predicted place.
    void reach(const Scene& scene, int arm, float seconds);

private:
    struct Smoothed {
        Vec3 value, rate;
        Vec3 follow(Vec3 goal, float halflife, float seconds);
    };

    // The share of the wrist's place that holding decides, and how far holding moves it.
    float hold(const Scene& scene, int arm, float seconds, Vec3& shift);
    Vec3 lean(const Scene& scene, int arm, float seconds);

    float grips_[kMostHands], grip_rates_[kMostHands];
    Smoothed shift_, lean_;
};

}  // namespace amble
