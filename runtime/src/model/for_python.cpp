// Lets amble's Python half ask what the runtime found in a model. This is not in amble.h, and may change.
#include <cstring>

#include "model/pose_source.h"

// Returns the size of "tags.gaits" in bytes, and copies it unless `bits` is null.
extern "C" AMBLE_API size_t amble_private_model_gaits(const amble_model* model, uint8_t* bits) {
    const size_t bytes = model->gaits.of_groups.size * sizeof(amble::GaitSet);
    if (bits && bytes) std::memcpy(bits, model->gaits.of_groups.data, bytes);
    return bytes;
}

// Four numbers for each frame of a model that has a database, as the last columns of "codebook.runs".
extern "C" AMBLE_API void amble_private_model_frame_gaits(const amble_model* model, int16_t* rows) {
    for (const amble::Gait gait : model->gaits.of_frames) {
        const int16_t row[] = {gait.bearing, gait.speed_step, gait.loops, gait.reversible};
        rows = std::copy_n(row, 4, rows);
    }
}

// The cost of the pose that a database or a codebook finds for each normalised query. `allowed` has a byte for
// each group of tags.
extern "C" AMBLE_API void amble_private_model_match(const amble_model* model, const float* queries, size_t count,
                                                    const uint8_t* allowed, float* costs) {
    for (size_t index = 0; index < count; ++index) {
        amble::Playhead head{0, -1, 1, false, false, false};
        amble::MatchJob job{};
        job.cursor.head = &head;
        job.query = queries + index * model->features.dims;
        job.tags.allowed = allowed;
        job.kinds = amble::kSearchablePoses;
        job.must_jump = true;
        model->source->match({&job, 1}, nullptr);
        costs[index] = job.outcome.winner_cost;
    }
}
