// How far a player is from each gesture. Both methods give distances, which the referee compares with limits.
#pragma once

#include "gestures/gesture_set.h"

namespace amble::gestures {

constexpr float kFar = 1e9f;

// The distance to the start or to the end, over all demonstrations, and to the nearest one on each side.
struct Distance {
    float value = kFar;
    float sides[2] = {kFar, kFar};
};

struct Score {
    Distance start, end;
    // The distance to the end, whether or not the player is nearer that than the start yet.
    float prospect = kFar;
    // The distance to the nearest posture on the way.
    float stray = kFar;
};

// The distances at which P1 and P2 are passed.
struct Limits {
    float start, end;
};

inline float to_similarity(int method, float distance) {
    return method == kPaper ? std::max(1 - distance, -1.0f) : distance < 64 ? std::exp2(-distance) : 0;
}

inline float to_distance(int method, float similarity) {
    return method == kPaper ? 1 - similarity : -std::log2(std::max(similarity, 1e-6f));
}

// The paper's measure: one less the mean cosine between the player's bones and a posture's.
void score_postures(const Profile& profile, const Body& body, Span<Score> scores);

}  // namespace amble::gestures
