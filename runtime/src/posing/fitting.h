// Fits the body to the goals, while it stays as near to the networks' guess as it can.
//
// Everything is a spring: weak ones to the guess, stiff ones to the goals, and far stiffer ones to locked goals, the
// floor and the ends of each joint's range. The stiff ones are tightened in stages, so that the body is drawn
// smoothly from the guess to the nearest pose that meets them. Goals pull with a limited force, so that one out
// of reach draws the body along without wrenching it.
#pragma once

#include "posing/linkage.h"
#include "posing/predictor.h"
#include "posing/stance.h"

namespace amble::posing {

class Fitter {
public:
    void allocate(const amble_poser& poser, Arena& arena);
    // The result is within the joints' ranges and above the floor. It lasts until the next fit.
    Stance& fit(const Guess& guess, Span<Goal> goals);

private:
    struct Stage {
        // The weights of an active goal and of the stiffest springs, where the guess of a point has 1.
        double goal, hard;
        int steps;
        // It is over when no joint turns by more radians than this.
        float tolerance;
    };
    // The positions, or the rotations, of the goals of one rank.
    struct Team {
        double weight, energy;
    };

    void start();
    void relax(const Stage& stage);
    Team team(const Stance& stance, const Stage& stage, Rank rank, bool rotations) const;
    template <class Visitor>
    void visit_springs(const Stance& stance, const Stage& stage, Visitor& visitor) const;
    double energy(const Stance& stance, const Stage& stage) const;
    void load_springs(const Stage& stage);
    bool find_crossings();
    void load_stops(const Stage& stage);
    float find_step(const Stage& stage);
    void take_step(float share);
    void finish();

    const amble_poser* poser_ = nullptr;
    const Guess* guess_ = nullptr;
    Span<Goal> goals_;
    Quat base_guess_{};
    Stance stance_, trial_;
    Span<Link> links_;
    // On each point, and for a joint on all below it as well.
    Span<Vec3> forces_;
    // How far each angle is from the end of its range that the step would cross, and each point from the floor.
    // Zero where there is no crossing.
    Span<Angles> angle_stops_;
    Span<float> floor_stops_;
    // The springs before solving uses them up.
    Span<Link> loaded_;
};

}  // namespace amble::posing
