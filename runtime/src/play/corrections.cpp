#include "play/corrections.h"

#include "play/query.h"
#include "play/standing.h"

namespace amble {

namespace {

// How much facing counts against travel when the heading is corrected: as much as travel does at this speed.
constexpr float kFacingSpeed = 0.4f;
constexpr float kTurnTime = 0.08f, kPaceTime = 0.2f, kStrideTime = 0.12f, kStandingTurnTime = 0.25f;
// The factor on speed that a single match may need, beyond its gait's own.
constexpr float kFinePace = 1.25f;
// In the logarithm of speed: a clip this near needs no gear, and the gait in use is kept for this much longer.
constexpr float kNearSpeed = 0.1f, kGaitLoyalty = 0.1f;
// Asked for less than this, a search finds fidgets that go nowhere, so a slow walk is slowed further.
constexpr float kSlowestGait = 0.55f, kHighestGear = 8;
// Another gait differs by this factor in speed, or by an angle with this cosine.
constexpr float kOtherGait = 1.4f, kOtherWay = 0.4f, kPatience = 0.15f;
// Travel this far off the facing, in radians, is a strafe. One that makes less than this share of its way is stuck.
constexpr float kPlainStrafe = 0.6f, kStuckShare = 0.25f;

// A short stride is always within the legs' reach, so it may change by more than a long one.
float shortest_stride(float limit) { return 1 / square(limit); }
// Without poses nothing could move the feet to suit the stride, and they would slide.
float stride_limit_of(const amble_settings& settings) { return settings.selection_only ? 1 : settings.stride_limit; }

float mean_speed(Span<float> times, const Trajectory& trajectory) {
    float way = 0, seconds = 0;
    Vec2 before{};
    for (int index = 0; index < times.count(); ++index) {
        if (times[index] <= 0) continue;
        way += length(trajectory.positions[index] - before);
        before = trajectory.positions[index];
        seconds = times[index];
    }
    return way * per_second(seconds);
}

// The wanted trajectory against the playing pose's, as means over their future points.
struct Comparison {
    // Their headings are the turns that would align the two. `travel` grows with both speeds.
    Vec2 travel, facing;
    float wanted_speed, matched_speed, mean_seconds;
    // Over the last stretch of the playing pose's.
    float final_speed;
};

Comparison compare(const Member& member, const Trajectory& wanted) {
    const Span<float> times = member.model->features.trajectory_times;
    const auto first =
        static_cast<int>(std::upper_bound(times.begin(), times.end(), kShortestDifference) - times.begin());
    Trajectory matched;
    matched_trajectory(member, matched);
    Comparison found{};
    for (int index = first; index < times.count(); ++index) {
        const float share = 1 / static_cast<float>(times.count() - first);
        const Vec2 ours = matched.positions[index] * (1 / times[index]),
                   theirs = wanted.positions[index] * (1 / times[index]);
        found.travel = found.travel + turn_back(theirs, ours) * share;
        found.facing = found.facing + turn_back(wanted.facings[index], matched.facings[index]) * share;
        found.wanted_speed += length(theirs) * share;
        found.matched_speed += length(ours) * share;
        found.mean_seconds += times[index] * share;
        found.final_speed = index == first ? length(ours)
                                           : length(matched.positions[index] - matched.positions[index - 1]) *
                                                 per_second(times[index] - times[index - 1]);
    }
    return found;
}

// With no clip that leads from a walk into a run, or from backing up into walking on, every pose of the other gait
// is too unlike this one to win a search. Scaling and turning the query's velocities keeps the phase of the step,
// and makes the other gait the nearer one.
void judge_gait(const Member& member, const Comparison& found) {
    Matching& matching = member.state->matching;
    const float slowest = kSlowestGait * member.body_size(), wanted_speed = found.wanted_speed * matching.gear;
    const float ratio = wanted_speed / std::max(found.matched_speed, slowest / 2);
    const Vec2 way = unit(found.travel, Vec2{0, 1});
    const bool wrong_way = way.z < kOtherWay && found.matched_speed > slowest / 2;
    const bool wrong = wanted_speed > slowest && (wrong_way || ratio > kOtherGait || ratio < 1 / kOtherGait);
    matching.seconds_in_wrong_gait =
        wrong ? matching.seconds_in_wrong_gait + std::min(matching.seconds_since_search, kPatience) : 0;
    matching.urged = matching.seconds_in_wrong_gait > kPatience;
    matching.urge = (wrong_way ? way : Vec2{0, 1}) * std::min(ratio, kHighestGear);
}

}  // namespace

void choose_gear(const Member& member, const Trajectory& wanted, const amble_settings& settings) {
    Matching& matching = member.state->matching;
    const float speed = mean_speed(member.model->features.trajectory_times, wanted), stride = stride_limit_of(settings);
    matching.gear = 1;
    if (speed < 1e-3f || length(member.state->steering.goal_velocity) == 0) return;
    const float slowest = kSlowestGait * member.body_size(),
                asked = std::log(std::max(speed, slowest) / kSlowestSpeedBit);
    const float up = std::log(settings.rate_limit * stride) + kNearSpeed / 2;
    const float down = std::log(settings.rate_limit / shortest_stride(stride)) + kNearSpeed / 2;
    float least = FLT_MAX, best = asked;
    for (int bit = 0; bit < kSpeedBits; ++bit) {
        if (!(matching.speeds >> bit & 1)) continue;
        const float gait = static_cast<float>(bit) / kBitsPerLogSpeed, faster = gait - asked;
        const float loyalty = std::fabs(gait - matching.gait) < kNearSpeed ? kGaitLoyalty : 0;
        const float strain = (faster > 0 ? faster / down : -faster / up) - loyalty;
        if (std::fabs(faster) < kNearSpeed) {
            best = asked;
            break;
        }
        if (strain >= least) continue;
        least = strain;
        best = gait;
    }
    matching.gait = best;
    matching.gear = std::min(kSlowestSpeedBit * std::exp(best) / speed, kHighestGear);
}

void plan_corrections(const Member& member, const Trajectory& wanted, bool jumped) {
    Matching& matching = member.state->matching;
    Steering& steering = member.state->steering;
    const float size = member.body_size();
    const Comparison found = compare(member, wanted);
    matching.clip_stops = found.final_speed < kAtRest * size;
    if (found.mean_seconds == 0) return;

    float turn = heading_of(found.travel + found.facing * square(kFacingSpeed * size));
    if (steering.facing_given) {
        const bool stuck =
            found.wanted_speed > kAtRest * size && found.travel.z < kStuckShare * square(found.wanted_speed);
        steering.seconds_stuck = std::max(
            steering.seconds_stuck + std::min(matching.seconds_since_search, kPatience) * (stuck ? 1.0f : -0.5f), 0.0f);
    } else {
        // A clip that backs up or sidesteps may go the right way, but nobody asked for a strafe.
        const float to_face = heading_of(found.facing),
                    strafe = std::fabs(wrap_angle(to_face - heading_of(found.travel)));
        turn = mix(turn, to_face, smoothstep(strafe / kPlainStrafe - 1));
    }
    // A steady turn moves a point of the trajectory round by half of the angle turned on the way there.
    matching.turn_wanted = 2 * turn / found.mean_seconds;

    judge_gait(member, found);
    const float crawl = kAtRest * size / 10, of_gait = 1 / matching.gear;
    const float pace = (found.wanted_speed + crawl) / (found.matched_speed + crawl);
    // The gait that is playing keeps its pace until the next one takes over.
    const float least = std::min({of_gait / kFinePace, 1 / kFinePace, matching.pace});
    matching.pace_wanted = std::clamp(pace, least, std::max({of_gait * kFinePace, kFinePace, matching.pace}));
    // Another gait starts at its own pace, and the transition hides the change.
    const float change = matching.pace_wanted / matching.pace;
    if (jumped && (change > kOtherGait || change < 1 / kOtherGait)) matching.pace = matching.pace_wanted;
}

void update_corrections(const Member& member, const Tick& tick) {
    MemberState& state = *member.state;
    Matching& matching = state.matching;
    Playhead& head = member.head();
    const amble_settings& settings = tick.settings;
    if (head.standing || head.action) {
        const float to_steering = wrap_angle(state.steering.heading - static_cast<float>(state.root.heading));
        const float error = head.standing ? facing_error(state) : state.action.carried ? to_steering : 0;
        matching.turn_wanted = error / kStandingTurnTime;
        matching.pace_wanted = 1;
    }
    const float turn = std::clamp(matching.turn_wanted, -settings.heading_correction, settings.heading_correction);
    matching.turn = settled(mix(matching.turn, turn, tick.follows(kTurnTime)));

    const float longest = stride_limit_of(settings), shortest = shortest_stride(longest);
    const float pace = std::clamp(matching.pace_wanted, shortest / settings.rate_limit, longest * settings.rate_limit);
    matching.pace = mix(matching.pace, pace, tick.follows(kPaceTime));
    // A slow run looks weightless, so slowing down falls more to the stride.
    const float root = std::sqrt(matching.pace), own_share = matching.pace < 1 ? root * std::sqrt(root) : root;
    const float rate = std::clamp(matching.pace / std::clamp(own_share, shortest, longest), 1 / settings.rate_limit,
                                  settings.rate_limit);
    const bool matched = !head.standing && !head.action;
    matching.strides[0] = matched ? std::clamp(matching.pace / rate, shortest, longest) : 1;
    matching.stride = mix(matching.stride, matching.strides[0], tick.follows(kStrideTime));
    if (matched) head.rate = rate;
}

}  // namespace amble
