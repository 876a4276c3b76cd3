// What the runtime needs beyond its own source to be a WebAssembly module for amble.js.
#include "amble.h"

extern "C" {

// WebAssembly cannot point at a JavaScript function, so amble.js takes this one's address for amble_ground.heights.
__attribute__((import_module("amble"), import_name("heights"))) void measure_heights(void* user, const double* points,
                                                                                     int32_t count, double* heights);

__attribute__((export_name("heights_address"))) decltype(amble_ground::heights) heights_address() {
    return measure_heights;
}

// The only symbol that it would take from a C++ library, which is not linked.
void __cxa_pure_virtual() { __builtin_trap(); }
}
