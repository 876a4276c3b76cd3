// What every kind of file is loaded with.
#pragma once

#include "base/arena.h"
#include "simd/targets.h"

namespace amble {

struct LoadSettings {
    amble_allocator allocator;
    // Never AMBLE_VECTOR_BEST, and one that runs here.
    int vector_path;
};

inline amble_status read_load_options(const amble_load_options* given, LoadSettings& settings, amble_error* error) {
    amble_load_options options{};
    AMBLE_TRY(read_sized(given, options, error));
    AMBLE_TRY(choose_allocator(options.allocator, settings.allocator, error));
    if (!amble_vector_path_runs(options.vector_path)) {
        return fail(error, AMBLE_UNSUPPORTED, "This processor or build cannot run the vector path that was asked for.");
    }
    settings.vector_path = options.vector_path == AMBLE_VECTOR_BEST ? best_vector_path() : options.vector_path;
    return AMBLE_OK;
}

}  // namespace amble
