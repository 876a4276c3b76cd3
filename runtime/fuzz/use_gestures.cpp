#include "script.h"
#include "uses.h"

namespace fuzz {

namespace {

constexpr size_t kBodyFloats = 3 * AMBLE_PLAYER_JOINTS;

void watch(amble_recogniser* recogniser, size_t gestures, amble_crowd* crowd, Script& script) {
    Arrays arrays;
    auto error = sized<amble_error>();
    auto event = sized<amble_gesture_event>();
    auto report = sized<amble_recogniser_report>();
    arrays.give(report.similarities, 2 * gestures);
    arrays.give(report.thresholds, 2 * gestures);
    const std::vector<float> stream = script.stream();
    double time = 0;
    for (size_t frame = 0; frame < std::min<size_t>(stream.size() / kBodyFloats, 150); ++frame) {
        const int oddity = script.below(256);
        if (oddity == 0) amble_recogniser_set_profile(recogniser, "short", &error);
        if (oddity == 2) amble_recogniser_set_difficulty(recogniser, -1, script.between(0, 1), &error);
        time += oddity == 3 ? script.between(-2, 2) : 1 / 30.;
        amble_recogniser_feed(recogniser, time, oddity == 4 ? nullptr : &stream[frame * kBodyFloats], nullptr, &error);
        amble_recogniser_step(recogniser, 1 / 30., crowd, 0, &error);
        if (crowd) amble_crowd_step(crowd, 0, 0, 1, 1 / 30., nullptr, nullptr, &error);
        while (amble_recogniser_next_event(recogniser, &event)) amble_recogniser_inspect(recogniser, &report);
    }
    amble_recogniser_inspect(recogniser, &report);
}

}  // namespace

bool use_gestures(const Bytes& file) {
    Script script(file);
    const Owner<amble_gestures> set = loaded(amble_gestures_load, amble_gestures_destroy, file, script);
    if (!set) return false;
    int count = 0;
    while (amble_gestures_name(set.get(), count)) ++count;

    const Bytes moves = script.below(2) ? script.extra("fuzz.model") : Bytes{};
    const Owner<amble_model> model = loaded(amble_model_load, amble_model_destroy, moves, script);
    amble_crowd* crowd = nullptr;
    amble_crowd_create(model.get(), 1, 1, nullptr, nullptr, &crowd, nullptr);
    amble_recogniser* recogniser = nullptr;
    const amble_recogniser_options options{sizeof options, AMBLE_GLTF, !script.below(4), nullptr};
    amble_recogniser_create(set.get(), &options, &recogniser, nullptr);
    if (recogniser) watch(recogniser, static_cast<size_t>(count), crowd, script);
    amble_recogniser_destroy(recogniser);
    amble_crowd_destroy(crowd);
    return true;
}

}  // namespace fuzz
