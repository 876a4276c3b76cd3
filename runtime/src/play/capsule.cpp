#include "play/capsule.h"

#include "play/steering.h"

namespace amble {

namespace {

// Speeds are for a human, and scale with the body.
constexpr float kTeleportSpeed = 100;
constexpr float kPushing = 0.1f, kMoving = 0.05f, kProbeSpeed = 0.02f;
// The pull toward the capsule, and its most as a share of the character's own speed: feet hide it only in a stride.
constexpr float kPullTime = 0.3f, kPullShare = 0.2f;
constexpr float kHeedTime = 0.1f;
// The root trails a sudden rise or fall of the capsule, less so on the ground, where that would bury the feet.
constexpr float kStiffnessInAir = 14, kStiffnessOnGround = 22;

// A wall lets the capsule move along it or not at all, however hard both the player and the animation push.
void find_wall(Capsule& capsule, Vec2 goal_velocity, bool steady, float size) {
    const Vec2 moved = on_ground(capsule.velocity);
    const auto gives_way = [&](Vec2 into) { return dot(moved, into) > kProbeSpeed / 2 * size; };
    // A wall that was met head on has shown nothing of its direction, so a new push must try it again.
    const bool turned_away =
        dot(unit(goal_velocity, Vec2{}), capsule.wall) < (capsule.wall_met_head_on ? 0.97f : 0.05f);
    if (turned_away || gives_way(capsule.wall)) capsule.wall = {};

    // In the step of the impact, the capsule's move is only partly along the wall.
    if (!steady) return;
    const bool slides = length(moved) > kMoving * size;
    const Vec2 along = slides ? unit(moved, Vec2{}) : Vec2{};
    const Vec2 across = goal_velocity - along * dot(goal_velocity, along), into = unit(across, Vec2{});
    const bool pushed = length(across) > kPushing * size && dot(capsule.move_asked_per_second, into) > kMoving * size;
    if (!pushed || gives_way(into) || dot(goal_velocity, along) < -length(across) / 2) return;
    capsule.wall = into;
    capsule.wall_met_head_on = !slides;
}

}  // namespace

void carry(const Member& member, Place to, double heading) {
    MemberState& state = *member.state;
    const auto angle = static_cast<float>(std::remainder(heading - state.root.heading, 2.0 * kPi));
    const Vec2 by = direction_of(angle);
    Capsule& capsule = state.capsule;
    capsule.place = to + turn(capsule.place - state.root.place, by);
    capsule.velocity = turn(capsule.velocity, by);
    capsule.move_asked_per_second = turn(capsule.move_asked_per_second, by);
    capsule.wall = turn(capsule.wall, by);
    turn_steering(state.steering, angle);
    state.matching.searched_velocity = turn(state.matching.searched_velocity, by);
    state.matching.searched_heading = wrap_angle(state.matching.searched_heading + angle);
    state.elevation.root += to.y - state.root.place.y;
    state.root.place = to;
    state.root.face(heading);
}

void ride_platform(const Member& member, const amble_goals& goals, Convention convention, size_t row) {
    if (!goals.platform_move && !goals.platform_turn) return;
    const Root& root = member.state->root;
    const double angle = goals.platform_turn ? convention.angle(goals.platform_turn[row]) : 0;
    const Place pivot = goals.platform_pivot ? convention.read_place(goals.platform_pivot + 3 * row) : root.place;
    const double x = root.place.x - pivot.x, z = root.place.z - pivot.z, cosine = std::cos(angle),
                 sine = std::sin(angle);
    const Place turned{pivot.x + x * cosine + z * sine, root.place.y, pivot.z + z * cosine - x * sine};
    carry(member, goals.platform_move ? turned + convention.read_vector(goals.platform_move + 3 * row) : turned,
          root.heading + angle);
}

void watch_capsule(const Member& member, Goal& goal, const amble_settings& settings, float seconds) {
    MemberState& state = *member.state;
    Capsule& capsule = state.capsule;
    const float size = member.body_size(), scale = state.root.scale;
    if (!goal.capsule_given) {
        capsule = {};
        capsule.airborne = goal.airborne;
        return;
    }
    capsule.airborne = goal.airborne;
    const Vec3 velocity = (goal.capsule - capsule.place) * (per_second(seconds) / scale);
    if (!capsule.known || length(velocity) > kTeleportSpeed * size) {
        const Vec3 near = no_longer_than(state.root.place - goal.capsule, settings.capsule_distance * scale / 2);
        state.root.place = goal.capsule + near;
        capsule = {true, goal.airborne, false, goal.capsule, {}, {}, {}, near.y / scale, 0};
        state.elevation.known = false;
        return;
    }
    capsule.height_velocity -= velocity.y - capsule.velocity.y;
    const bool steady =
        length(on_ground(velocity - capsule.velocity)) < kPushing * size + length(on_ground(velocity)) / 10;
    capsule.velocity = velocity;

    const Vec2 behind = on_ground(capsule.place - state.root.place) * (1 / scale), moved = on_ground(velocity);
    const bool dragged = length(behind) > 0.6f * settings.capsule_distance && dot(behind, moved) > 0;
    if (!goal.velocity_given || (dragged && length(goal.velocity) < kMoving * size)) {
        goal.velocity = moved;
        capsule.wall = {};
        return;
    }
    find_wall(capsule, goal.velocity, steady, size);
    const float into_wall = std::max(dot(goal.velocity, capsule.wall), 0.0f);
    goal.velocity = goal.velocity - capsule.wall * into_wall;
    if (into_wall == 0) return;
    Steering& steering = state.steering;
    steering.velocity = steering.velocity - capsule.wall * std::max(dot(steering.velocity, capsule.wall), 0.0f);
    steering.acceleration = steering.acceleration - capsule.wall * dot(steering.acceleration, capsule.wall);
}

Vec3 follow_capsule(const Member& member, Vec2 move, Place target, float share, const Tick& tick) {
    MemberState& state = *member.state;
    Capsule& capsule = state.capsule;
    const float to_model = 1 / state.root.scale, limit = tick.settings.capsule_distance;
    const Vec3 capsule_move = (target - capsule.place) * (share * to_model);
    const Vec3 before = (state.root.place - capsule.place) * to_model;
    capsule.place = share < 1 ? capsule.place + capsule_move * state.root.scale : target;
    // A capsule that only does what the animation asked has nothing to tell the steering.
    const float own_will =
        saturate(length(on_ground(capsule.velocity) - capsule.move_asked_per_second) / (kPushing * member.body_size()));
    state.steering.velocity =
        mix(state.steering.velocity, on_ground(capsule.velocity), own_will * tick.follows(kHeedTime));
    capsule.move_asked_per_second = move * per_second(tick.seconds);

    // Moving away from the capsule gets harder toward the limit, so that the clamp is seldom a jolt.
    Vec2 offset = on_ground(before), parting = move - on_ground(capsule_move);
    const Vec2 outward = unit(offset, Vec2{});
    const float strain = limit > 0 ? saturate(square(length(offset) / limit)) : 1;
    offset = offset + parting - outward * (std::max(dot(parting, outward), 0.0f) * strain);
    offset = offset - no_longer_than(offset * tick.follows(kPullTime), kPullShare * length(move));

    Spring::over(tick.seconds, capsule.airborne ? kStiffnessInAir : kStiffnessOnGround)
        .pull(capsule.height_offset, capsule.height_velocity, 0.0f);
    const Vec3 after = no_longer_than(at_height(offset, capsule.height_offset), limit);
    capsule.height_offset = after.y;
    return capsule_move + after - before;
}

Vec2 wall_probe(const Member& member, float seconds) {
    return member.state->capsule.wall * (kProbeSpeed * member.body_size() * seconds);
}

}  // namespace amble
