#pragma once

#include "play/workspace.h"

struct amble_crowd {
    explicit amble_crowd(const amble_allocator& allocator) : arena(allocator) {}

    amble::Arena arena;
    const amble::Model* model = nullptr;
    amble_settings settings{};
    amble::Ground ground{};
    int members = 0;
    size_t member_bytes = 0;
    char* blocks = nullptr;
    amble::Span<amble::Workspace> workspaces;

    char* block(int index) const { return blocks + static_cast<size_t>(index) * member_bytes; }
    amble::Member member(int index) const { return amble::Member::at(*model, block(index)); }
    amble::Convention convention() const { return {settings.convention}; }
};

namespace amble {

using Crowd = amble_crowd;

amble_status check_member(const Crowd* crowd, int member, amble_error* error);
// Leaves a member with its tags, and nothing else of its past.
void reset_member(const Crowd& crowd, int index, const amble_start& start);

}  // namespace amble
