// What the game does comes from the file too, in tensors that no loader reads, so one file holds a whole case.
#pragma once

#include <algorithm>
#include <memory>

#include "amble.h"
#include "tensor_file.h"

namespace fuzz {

class Script {
public:
    explicit Script(const Bytes& bytes) : file_(bytes), choices_(extra("fuzz.script")) {
        choices_.resize(std::min<size_t>(choices_.size(), 1024));
    }

    Bytes extra(const char* name) {
        const Tensor* tensor = file_.find(name);
        return tensor ? tensor->data : Bytes{};
    }

    // Frames of points, such as a player's or a leader's.
    std::vector<float> stream() {
        const Bytes bytes = extra("fuzz.stream");
        std::vector<float> values(bytes.size() / sizeof(float));
        std::copy_n(bytes.data(), values.size() * sizeof(float), reinterpret_cast<char*>(values.data()));
        return values;
    }

    bool ended() const { return at_ >= choices_.size(); }
    int below(int limit) { return limit > 0 ? next() % limit : 0; }
    float between(float least, float most) { return least + (most - least) * static_cast<float>(next()) / 255; }
    int convention() { return below(2) ? AMBLE_GLTF : below(AMBLE_SOURCE + 1); }
    double dt() {
        constexpr double choices[] = {1 / 30., 1 / 30., 1 / 30., 1 / 60., 0.1, 0.1, 0.25, 0};
        return choices[below(8)];
    }

    amble_load_options load_options() {
        return {sizeof(amble_load_options), below(32) ? AMBLE_VECTOR_BEST : AMBLE_VECTOR_PLAIN, nullptr};
    }

private:
    uint8_t next() { return ended() ? 1 : static_cast<uint8_t>(choices_[at_++]); }

    TensorFile file_;
    Bytes choices_;
    size_t at_ = 0;
};

template <class Struct>
Struct sized() {
    Struct value{};
    value.size = sizeof value;
    return value;
}

template <class Handle>
using Owner = std::unique_ptr<Handle, void (*)(Handle*)>;

// Null where loading fails.
template <class Handle, class Load>
Owner<Handle> loaded(Load load, void (*destroy)(Handle*), const Bytes& file, Script& script) {
    const amble_load_options options = script.load_options();
    auto error = sized<amble_error>();
    Handle* handle = nullptr;
    load(file.data(), file.size(), &options, &handle, &error);
    return {handle, destroy};
}

// Arrays of exactly the size that amble.h asks for, so that a write past one is seen.
class Arrays {
public:
    template <class Item>
    void give(Item*& pointer, size_t count) {
        pointer = reinterpret_cast<Item*>(blocks_.emplace_back(count * sizeof(Item)).data());
    }

    amble_poses poses(const amble_model* model, size_t members) {
        auto info = sized<amble_model_info>();
        amble_model_describe(model, &info);
        const size_t joints = members * static_cast<size_t>(info.joints);
        auto poses = sized<amble_poses>();
        give(poses.root_position, 3 * members);
        give(poses.root_rotation, 4 * members);
        give(poses.root_heading, members);
        give(poses.root_delta, 3 * members);
        give(poses.root_turn, members);
        give(poses.local_rotations, 4 * joints);
        give(poses.local_translations, 3 * joints);
        give(poses.world_rotations, 4 * joints);
        give(poses.world_positions, 3 * joints);
        give(poses.world_positions_f32, 3 * joints);
        give(poses.velocities, 3 * joints);
        give(poses.curves, members * static_cast<size_t>(info.curves));
        give(poses.events, members * static_cast<size_t>(info.events));
        give(poses.clip, members);
        give(poses.time, members);
        give(poses.mirrored, members);
        return poses;
    }

private:
    std::vector<Bytes> blocks_;
};

}  // namespace fuzz
