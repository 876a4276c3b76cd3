// One Newton step for a tree of rigid bones that springs pull on, in time linear in the number of joints. It is
// Featherstone's articulated-body recursion, with the springs' stiffness in the place of mass.
#pragma once

#include "posing/poser.h"

namespace amble::posing {

// A bone's small move is a twist: a rotation vector, then the shift of the point at the origin.
struct Link {
    void clear() { *this = {}; }
    // Springs at the place `at`, which want it moved by `gap`: in every direction, and along one alone.
    void pull(Vec3 at, Vec3 gap, double weight);
    void push(Vec3 at, Vec3 direction, double gap, double weight);
    // A spring that wants the bone turned by the rotation vector `gap`.
    void turn(Vec3 gap, double weight);
    // A bone in tension resists turning, as a taut rope does. Without this a stretched limb would thrash.
    void tauten(Vec3 bone, Vec3 force);
    // The joint's `axis`-th angle turns the bone about the line along `direction` through `pivot`.
    void set_axis(int axis, Vec3 pivot, Vec3 direction);
    // A spring that wants that angle changed by `gap`.
    void bend(int axis, double gap, double weight);

    // The cost of a twist t is t stiffness t / 2 - load t, and likewise for the angles.
    double stiffness[6][6], load[6];
    double axes[3][6], angle_stiffness[3], angle_load[3];
    // The angles' change is `change`, less `response` times the parent's twist until the step is solved.
    double response[3][6], change[3];
    double twist[6];
};

// Fills each bending joint's `change` and the base's `twist`. It uses up the springs.
void solve_step(const amble_poser& poser, Span<Link> links);

}  // namespace amble::posing
