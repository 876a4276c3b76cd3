// Matching alone never comes to rest: each idle has a little drift, and a better one is always a jump away. So a
// character that has stopped plays one still pose with its root frozen, and searches no more.
#pragma once

#include "play/member.h"

namespace amble {

// For a human, in m/s.
constexpr float kAtRest = 0.25f;

// How far it has yet to turn to a facing that the game gave.
float facing_error(const MemberState& state);
// Asked to stand, and facing well enough to.
bool is_stopping(const MemberState& state);
// Call once a step.
bool should_stand(const Member& member, float seconds);
// Keeps the hips of a standing pose near to where they began. The locked feet take up the difference.
void steady_hips(const Member& member, const Pose& pose, float seconds);

}  // namespace amble
