// From a pose to its joints' transforms, and back for a foot that must be somewhere else.
#pragma once

#include "play/workspace.h"

namespace amble {

// Fills the workspace's local and root-space transforms.
void place_joints(const Model& model, const Pose& pose, const Workspace& workspace);
void move_hips(const Skeleton& skeleton, Vec3 shift, const Workspace& workspace);
// Two-bone IK: moves a leg's toe by `shift`, as far as the leg reaches without snapping straight, and keeps the
// foot's rotation but for `tilt` about the toe and for lifting its heel. It updates the workspace.
void move_toe(const Skeleton& skeleton, const Leg& leg, Vec3 shift, const Workspace& workspace,
              Quat tilt = kNoRotation);

}  // namespace amble
