#include "play/terrain_channel.h"

#include "play/query.h"

namespace amble {

namespace {

// A clip's ground is a ramp between its footprints, so the ground ahead is averaged over a step's length.
constexpr int kRampSampleCount = 4;
constexpr float kRampSamples[kRampSampleCount] = {-0.225f, -0.075f, 0.075f, 0.225f};

// So far along the wanted way, which goes straight on from its last point until the horizon.
Vec2 point_along(Span<float> times, const Trajectory& wanted, float left) {
    Vec2 point{}, stretch{};
    float seconds = 0, stretch_seconds = 1;
    for (int index = 0; index < times.count() && left > 0; ++index) {
        if (times[index] <= seconds) continue;
        stretch = wanted.positions[index] - point;
        stretch_seconds = times[index] - seconds;
        seconds = times[index];
        point = point + no_longer_than(stretch, left);
        left -= length(stretch);
    }
    const Vec2 onward = stretch * (std::max(kHorizon - seconds, 0.0f) / stretch_seconds);
    return point + no_longer_than(onward, std::max(left, 0.0f));
}

}  // namespace

int terrain_probes(const Model& model) { return kRampSampleCount * model.features.terrain_distances.count(); }

void lay_terrain_probes(const Member& member, const Trajectory& wanted, Probes& probes) {
    const Features& features = member.model->features;
    for (const float distance : features.terrain_distances) {
        for (const float beyond : kRampSamples) {
            const Vec2 point = point_along(features.trajectory_times, wanted, distance + beyond * member.body_size());
            probes.add(member.state->root.on_floor(point));
        }
    }
}

const Place* fill_terrain_channel(const Member& member, const Place* probes) {
    const Features& features = member.model->features;
    const Root& root = member.state->root;
    const int legs = member.model->skeleton.legs.count();
    const float limit = kHighestStep * member.body_size();
    float mean = 0;
    for (int leg = 0; leg < legs; ++leg) mean += member.feet[leg].footing.level / static_cast<float>(legs);
    for (int at = 0; at < legs + features.terrain_distances.count(); ++at) {
        float height = at < legs ? member.feet[at].footing.level : 0;
        for (int sample = 0; at >= legs && sample < kRampSampleCount; ++sample)
            height += static_cast<float>(probes++->y - root.place.y) / (root.scale * kRampSampleCount);
        set_query(member, features.terrain_at + at, std::clamp(height - mean, -limit, limit));
    }
    return probes;
}

}  // namespace amble
