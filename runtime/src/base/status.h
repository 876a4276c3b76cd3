// How a failure reaches the caller.
#pragma once

#include <cstring>

#include "amble.h"

#if defined(__GNUC__) && !defined(_WIN32)
#define AMBLE_PRINTF(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
#else
#define AMBLE_PRINTF(format_at, values_at)
#endif

#define AMBLE_TRY(call)                                                         \
    do {                                                                        \
        if (const amble_status tried = (call); tried != AMBLE_OK) return tried; \
    } while (false)

namespace amble {

// Writes the message into `error`, which may be null, and returns `status`.
amble_status fail(amble_error* error, amble_status status, const char* format, ...) AMBLE_PRINTF(3, 4);
void add_to_message(amble_error* error, const char* format, ...) AMBLE_PRINTF(2, 3);
amble_status out_of_memory(amble_error* error);
amble_status null_argument(amble_error* error, const char* name);

// A caller's struct, which may be null, or shorter than ours because their header is older.
template <class Struct>
amble_status read_sized(const Struct* given, Struct& defaults, amble_error* error) {
    if (!given) return AMBLE_OK;
    if (given->size < sizeof(uint32_t)) {
        return fail(error, AMBLE_BAD_ARGUMENT, "A struct's size field is not set. Set it to the struct's sizeof.");
    }
    std::memcpy(&defaults, given, given->size < sizeof(Struct) ? given->size : sizeof(Struct));
    return AMBLE_OK;
}

// Fills as much of a caller's struct as its size field says that it has.
template <class Struct>
void write_sized(Struct ours, Struct* theirs) {
    if (!theirs) return;
    ours.size = theirs->size;
    std::memcpy(theirs, &ours, ours.size < sizeof(Struct) ? ours.size : sizeof(Struct));
}

}  // namespace amble
