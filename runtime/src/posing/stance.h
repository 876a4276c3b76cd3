// A pose of a poser's body, and the world transforms that follow from it.
#pragma once

#include "posing/poser.h"

namespace amble::posing {

struct Stance {
    void allocate(const amble_poser& poser, Arena& arena);
    // Forward kinematics, from `angles` and the base's entries of `rotations` and `points`.
    void update(const amble_poser& poser);
    // Puts the joints above and beside the base on the ground below it, facing as it does.
    void place_followers(const amble_poser& poser);

    Span<Angles> angles;
    // Each joint's angles as a rotation vector.
    Span<Vec3> turns;
    Span<Quat> rotations;
    Span<Vec3> points;
};

}  // namespace amble::posing
