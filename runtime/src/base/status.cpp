#include "base/status.h"

#include <cstdarg>
#include <cstdio>

namespace amble {

namespace {
bool has_room(const amble_error* error) { return error && error->size >= sizeof(amble_error); }
}  // namespace

amble_status fail(amble_error* error, amble_status status, const char* format, ...) {
    if (!has_room(error)) return status;
    error->status = status;
    va_list values;
    va_start(values, format);
    std::vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    return status;
}

void add_to_message(amble_error* error, const char* format, ...) {
    if (!has_room(error)) return;
    const size_t used = std::strlen(error->message);
    va_list values;
    va_start(values, format);
    std::vsnprintf(error->message + used, sizeof error->message - used, format, values);
    va_end(values);
}

amble_status out_of_memory(amble_error* error) { return fail(error, AMBLE_OUT_OF_MEMORY, "Memory ran out."); }

amble_status null_argument(amble_error* error, const char* name) {
    return fail(error, AMBLE_BAD_ARGUMENT, "The argument `%s` is NULL.", name);
}

}  // namespace amble

int32_t amble_abi_version(void) { return AMBLE_ABI_VERSION; }
