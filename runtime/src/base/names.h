#pragma once

#include <string_view>

#include "amble.h"
#include "base/span.h"

namespace amble {

// A table of names, each ending in a zero byte.
struct Names {
    Span<const char*> items;

    int count() const { return items.count(); }
    const char* operator[](int index) const { return items[index]; }
    // -1 for a name that is not here.
    int find(std::string_view name) const;
    // Fails with the nearest name and the list of them all. `kind` is a singular noun in lower case, such as "tag".
    amble_status unknown(const char* kind, std::string_view name, amble_error* error) const;
};

}  // namespace amble
