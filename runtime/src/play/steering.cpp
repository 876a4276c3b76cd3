#include "play/steering.h"

namespace amble {

namespace {

// Lengths are for a human, and scale with the body.
constexpr float kSlowestTravel = 0.05f;
constexpr float kBraking = 1.5f, kArrived = 0.12f, kNearEnough = 0.6f;
constexpr float kCornerReach = 0.2f, kProgressWindow = 1;
// How hard a character that is off its path turns toward it: the distance ahead at which it aims to be back.
constexpr float kRejoinDistance = 1.5f;
constexpr float kLongestStuck = 0.6f, kSameStrafe = 0.5f;

float world_size(const Member& member) { return member.body_size() * member.state->root.scale; }

void update_progress(const Member& member, const amble_path& path, float seconds) {
    Steering& steering = member.state->steering;
    const Place here = member.state->root.place;
    if (steering.path_identity != path.identity) {
        steering.path_identity = path.identity;
        steering.path_progress = path.nearest(here, 0, path.length(), 0.1 * world_size(member) / path.length());
        return;
    }
    const float off_path = length(on_ground(path.at(steering.path_progress) - here));
    // Where a path doubles back the character turns early, and the nearest point alone would stay before the tip.
    const float travel = length(on_ground(*member.blend.last().root_motion)) * member.state->root.scale * seconds;
    const float window = kProgressWindow * world_size(member);
    const double from = path.within(steering.path_progress + (off_path < window ? travel / 2 : 0));
    steering.path_progress = path.nearest(here, from, window + 2 * off_path, 0.1);
}

// The way to travel from `from`, for a character that should be `along` the path.
Vec2 way_along(const Member& member, const amble_path& path, double along, Place from) {
    const float size = world_size(member);
    const Vec2 back = on_ground(path.at(along) - from) * (1 / (kRejoinDistance * size));
    const Vec2 onward = path.closed || along < path.length() || length(back) < kArrived
                            ? path.direction_at(path.within(along), kCornerReach * size)
                            : Vec2{};
    return unit(onward + back, member.state->root.facing);
}

void steer_along(const Member& member, const Goal& goal, const Tick& tick) {
    Steering& steering = member.state->steering;
    const Root& root = member.state->root;
    const amble_path& path = *goal.path;
    update_progress(member, path, tick.seconds);
    float wanted = goal.speed;
    if (!path.closed) {
        const float to_end = length(on_ground(path.at(path.length()) - root.place));
        const float left = std::max(static_cast<float>(path.length() - steering.path_progress), to_end) / root.scale;
        // Once it has passed the end or begun to stop, it does not shuffle back over the last stretch. From farther
        // off it walks back, since at a run it would only circle.
        const bool passed = steering.path_progress >= path.length();
        const bool done = passed || member.state->matching.seconds_stopping > 0;
        const float size = member.body_size(), arrived = (done ? kNearEnough : kArrived) * size;
        wanted = left < arrived ? 0 : std::min({wanted, std::sqrt(2 * kBraking * size * left), passed ? size : wanted});
    }
    // The spring works on speed alone, since one on velocity would slow down in every bend.
    float speed = length(steering.velocity), acceleration = dot(steering.acceleration, unit(steering.velocity, Vec2{}));
    tick.velocity.pull(speed, acceleration, wanted);
    const Vec2 way = way_along(member, path, steering.path_progress, root.place);
    steering.velocity = way * std::max(speed, 0.0f);
    steering.acceleration = way * acceleration;
    steering.goal_velocity = way * wanted;
}

// The velocity at the far end of the caller's trajectory, or its mean where that is faster.
Vec2 velocity_of_trajectory(const Member& member, const Goal& goal) {
    const Span<float> times = member.model->features.trajectory_times;
    const Root& root = member.state->root;
    const size_t last = times.size - 1;
    if (times[last] <= 0) return {};
    const Vec2 travel =
        on_ground(goal.convention.read_ground_place(goal.trajectory_positions + 2 * last) - root.place) *
        (1 / root.scale);
    return length(travel) < kArrived * member.body_size() ? Vec2{} : travel * (1 / times[last]);
}

// A player needs the character to get there, even where no clip travels that way round.
bool gives_up_facing(Steering& steering, Vec2 facing) {
    const float angle = angle_between(facing, steering.goal_velocity);
    if (length(steering.goal_velocity) == 0 || std::fabs(wrap_angle(angle - steering.strafe_angle)) > kSameStrafe) {
        steering.strafe_angle = angle;
        steering.seconds_stuck = 0;
    }
    return steering.seconds_stuck > kLongestStuck;
}

void predict_by_springs(const Member& member, const amble_settings& settings, int index, Trajectory& trajectory) {
    const Steering& steering = member.state->steering;
    const float seconds = member.model->features.trajectory_times[index];
    const Spring spring = Spring::with_halflife(seconds, settings.velocity_halflife);
    trajectory.positions[index] = spring.travel(steering.velocity, steering.acceleration, steering.goal_velocity);
    float offset = wrap_angle(steering.heading - steering.goal_heading), turn_rate = steering.turn_rate;
    Spring::with_halflife(seconds, settings.facing_halflife).relax(offset, turn_rate);
    trajectory.facings[index] = direction_of(steering.goal_heading + offset);
}

// Points on the path, as far as the character can get to them.
void predict_along(const Member& member, const Goal& goal, const amble_settings& settings, Trajectory& trajectory) {
    const Steering& steering = member.state->steering;
    const Root& root = member.state->root;
    const float speed = length(steering.velocity),
                acceleration = dot(steering.acceleration, unit(steering.velocity, Vec2{}));
    Vec2 position{};
    float travelled = 0;
    for (int index = 0; index < member.model->features.trajectory_times.count(); ++index) {
        const float seconds = member.model->features.trajectory_times[index];
        if (seconds < 0) continue;
        const Spring spring = Spring::with_halflife(seconds, settings.velocity_halflife);
        const float travel = std::max(spring.travel(speed, acceleration, length(steering.goal_velocity)), travelled);
        const double along = steering.path_progress + travel * root.scale;
        const Vec2 target = on_ground(goal.path->at(along) - root.place) * (1 / root.scale);
        position = position + no_longer_than(target - position, 1.1f * (travel - travelled));
        travelled = travel;
        trajectory.positions[index] = position;
        if (steering.facing_given || length(steering.goal_velocity) == 0) continue;
        trajectory.facings[index] =
            way_along(member, *goal.path, along, root.place + at_height(position * root.scale, 0));
    }
}

void recall(const Member& member, int index, Trajectory& trajectory) {
    const float ago = -member.model->features.trajectory_times[index],
                newest = member.state->steering.seconds_since_past_point;
    const float back = std::min((ago - newest) / kPastInterval, kPastPoints - 1.001f);
    const PastPoint later = back < 0 ? PastPoint{{}, {0, 1}} : member.past[static_cast<int>(back)];
    const PastPoint earlier = member.past[back < 0 ? 0 : static_cast<int>(back) + 1];
    const float amount = back < 0 ? ago / newest : back - std::floor(back);
    trajectory.positions[index] = mix(later.position, earlier.position, amount);
    trajectory.facings[index] = unit(mix(later.facing, earlier.facing, amount), Vec2{0, 1});
}

}  // namespace

void steer(const Member& member, const Goal& goal, const Tick& tick) {
    Steering& steering = member.state->steering;
    Vec2 facing = goal.facing;
    if (goal.path) {
        steer_along(member, goal, tick);
    } else {
        steering.path_identity = 0;
        steering.goal_velocity = goal.trajectory_positions ? velocity_of_trajectory(member, goal) : goal.velocity;
        if (length(steering.goal_velocity) < kSlowestTravel * member.body_size()) steering.goal_velocity = {};
        tick.velocity.pull(steering.velocity, steering.acceleration, steering.goal_velocity);
        if (goal.trajectory_facings) {
            const size_t last = member.model->features.trajectory_times.size - 1;
            facing = goal.convention.read_ground_vector(goal.trajectory_facings + 2 * last);
        }
    }
    steering.facing_given = dot(facing, facing) > 0 && !gives_up_facing(steering, facing);
    if (!steering.facing_given) facing = steering.goal_velocity;
    steering.goal_heading =
        dot(facing, facing) > 0 ? heading_of(facing) : static_cast<float>(member.state->root.heading);
    float offset = wrap_angle(steering.heading - steering.goal_heading);
    tick.facing.pull(offset, steering.turn_rate, 0.0f);
    steering.heading = wrap_angle(steering.goal_heading + offset);
}

void predict_trajectory(const Member& member, const Goal& goal, const amble_settings& settings,
                        Trajectory& trajectory) {
    const Root& root = member.state->root;
    const Span<float> times = member.model->features.trajectory_times;
    for (int index = 0; index < times.count(); ++index) {
        if (times[index] >= 0) predict_by_springs(member, settings, index, trajectory);
    }
    if (goal.path) predict_along(member, goal, settings, trajectory);
    const bool from_caller = !goal.path && goal.trajectory_positions;
    // A capsule's future starts where the capsule is, so the animation itself closes the gap.
    const Vec2 start = goal.capsule_given && !goal.path ? on_ground(root.point(member.state->capsule.place)) : Vec2{};
    for (size_t index = 0; index < times.size; ++index) {
        Vec2 &position = trajectory.positions[index], &facing = trajectory.facings[index];
        if (times[index] < 0) {
            recall(member, static_cast<int>(index), trajectory);
        } else {
            position = turn_back(position, root.facing) + start;
            facing = turn_back(facing, root.facing);
        }
        if (from_caller)
            position = on_ground(root.point(goal.convention.read_ground_place(goal.trajectory_positions + 2 * index)));
        if (!goal.path && goal.trajectory_facings) {
            facing =
                unit(turn_back(goal.convention.read_ground_vector(goal.trajectory_facings + 2 * index), root.facing),
                     facing);
        }
    }
}

void remember_move(const Member& member, Vec2 move, Vec2 turned, float seconds) {
    if (!member.past) return;
    for (PastPoint& point : Span<PastPoint>{member.past, kPastPoints}) {
        point = {turn_back(point.position - move, turned), turn_back(point.facing, turned)};
    }
    float& since = member.state->steering.seconds_since_past_point;
    since += seconds;
    if (since < kPastInterval) return;
    since -= kPastInterval;
    std::copy_backward(member.past, member.past + kPastPoints - 1, member.past + kPastPoints);
    member.past[0] = {move * (-since / seconds), {0, 1}};
}

void turn_steering(Steering& steering, float angle) {
    const Vec2 by = direction_of(angle);
    steering.velocity = turn(steering.velocity, by);
    steering.acceleration = turn(steering.acceleration, by);
    steering.heading = wrap_angle(steering.heading + angle);
}

}  // namespace amble
