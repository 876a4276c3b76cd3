// Another character: keeping out of it, and with no other steering, keeping the place beside it that the pose has.
#pragma once

#include "play/feet.h"
#include "play/goal.h"

namespace amble {

// The move that keeps hips, which are `apart` from the other's, at least so far from them. It begins gently.
Vec2 push_apart(Vec2 apart, float least, float size, Vec2 otherwise);

// Adds the easing toward its place to what the animation asks for.
void follow_partner(const Member& member, const Goal& goal, const Tick& tick, RootStep& step);
// With the joints in the workspace. Moves the root, and returns that move along the world's axes.
Vec2 keep_off_partner(const Member& member, const Goal& goal, const Workspace& workspace);

}  // namespace amble
