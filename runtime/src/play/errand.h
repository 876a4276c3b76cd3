// An action at a place. It is planned when it is asked for (errand.cpp). The character walks up to it and enters
// (approach.cpp), and then the root is warped and the joint reaches, so that the contact lands (contact.cpp).
#pragma once

#include "play/feet.h"
#include "play/goal.h"
#include "play/ground.h"

namespace amble {

// For a human: the room that is left round a prop, and the straight way up to an entry that walks faster than this.
constexpr float kWidestBerth = 0.55f, kLeadIn = 0.6f, kWalking = 0.3f;

// Chooses a take and where it must be played, or refuses. The member is left as it was.
amble_status plan_errand(const Member& member, const amble_action& request, Convention convention, const Ground& ground,
                         Errand& errand, amble_error* error);

// Where the root is at a frame of the errand's take, if it is played with no warp.
struct Stand {
    Place place;
    float heading;
    // Along the world's axes, in the model's metres.
    Vec2 velocity;
};
Stand stand_at(const Member& member, const Errand& errand, double frame);

// Before steering. While it walks, this replaces the goal and may enter the action. After that, it times the contact.
void run_errand(const Member& member, Goal& goal, const Tick& tick);

void begin_warp(const Member& member);
void time_contact(const Member& member, float seconds);
// Replaces what the animation asks of the root, until the contact and in the hold.
void warp_root(const Member& member, const Tick& tick, RootStep& step);
// With the animated joints in the workspace: how far the body and the limb must be moved.
void update_reach(const Member& member, const Tick& tick, const Workspace& workspace);
// After the feet are placed.
void place_limb(const Member& member, const Workspace& workspace);

}  // namespace amble
