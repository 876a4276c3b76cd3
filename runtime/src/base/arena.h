// All memory comes from the caller's allocator, through an arena that gives it all back at once.
#pragma once

#include <cstdint>
#include <new>
#include <type_traits>

#include "amble.h"
#include "base/span.h"
#include "base/status.h"

namespace amble {

constexpr size_t kCacheLine = 64;

// The caller's allocator, or malloc's for null.
amble_status choose_allocator(const amble_allocator* given, amble_allocator& chosen, amble_error* error);

class Arena {
public:
    explicit Arena(const amble_allocator& allocator) : allocator_(allocator) {}
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena();

    // Zeroed items on a cache line. When memory runs out the span is empty and `failed()` stays true, so several
    // calls can share one check.
    template <class Item>
    Span<Item> array(size_t count) {
        static_assert(std::is_trivially_destructible_v<Item>, "an arena runs no destructors");
        void* memory = take(count, sizeof(Item));
        return {static_cast<Item*>(memory), memory ? count : 0};
    }

    // One constructed object, or null.
    template <class Object, class... Arguments>
    Object* make(Arguments&&... arguments) {
        void* memory = array<Object>(1).data;
        return memory ? new (memory) Object(static_cast<Arguments&&>(arguments)...) : nullptr;
    }

    void swap(Arena& other) noexcept;
    bool failed() const { return failed_; }
    size_t bytes() const { return bytes_; }
    const amble_allocator& allocator() const { return allocator_; }

private:
    struct Block {
        Block* next;
    };
    void* take(size_t count, size_t item_size);

    amble_allocator allocator_;
    Block* blocks_ = nullptr;
    size_t bytes_ = 0;
    bool failed_ = false;
};

// A handle of the C header is a struct with a member `arena`, and a constructor that takes the allocator.
template <class Handle>
Handle* create_handle(const amble_allocator& allocator) {
    void* memory = allocator.allocate(allocator.user, sizeof(Handle));
    return memory ? new (memory) Handle(allocator) : nullptr;
}

template <class Handle>
void destroy_handle(Handle* handle) {
    if (!handle) return;
    const amble_allocator allocator = handle->arena.allocator();
    handle->~Handle();
    allocator.release(allocator.user, handle);
}

// Creates a handle and fills it with `fill(handle)`, leaving nothing behind if either fails.
template <class Handle, class Fill>
amble_status build_handle(const amble_allocator& allocator, Handle** result, amble_error* error, Fill fill) {
    if (!result) return null_argument(error, "result");
    *result = nullptr;
    Handle* handle = create_handle<Handle>(allocator);
    if (!handle) return out_of_memory(error);
    const amble_status status = fill(*handle);
    if (status == AMBLE_OK) {
        *result = handle;
    } else {
        destroy_handle(handle);
    }
    return status;
}

}  // namespace amble
