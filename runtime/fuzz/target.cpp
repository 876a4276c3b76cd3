// Compiled once for each loader, which AMBLE_USE names.
#include "uses.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    fuzz::Bytes file(data, data + size);
    fuzz::seal(file);
    fuzz::AMBLE_USE(file);
    return 0;
}
