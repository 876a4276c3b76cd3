#include "learned/projected_source.h"

#include <utility>

#include "model/database_source.h"

namespace amble {

namespace {

// A jump must save this share of the cost beyond the controller's bias, and this much outright: the projector's
// distance is an estimate, and its state is an average of several poses.
constexpr float kMargin = 0.1f;
constexpr float kLeastGain = 0.05f;
// Seconds after which the stepper may have left the data, so that a new state is projected whatever it costs.
constexpr float kLongestFreeRun = 0.5f;

bool is_worth_a_jump(float offer, const MatchJob& job) {
    return offer + kLeastGain < job.outcome.continuing_cost * (1 - job.bias) * (1 - kMargin);
}

}  // namespace

amble_status ProjectedSource::load(Container& file) {
    AMBLE_TRY(decompressor_.load(file, model_));
    AMBLE_TRY(stepper_.load(file, model_, decompressor_.state_floats()));
    return projector_.load(file, model_, decompressor_.state_floats());
}

size_t ProjectedSource::scratch_bytes() const {
    return std::max({decompressor_.scratch_floats(), stepper_.scratch_floats(), projector_.scratch_floats()}) *
           sizeof(float);
}

amble_status ProjectedSource::accept(const TagChoice& tags, amble_error* error) const {
    return projector_.combination_of(tags.allowed) >= 0 ? AMBLE_OK : projector_.refuse(tags.rules, error);
}

Projector::Request ProjectedSource::request_for(const float* query, const TagChoice& tags, uint8_t kinds) const {
    return {query, std::max(projector_.combination_of(tags.allowed), 0), kinds, nullptr, kMovingPoses, false, 0};
}

bool ProjectedSource::plays(const Cursor& cursor, uint8_t kinds) const {
    const auto is = [&](PoseKind kind) { return (kinds & kind) && note(cursor, kKind) == static_cast<float>(kind); };
    return cursor.head->clip < 0 && (is(kMovingPoses) || is(kStillPoses) || is(kPausePoses));
}

void ProjectedSource::jump(const Cursor& cursor, const Projector::Request& answer) const {
    stepper_.start(answer.state, cursor.memory);
    note(cursor, kCombination) = static_cast<float>(answer.combination);
    note(cursor, kKind) = answer.kind;
    cursor.head->frame = 0;
    cursor.head->clip = -1;
    cursor.head->mirrored = answer.mirrored;
}

void ProjectedSource::start_at_random(const Cursor& cursor, const TagChoice& tags, uint64_t seed, void* scratch) const {
    // Features are normalised, so this spreads about as the data does.
    float query[kMostFeatures];
    for (int dim = 0; dim < model_.features.dims; ++dim) {
        seed = scramble(seed);
        query[dim] = static_cast<float>(seed % 4001) / 1000 - 2;
    }
    Projector::Request request = request_for(query, tags, kSearchablePoses);
    projector_.project({&request, 1}, static_cast<float*>(scratch));
    jump(cursor, request);
}

float ProjectedSource::cost_of_playing(const MatchJob& job) const {
    float playing[kMostFeatures], cost = 0;
    features(job.cursor, playing);
    for (int dim = 0; dim < model_.features.dims; ++dim)
        cost += square((playing[dim] - job.query[dim]) * model_.features.weights[dim]);
    return cost;
}

bool ProjectedSource::may_go_on(const MatchJob& job, int combination) const {
    return !job.must_jump && plays(job.cursor, job.kinds) &&
           note(job.cursor, kCombination) == static_cast<float>(combination) &&
           Stepper::seconds_since_start(job.cursor.memory) < kLongestFreeRun;
}

void ProjectedSource::match(Span<MatchJob> jobs, void* scratch) const {
    Projector::Request requests[kBatch];
    MatchJob* askers[kBatch];
    size_t asked = 0;
    for (MatchJob& job : jobs) {
        const Projector::Request request = request_for(job.query, job.tags, job.kinds);
        job.must_jump = !may_go_on(job, request.combination);
        job.jumped = false;
        const float playing_cost = job.must_jump ? 0 : cost_of_playing(job);
        job.outcome = {-1, -1, playing_cost, playing_cost, 0, 0, 0};
        // While the last offer would still lose, every other search is left out.
        if (!job.must_jump && !is_worth_a_jump(std::exchange(note(job.cursor, kLastOffer), 0.0f), job)) continue;
        requests[asked] = request;
        askers[asked++] = &job;
    }
    projector_.project({requests, asked}, static_cast<float*>(scratch));
    for (size_t at = 0; at < asked; ++at) {
        MatchJob& job = *askers[at];
        const float offer = note(job.cursor, kLastOffer) = square(std::max(requests[at].distance, 0.0f));
        job.jumped = job.must_jump || is_worth_a_jump(offer, job);
        if (!job.jumped) continue;
        job.outcome.winner_cost = offer;
        jump(job.cursor, requests[at]);
    }
}

Outlook ProjectedSource::look_ahead(const Cursor& cursor, float) const {
    Playhead& head = *cursor.head;
    if (!plays(cursor, kSearchablePoses | kPausePoses)) return Outlook::kMustJump;
    // Any pose but a still one would walk on the spot.
    if (head.standing && !plays(cursor, kStillPoses)) head.rate = 0;
    return Outlook::kGoesOn;
}

void ProjectedSource::advance(Span<AdvanceJob> jobs, void* scratch) const {
    stepper_.advance(jobs, static_cast<float*>(scratch));
}

void ProjectedSource::sample(Span<SampleJob> jobs, void* scratch) const {
    decompressor_.sample(jobs, static_cast<float*>(scratch), [&](const Cursor& cursor, float* state) {
        stepper_.state_of(cursor.memory, decompressor_.state_floats(), state);
    });
}

void ProjectedSource::features(const Cursor& cursor, float* features) const {
    const Features& table = model_.features;
    if (!cursor.head->mirrored) return stepper_.state_of(cursor.memory, table.dims, features);
    float plain[kMostFeatures];
    stepper_.state_of(cursor.memory, table.dims, plain);
    for (int dim = 0; dim < table.dims; ++dim) features[dim] = table.mirrored(dim, plain);
}

}  // namespace amble
