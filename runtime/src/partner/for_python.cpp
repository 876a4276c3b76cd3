// Not part of the C API: lets training see a leader exactly as a live partner will.
#include "base/loading.h"
#include "partner/senses.h"

// `shape` is a file of the "leader.*" tensors, and `points` is (frames, points, 3).
// Fills (frames, inputs), and (frames, 4) with the x and z of the leader's origin and facing.
extern "C" AMBLE_API amble_status amble_private_partner_senses(const void* shape, size_t bytes, const double* points,
                                                               size_t frames, float dt, float* inputs, double* places,
                                                               amble_error* error) {
    using namespace amble;
    LoadSettings settings{};
    AMBLE_TRY(read_load_options(nullptr, settings, error));
    Arena arena(settings.allocator);
    Container file(arena, error);
    LeaderShape leader{};
    AMBLE_TRY(file.open(shape, bytes, "leader", 1));
    AMBLE_TRY(load_leader_shape(file, leader));
    Senses senses{};
    for (size_t frame = 0; frame < frames; ++frame, inputs += leader.inputs()) {
        Place now[kMostPoints]{};
        for (int index = 0; index < leader.points(); ++index, points += 3)
            now[index] = {points[0], points[1], points[2]};
        senses.watch(leader, now, dt);
        senses.describe(leader, inputs);
        *places++ = senses.origin().x;
        *places++ = senses.origin().z;
        *places++ = senses.facing().x;
        *places++ = senses.facing().z;
    }
    return AMBLE_OK;
}
