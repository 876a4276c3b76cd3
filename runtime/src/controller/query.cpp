#include "controller/query.h"

namespace amble {

namespace {

// A goal farther out than this ranks the poses no differently.
constexpr float kFarthestFeature = 100;  // standard deviations
// A clip's ground is a ramp between its footprints, so the ground ahead is averaged over a step's length.
constexpr int kRampSampleCount = 4;
constexpr float kRampSamples[kRampSampleCount] = {-0.225f, -0.075f, 0.075f, 0.225f};  // m for a human

// Into the root's space. Lengths become metres at scale 1, and `directions` have no unit.
void read_caller_goal(const Root& root, Convention convention, const Channel& channel, bool directions,
                      const float* given, float* values) {
    const bool on_floor = channel.space == kGroundPoints || channel.space == kGroundVectors;
    const bool points = channel.space == kGroundPoints || channel.space == kPoints;
    if (channel.space == kPlainNumbers) {
        std::copy_n(given, channel.width, values);
        return;
    }
    for (int at = 0; at < channel.width; at += on_floor ? 2 : 3) {
        const Place place = on_floor ? convention.read_ground_place(given + at) : convention.read_place(given + at);
        Vec3 local = points ? root.point(place) : turn_back(place - Place{}, root.facing) * (1 / root.scale);
        if (directions) local = unit(local, Vec3{});
        values[at] = local.x;
        values[at + 1] = on_floor ? local.z : local.y;
        if (!on_floor) values[at + 2] = local.z;
    }
}

// Moves `space` from the root's to the partner's own, where that is known.
bool find_partner(const Features& features, const Goal& goal, Root& space) {
    const int channel = features.partner_heading;
    if (!goal.partner_given || channel < 0) return false;
    float buffer[2];
    const float* facing = channel_goal(features, goal, channel, buffer);
    if (!facing) return false;
    space.place = {goal.partner.x, space.place.y, goal.partner.z};
    space.facing = unit(goal.convention.read_ground_vector(facing), space.facing);
    return true;
}

// A forced search also adds what the pose still lacks of the wanted gait's velocity, since one at rest has none to
// scale.
void force_velocities(Span<Vec3> velocities, const GaitPlan& gait) {
    const Vec2 warp = gait.forces_query ? gait.velocity_warp : Vec2{0, 1};
    const Vec2 wanted = direction_of(gait.bearing * (2 * kPi / kBearings)) * gait.speed;
    const Vec2 lacking = gait.forces_search ? wanted - turn(gait.own_velocity, warp) : Vec2{};
    for (Vec3& velocity : velocities)
        velocity = at_height(turn(on_ground(velocity), warp) + lacking, velocity.y * length(warp));
}

// So far along the wanted way, which goes straight on from its last point until the horizon.
Vec2 point_along(Span<float> times, const Trajectory& wanted, float left) {
    Vec2 point{};
    Vec2 stretch{};
    float seconds = 0;
    float stretch_seconds = 1;
    for (int index = 0; index < times.count() && left > 0; ++index) {
        if (times[index] <= seconds) continue;
        stretch = wanted.positions[index] - point;
        stretch_seconds = times[index] - seconds;
        seconds = times[index];
        point = point + clamp_length(stretch, left);
        left -= length(stretch);
    }
    const Vec2 onward = stretch * (std::max(kHorizon - seconds, 0.0f) / stretch_seconds);
    return point + clamp_length(onward, std::max(left, 0.0f));
}

}  // namespace

Query Query::in(Carver& carver, const Features& features) {
    Query query;
    query.features_ = &features;
    query.values_ = carver.take<float>(features.dims);
    return query;
}

int Query::terrain_probe_count(const Features& features) {
    return kRampSampleCount * features.terrain_distances.count();
}

void Query::reset() { std::fill_n(values_, features_->dims, 0.0f); }

void Query::start_from(const Features& other, const float* pose) {
    for (int index = 0; index < features_->channels.count(); ++index) {
        const Channel& channel = features_->channels[index];
        const int found = other.channel_names.find(features_->channel_names[index]);
        if (found < 0 || other.channels[found].width != channel.width) continue;
        for (int at = 0; at < channel.width; ++at) {
            const int dim = other.channels[found].offset + at;
            values_[channel.offset + at] = features_->normalise(channel.offset + at, other.restore(dim, pose[dim]));
        }
    }
}

// For a NaN, a search would find no pose to play.
void Query::set(int dim, float value) {
    values_[dim] = confined(features_->normalise(dim, value), -kFarthestFeature, kFarthestFeature);
}

// Leaves a channel's wanted values in place, not yet normalised. False where it keeps the pose's.
bool Query::read_channel(int index, const Goal& goal, const Root& root, const Trajectory& wanted,
                         const GaitPlan& gait) {
    const Channel& channel = features_->channels[index];
    float buffer[kMostFeatures];
    const float* given = channel.takes_goal() ? channel_goal(*features_, goal, index, buffer) : nullptr;
    float* values = values_ + channel.offset;
    if (channel.source == kFromTrajectoryPositions || channel.source == kFromTrajectoryDirections) {
        if (goal.follows) return false;
        const Vec2* vectors = channel.source == kFromTrajectoryPositions ? wanted.positions : wanted.facings;
        const float scale = channel.source == kFromTrajectoryPositions ? gait.query_speed_scale : 1;
        for (int at = 0; at < channel.width; ++at)
            values[at] = scale * (at % 2 ? vectors[at / 2].z : vectors[at / 2].x);
    } else if (channel.source == kFromGround) {
        std::fill_n(values, channel.width, 0.0f);
    } else if (channel.source == kFromTarget && goal.has_target) {
        const float target[] = {goal.target.x, goal.target.z, goal.target_facing.x, goal.target_facing.z};
        std::copy_n(target, 4, values);
    } else if (channel.source == kFromPartner && goal.partner_given) {
        const Vec3 partner = root.point(goal.partner);
        values[0] = partner.x;
        values[1] = partner.z;
    } else if (given) {
        Root space = root;
        if (channel.source == kFromPartnerBody && !find_partner(*features_, goal, space)) return false;
        const bool directions = channel.space == kDirections || index == features_->partner_heading;
        read_caller_goal(space, goal.convention, channel, directions, given, values);
    } else if (channel.space == kVelocities && (gait.forces_query || gait.forces_search)) {
        for (int at = 0; at < channel.width; ++at) values[at] = features_->restore(channel.offset + at, values[at]);
        force_velocities({reinterpret_cast<Vec3*>(values), static_cast<size_t>(channel.width / 3)}, gait);
    } else {
        return false;
    }
    return true;
}

void Query::write_goals(const Goal& goal, const Root& root, const Trajectory& wanted, const GaitPlan& gait) {
    for (int index = 0; index < features_->channels.count(); ++index) {
        if (!read_channel(index, goal, root, wanted, gait)) continue;
        const Channel& channel = features_->channels[index];
        for (int dim = channel.offset; dim < channel.offset + channel.width; ++dim) set(dim, values_[dim]);
    }
}

void Query::lay_terrain_probes(const Root& root, const Trajectory& wanted, float size, Probes& probes) const {
    for (const float distance : features_->terrain_distances) {
        for (const float beyond : kRampSamples)
            probes.add(root.on_floor(point_along(features_->trajectory_times, wanted, distance + beyond * size)));
    }
}

const Place* Query::write_terrain(const Place* probes, Span<const float> floors, const Root& root, float size) {
    const int legs = floors.count();
    const float limit = kHighestStep * size;
    float mean = 0;
    for (const float height : floors) mean += height / static_cast<float>(legs);
    for (int at = 0; at < legs + features_->terrain_distances.count(); ++at) {
        float height = at < legs ? floors[at] : 0;
        for (int sample = 0; at >= legs && sample < kRampSampleCount; ++sample)
            height += static_cast<float>(probes++->y - root.place.y) / (root.scale * kRampSampleCount);
        set(features_->terrain_at + at, std::clamp(height - mean, -limit, limit));
    }
    return probes;
}

}  // namespace amble
