#include "base/arena.h"

#include <cstdlib>
#include <cstring>
#include <utility>

namespace amble {

amble_status choose_allocator(const amble_allocator* given, amble_allocator& chosen, amble_error* error) {
    chosen = {sizeof(amble_allocator), [](void*, size_t bytes) { return std::malloc(bytes); },
              [](void*, void* memory) { std::free(memory); }, nullptr};
    AMBLE_TRY(read_sized(given, chosen, error));
    if (!chosen.allocate || !chosen.release) {
        return fail(error, AMBLE_BAD_ARGUMENT, "An allocator needs both `allocate` and `release`.");
    }
    return AMBLE_OK;
}

Arena::~Arena() {
    while (Block* block = blocks_) {
        blocks_ = block->next;
        allocator_.release(allocator_.user, block);
    }
}

void Arena::swap(Arena& other) noexcept {
    std::swap(allocator_, other.allocator_);
    std::swap(blocks_, other.blocks_);
    std::swap(bytes_, other.bytes_);
    std::swap(failed_, other.failed_);
}

void* Arena::take(size_t count, size_t item_size) {
    if (count == 0) return nullptr;
    constexpr size_t overhead = sizeof(Block) + kCacheLine;
    const bool fits = count <= (SIZE_MAX / 2 - overhead) / item_size;
    void* memory = fits ? allocator_.allocate(allocator_.user, count * item_size + overhead) : nullptr;
    if (!memory) {
        failed_ = true;
        return nullptr;
    }
    blocks_ = new (memory) Block{blocks_};
    bytes_ += count * item_size + overhead;
    char* items = static_cast<char*>(memory) + sizeof(Block);
    items += (kCacheLine - reinterpret_cast<uintptr_t>(items) % kCacheLine) % kCacheLine;
    return std::memset(items, 0, count * item_size);
}

}  // namespace amble
