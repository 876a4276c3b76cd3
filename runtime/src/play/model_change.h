#pragma once

#include "play/member.h"

namespace amble {

// Carries a member into a blank one of another model with the same joints. Its next step searches, and blends.
void change_model(const Member& from, const Member& to, const amble_settings& settings);

}  // namespace amble
