#include "play/errand.h"

#include <cfloat>

#include "play/action.h"

namespace amble {

namespace {

// Lengths and speeds are for a human, and scale with the body.
constexpr float kWalk = 1.2f;
constexpr float kLowestHips = 0.25f, kWidestBodyShift = 0.35f, kWidestLandingError = 0.25f;
// A limb that reaches down is helped by the knees.
constexpr float kCrouchShare = 0.6f, kDeepestCrouch = 0.45f, kEasyReach = 0.93f;
// What a metre of misfit in height, a radian of turning and a metre of cutting into the prop cost, in metres of
// walking.
constexpr float kCostOfHeight = 8, kCostOfTurning = 0.5f, kCostOfIntrusion = 5;
// An entry with less time than this before the contact has none to blend and warp in.
constexpr float kShortestLead = 0.5f;
constexpr float kQuickestReach = 0.25f, kSecondsPerMetre = 1, kSlowestRate = 0.35f;

// The heights above the ground, in the model's metres, at which a take's joint can make its contact.
struct Range {
    float least, most;
};

Range reach_of(const Take& take, float size) {
    const float own = take.place.y;
    if (take.planted) return {own - kWidestLandingError * size, own + kWidestLandingError * size};
    if (take.upper < 0)
        return {std::max(own - kWidestBodyShift * size, std::min(own, kLowestHips * size)),
                own + kWidestBodyShift * size};
    const float limb = kEasyReach * take.limb_length;
    return {std::min(own, std::max(take.upper_place.y - kDeepestCrouch * size - limb, 0.0f)),
            std::max(own, take.upper_place.y + limb)};
}

// Where in the root's space the joint will be. A limb that would be too short there stands nearer.
void fit_height(const Take& take, float height, float size, Errand& errand) {
    errand.aim = at_height(on_ground(take.place), height);
    if (take.upper >= 0 && !take.planted) {
        const float limb = std::max(kEasyReach * take.limb_length, length(take.place - take.upper_place));
        const float needed =
            std::max(kCrouchShare * (take.place.y - height), take.upper_place.y - height - 0.8f * limb);
        errand.crouch = height < take.place.y ? std::clamp(needed, 0.0f, kDeepestCrouch * size) : 0;
        const float rise = height - (take.upper_place.y - errand.crouch);
        const float room = std::sqrt(std::max(square(limb) - square(rise), 0.0f));
        errand.aim = at_height(
            on_ground(take.upper_place) + no_longer_than(on_ground(take.place - take.upper_place), room), height);
    }
    if (errand.mirrored) errand.aim.x = -errand.aim.x;
}

// A take that darts to its contact is slowed, where the body has much farther to go than in the clip.
float unhurried(const Model& model, const Take& take, float height) {
    const float own = static_cast<float>(take.frame - take.first) / model.clips.rate;
    const float needed = kQuickestReach + kSecondsPerMetre * std::fabs(height - take.place.y) / model.skeleton.size;
    return std::clamp(own / needed, kSlowestRate, 1.0f);
}

// With no heading given, the take is turned so that it comes from where the character is.
float natural_heading(const Member& member, const Take& take, const Errand& errand) {
    const Root& root = member.state->root;
    const Vec2 coming = unit(on_ground(errand.at - root.place), root.facing);
    const Waypoint start = take.at(take.first, errand.mirrored);
    const Vec2 own = on_ground(errand.aim) - start.position;
    return heading_of(coming) - (length(own) > 0.2f * member.body_size() ? heading_of(own) : start.heading);
}

// How far the way up to an entry reaches into the room round the prop, for a human.
float intrusion(const Member& member, const Errand& errand, const Stand& entry) {
    const float size = member.body_size();
    const Vec2 prop = on_ground(errand.at - entry.place) * (1 / (member.state->root.scale * size));
    const Vec2 back = length(entry.velocity) > kWalking * size ? -unit(entry.velocity, Vec2{}) : Vec2{};
    return std::max(kWidestBerth - length(prop - back * std::clamp(dot(prop, back), 0.0f, 2 * kLeadIn)), 0.0f);
}

// Picks the entry to walk to, and returns the cost of getting from here to the contact by it.
float choose_entry(const Member& member, const Take& take, Errand& errand) {
    const Clips& clips = member.model->clips;
    const Root& root = member.state->root;
    const float size = member.body_size();
    const int lead = static_cast<int>(kShortestLead * clips.rate);
    errand.last_entry = std::max(std::min(clips.actions[take.action].last_entry, take.frame - lead), take.first);
    float least = FLT_MAX;
    for (int frame = take.first; frame <= errand.last_entry; frame += 3) {
        const Stand stand = stand_at(member, errand, frame);
        const Vec2 way = on_ground(stand.place - root.place) * (1 / (root.scale * size));
        const float arriving = length(way) > 0.3f ? heading_of(way) : static_cast<float>(root.heading);
        // What is left of the take is walked too, but that is where a miss is hidden, so it counts for less.
        const float cost = length(way) + kCostOfTurning * std::fabs(wrap_angle(stand.heading - arriving)) +
                           take.at(frame, false).effort_left / 2 + kCostOfIntrusion * intrusion(member, errand, stand);
        if (cost < least) least = cost, errand.entry = frame;
    }
    return least;
}

amble_status check_request(const amble_action& request, amble_error* error) {
    const auto bad = [&](const char* problem) { return fail(error, AMBLE_BAD_ARGUMENT, "%s", problem); };
    if (request.mask || request.start)
        return bad("An action at a place takes the whole body, and chooses its own start.");
    const double sum = std::fabs(request.at[0]) + std::fabs(request.at[1]) + std::fabs(request.at[2]);
    if (!(sum + (request.heading ? std::fabs(*request.heading) : 0) < 1e12))
        return bad("The action's place or heading is a NaN, an infinity or a huge number.");
    return request.speed >= 0 && request.speed < 1e6f ? AMBLE_OK : bad("The speed to an action must be 0 or more.");
}

}  // namespace

Stand stand_at(const Member& member, const Errand& errand, double frame) {
    const Take& take = member.model->takes[errand.take];
    const Vec2 facing = direction_of(errand.heading);
    const Waypoint now = take.at(frame, errand.mirrored);
    const Vec2 move = take.at(frame + 1, errand.mirrored).position - now.position;
    return {errand.at + at_height(turn(now.position - on_ground(errand.aim), facing) * member.state->root.scale, 0),
            errand.heading + now.heading, turn(move, facing) * (member.model->clips.rate * errand.action.rate)};
}

amble_status plan_errand(const Member& member, const amble_action& request, Convention convention, const Ground& ground,
                         Errand& errand, amble_error* error) {
    const Model& model = *member.model;
    const float size = member.body_size(), scale = member.state->root.scale;
    Errand plan{};
    Playhead head{};
    AMBLE_TRY(check_request(request, error));
    AMBLE_TRY(prepare_action(member, request, plan.action, head, error));
    plan.stage = AMBLE_ERRAND_WALKING;
    plan.at = convention.read_place(request.at);
    plan.any_height = request.any_height != 0;
    plan.speed = request.speed > 0 ? request.speed / convention.units_per_metre() / scale : kWalk * size;
    plan.nearest = plan.entry_cost = FLT_MAX;
    Place floor{plan.at.x, member.state->root.place.y, plan.at.z};
    double numbers[4];
    ground.measure({&floor, numbers, 1}, convention);

    const float asked = static_cast<float>(plan.at.y - floor.y) / scale;
    Range all{FLT_MAX, -FLT_MAX};
    float least = FLT_MAX;
    for (plan.take = 0; plan.take < model.takes.count(); ++plan.take) {
        const Take& take = model.takes[plan.take];
        if (std::string_view(model.clips.action_names[take.action]) != request.name) continue;
        const Range range = reach_of(take, size);
        const float height = plan.any_height ? take.place.y : asked + take.above;
        all = {std::min(all.least, range.least - take.above), std::max(all.most, range.most - take.above)};
        if (height < range.least || height > range.most) continue;
        AMBLE_TRY(prepare_take(member, request, take.action, plan.action, error));
        plan.action.rate *= unhurried(model, take, height);
        // A joint that has no other side may as well be brought there by the mirror image.
        const bool either = model.skeleton.partners[take.joint] == take.joint &&
                            (model.clips.clip_flags[model.clips.clip_of(take.first)] & kPlaysMirrored);
        for (int side = request.mirrored != 0; side <= (either || request.mirrored); ++side) {
            plan.mirrored = side != 0;
            plan.crouch = 0;
            fit_height(take, height, size, plan);
            plan.heading = request.heading
                               ? static_cast<float>(std::remainder(convention.angle(*request.heading), 2.0 * kPi)) -
                                     (side ? -take.turn_after : take.turn_after)
                               : natural_heading(member, take, plan);
            const float cost =
                choose_entry(member, take, plan) + kCostOfHeight * std::fabs(height - take.place.y) / size;
            if (cost < least) least = cost, errand = plan;
        }
    }
    if (least < FLT_MAX) return AMBLE_OK;
    if (all.least == FLT_MAX) {
        return fail(
            error, AMBLE_BAD_ARGUMENT,
            "\"%s\" has no contact, so it cannot be played at a place. Give it `contact` and `joint` in the recipe.",
            request.name);
    }
    const float units = scale * convention.units_per_metre();
    return fail(
        error, AMBLE_BAD_ARGUMENT,
        "\"%s\" cannot reach that place: it is %.2f above the ground, and the action reaches from %.2f to %.2f.",
        request.name, asked * units, all.least * units, all.most * units);
}

}  // namespace amble
