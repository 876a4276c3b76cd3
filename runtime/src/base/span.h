#pragma once

#include <cstddef>

namespace amble {

// A view of items that something else owns.
template <class Item>
struct Span {
    Item* data = nullptr;
    size_t size = 0;

    template <class Index>
    Item& operator[](Index index) const {
        return data[index];
    }
    int count() const { return static_cast<int>(size); }
    bool empty() const { return size == 0; }
    Item* begin() const { return data; }
    Item* end() const { return data + size; }
};

}  // namespace amble
