#include "model/features.h"

#include "learned/codebook.h"

namespace amble {

namespace {

bool makes_sense(const Channel& channel, const Features& features, int legs) {
    if (channel.source == kFromTrajectoryPositions || channel.source == kFromTrajectoryDirections) {
        return channel.width == 2 * features.trajectory_times.count();
    }
    if (channel.source == kFromGround) return channel.width == legs + features.terrain_distances.count();
    if (channel.source == kFromTarget) return channel.width == 4;
    if (channel.source == kFromPartner) return channel.width == 2;
    if (channel.space == kVelocities && channel.width % 3) return false;
    if (!channel.takes_goal()) return channel.source == kFromPose;
    const int group = channel.space == kPlainNumbers ? 1 : channel.space <= kGroundVectors ? 2 : 3;
    return channel.space >= kPlainNumbers && channel.space <= kDirections && channel.width % group == 0;
}

// The channel of that name, if it takes one ground vector, or else a goal for each of some joints. Otherwise -1.
int goal_channel(const Features& features, const char* name, bool on_floor) {
    const int index = features.channel_names.find(name);
    if (index < 0) return -1;
    const Channel& channel = features.channels[index];
    return channel.takes_goal() && (on_floor ? channel.width == 2 : channel.width % 3 == 0) ? index : -1;
}

amble_status load_channels(Container& file, int legs, Features& features) {
    features.channel_names = file.read_names("channels.names");
    const int count = features.channel_names.count();
    const Span<int32_t> table = file.read<int32_t>("channels.table", {count, 4});
    const Span<float> weights = file.read<float>("channels.weights", {count});
    AMBLE_TRY(file.status());
    features.channels = {reinterpret_cast<Channel*>(table.data), table.size / 4};
    features.weights = file.arena().array<float>(features.means.size);
    if (file.arena().failed()) return out_of_memory(file.error());

    features.positions_at = -1;
    features.directions_at = -1;
    features.terrain_at = -1;
    features.partner_at = -1;
    int filled = 0;
    for (int index = 0; index < count; ++index) {
        const Channel& channel = features.channels[index];
        file.require(channel.offset == filled && channel.width > 0 && channel.width <= features.dims - filled &&
                         makes_sense(channel, features, legs),
                     "channels.table");
        file.require(weights[index] >= 0 && weights[index] <= 1e6f, "channels.weights");
        AMBLE_TRY(file.status());
        std::fill_n(&features.weights[filled], channel.width, weights[index]);
        if (channel.source == kFromTrajectoryPositions) features.positions_at = filled;
        if (channel.source == kFromTrajectoryDirections) features.directions_at = filled;
        if (channel.source == kFromGround) features.terrain_at = filled;
        if (channel.source == kFromPartner) features.partner_at = filled;
        filled += channel.width;
    }
    features.partner_heading = goal_channel(features, "partner_heading", true);
    features.partner_velocity = goal_channel(features, "partner_velocity", true);
    features.partner_joints = goal_channel(features, "partner_joints", false);
    features.partner_joint_velocities = goal_channel(features, "partner_joint_velocities", false);
    file.require(filled == features.dims, "channels.table");
    return file.status();
}

}  // namespace

void Features::normalised_of(int pose, float* features) const {
    float coded[kMostFeatures];
    const int frame = pose < frames ? pose : pose - frames;
    const bool is_coded = codebook && frame >= codebook->first_frame();
    if (is_coded) codebook->state_at(frame, dims, coded);
    const float* row = is_coded ? coded : row_of(pose);
    if (pose < frames) {
        std::copy_n(row, dims, features);
    } else {
        for (int dim = 0; dim < dims; ++dim) features[dim] = mirrored(dim, row);
    }
}

void Features::weighted_of(int pose, float* features) const {
    normalised_of(pose, features);
    for (int dim = 0; dim < dims; ++dim) features[dim] *= weights[dim];
}

float Features::cost(int pose, const float* weighted_query) const {
    float features[kMostFeatures], total = 0;
    weighted_of(pose, features);
    for (int dim = 0; dim < dims; ++dim) total += square(features[dim] - weighted_query[dim]);
    return total;
}

amble_status load_features(Container& file, int frames, int legs, Features& features) {
    features.frames = frames;
    features.means = file.read<float>("features.mean", {&features.dims});
    const int dims = features.dims;
    file.require(dims > 0, "features.mean");
    if (dims > kMostFeatures) {
        return fail(file.error(), AMBLE_UNSUPPORTED, "The model has %d features, and the limit is %d.", dims,
                    kMostFeatures);
    }
    features.scales = file.read<float>("features.scale", {dims});
    for (const float scale : features.scales) file.require(scale > 1e-9f, "features.scale");
    features.mirror_dims = file.read_indices("features.mirror", {dims}, dims);
    features.mirror_signs = file.read<float>("features.mirror_signs", {dims});
    for (const float sign : features.mirror_signs) file.require(std::fabs(sign) == 1, "features.mirror_signs");
    features.stored = file.read<float>("poses.features", {frames, dims});
    file.require(
        std::all_of(features.stored.begin(), features.stored.end(), [](float f) { return std::fabs(f) < 1e9f; }),
        "poses.features");

    int count = 0;
    const Span<float> times = features.trajectory_times = file.read<float>("trajectory.times", {&count});
    file.require(count <= kMostTrajectoryTimes && std::is_sorted(times.begin(), times.end()) &&
                     (times.empty() || (times[0] >= -2 && times[count - 1] <= 4)),
                 "trajectory.times");
    if (file.has("terrain.distances")) features.terrain_distances = file.read<float>("terrain.distances", {&count});
    return load_channels(file, legs, features);
}

}  // namespace amble
