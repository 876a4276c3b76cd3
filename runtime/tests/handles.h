// Owners of the header's handles, for the tests.
#pragma once

#include <memory>

#include "check.h"

namespace check {

using ModelHandle = std::unique_ptr<amble_model, void (*)(amble_model*)>;
using CrowdHandle = std::unique_ptr<amble_crowd, void (*)(amble_crowd*)>;

// Null where loading fails.
inline ModelHandle load_model(const std::vector<char>& bytes, const amble_load_options* options = nullptr) {
    amble_model* model = nullptr;
    amble_model_load(bytes.data(), bytes.size(), options, &model, nullptr);
    return {model, amble_model_destroy};
}

inline CrowdHandle make_crowd(const ModelHandle& model, int members, int workers = 1,
                              const amble_allocator* allocator = nullptr) {
    amble_crowd* crowd = nullptr;
    amble_crowd_create(model.get(), members, workers, nullptr, allocator, &crowd, nullptr);
    return {crowd, amble_crowd_destroy};
}

inline amble_model_info describe(const ModelHandle& model) {
    auto info = sized<amble_model_info>();
    amble_model_describe(model.get(), &info);
    return info;
}

}  // namespace check
