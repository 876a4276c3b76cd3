// A loaded model: constant, and shared by every character that plays it.
#pragma once

#include "anim/clips.h"
#include "anim/skeleton.h"
#include "model/contact_takes.h"
#include "model/features.h"
#include "model/gaits.h"
#include "model/jump_clips.h"
#include "model/tags.h"
#include "search/scan.h"
#include "search/tree.h"

namespace amble {
class PoseSource;
}

struct amble_model {
    explicit amble_model(const amble_allocator& allocator) : arena(allocator) {}

    amble::Arena arena;
    uint32_t checksum = 0;
    int vector_path = 0;

    amble::Skeleton skeleton{};
    amble::Clips clips{};
    amble::Features features{};
    amble::Tags tags{};
    amble::Gaits gaits{};
    amble::JumpClips jump{};
    amble::Span<amble::ContactTake> contact_takes;

    // Without a database, the stored clips are only the actions, and the game has nothing to search.
    bool has_database = true;
    amble::Span<amble::Bin> bins;
    amble::Tree tree{};
    amble::Scan scan{};

    const amble::PoseSource* source = nullptr;
};

namespace amble {
using Model = amble_model;
}
