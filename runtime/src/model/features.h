// The features that poses are matched by, and the channels that they are declared in.
#pragma once

#include "base/container.h"

namespace amble {

class Codebook;

constexpr int kMostFeatures = 512;
constexpr int kMostTrajectoryTimes = 16;
// Seconds: how far ahead the terrain and target channels look.
constexpr float kHorizon = 2;

enum ChannelSource : int32_t {
    kFromPose,
    kFromTrajectoryPositions,
    kFromTrajectoryDirections,
    kFromCaller,
    kFromGround,
    kFromTarget,
    kFromPartner,
    // The caller's goal, seen from the partner's own place and heading.
    kFromPartnerBody
};
enum ChannelSpace : int32_t {
    kPlainNumbers,
    kGroundPoints,
    kGroundVectors,
    kPoints,
    kVectors,
    kVelocities,
    kDirections
};

struct Channel {
    int32_t offset, width, source, space;

    bool takes_goal() const { return source == kFromCaller || source == kFromPartnerBody; }
};

// Features are stored normalised. Times their weights, the cost of a match is their squared distance.
struct Features {
    int dims;
    int frames;
    Span<float> stored;
    // Where it is not null, it has the frames that follow the stored ones.
    const Codebook* codebook;
    Span<float> means, scales, weights;
    Span<int32_t> mirror_dims;
    Span<float> mirror_signs;

    Names channel_names;
    Span<Channel> channels;
    Span<float> trajectory_times;
    // Along the way ahead: where the terrain channel has heights, after those under the toes.
    Span<float> terrain_distances;
    // The offsets of the channels that the controller knows, or -1.
    int positions_at, directions_at, terrain_at, partner_at;
    // Indices among the channels, or -1.
    int partner_heading, partner_velocity, partner_joints, partner_joint_velocities;

    // Of a stored frame.
    const float* row_of(int pose) const {
        return &stored[static_cast<size_t>(pose < frames ? pose : pose - frames) * dims];
    }
    void normalised_of(int pose, float* features) const;
    void weighted_of(int pose, float* features) const;
    float cost(int pose, const float* weighted_query) const;
    // One feature of the mirror image of `features`.
    float mirrored(int dim, const float* features) const { return features[mirror_dims[dim]] * mirror_signs[dim]; }
    float normalise(int dim, float value) const { return (value - means[dim]) / scales[dim]; }
    float restore(int dim, float feature) const { return feature * scales[dim] + means[dim]; }
    Vec2 vector_at(int dim, const float* features) const {
        return {restore(dim, features[dim]), restore(dim + 1, features[dim + 1])};
    }
};

amble_status load_features(Container& file, int frames, int legs, Features& features);

}  // namespace amble
