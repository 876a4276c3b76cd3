#include "posing/stance.h"

namespace amble::posing {

void Stance::allocate(const amble_poser& poser, Arena& arena) {
    angles = arena.array<Angles>(poser.joints.size);
    turns = arena.array<Vec3>(poser.joints.size);
    rotations = arena.array<Quat>(poser.joints.size);
    points = arena.array<Vec3>(poser.points.size);
}

void Stance::update(const amble_poser& poser) {
    for (int index = poser.base + 1; index < poser.joints.count(); ++index) {
        const Joint& joint = poser.joints[index];
        if (!joint.bends) continue;
        const Angles& own = angles[index];
        turns[index] = joint.axes[0] * own[0] + joint.axes[1] * own[1] + joint.axes[2] * own[2];
        points[index] = points[joint.parent] + rotate(rotations[joint.parent], joint.offset);
        rotations[index] = rotations[joint.parent] * joint.centre * from_rotation_vector(turns[index]);
    }
    for (int index = poser.joints.count(); index < poser.points.count(); ++index) {
        const Point& point = poser.points[index];
        points[index] = points[point.joint] + rotate(rotations[point.joint], point.offset);
    }
}

void Stance::place_followers(const amble_poser& poser) {
    const Quat turned = rotations[poser.base] * inverse(poser.joints[poser.base].centre);
    const Quat heading = normalised({0, turned.y, 0, turned.w});
    const Vec3 ground = at_height(on_ground(points[poser.base]), 0);
    for (int index = 0; index < poser.joints.count(); ++index) {
        if (poser.poses(index)) continue;
        const Joint& joint = poser.joints[index];
        const Quat above = index == 0 ? heading : rotations[joint.parent];
        points[index] = (index == 0 ? ground : points[joint.parent]) + rotate(above, joint.offset);
        rotations[index] = above * joint.centre;
    }
}

}  // namespace amble::posing
