// Stored clips that play on request, on the whole body or as a layer.
#pragma once

#include "play/member.h"

namespace amble {

// Checks a request, and works out its bounds and its best entry. The member is left as it was.
amble_status prepare_action(const Member& member, const amble_action& request, Action& action, Playhead& head,
                            amble_error* error);

// The same for one take of an action that makes a contact.
amble_status prepare_take(const Member& member, const amble_action& request, int take_action, Action& action,
                          amble_error* error);
// Blends into an action on the whole body.
void start_action(const Member& member, const amble_settings& settings, const Action& action, const Playhead& head);
// How unlike a stored pose is to the playing one, whose features are given, whatever their goals.
float pose_cost(const Features& features, int pose, const float* playing);

enum class ActionTurn { kGoesOn, kNeedsBlend, kEnded };

// Call before each step: applies the action's hold and its end, and fires the events that the step will pass.
ActionTurn plan_action(const Clips& clips, Action& action, Playhead& head, float seconds, uint8_t* events);

}  // namespace amble
