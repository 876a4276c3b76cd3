#include <algorithm>

#include "game.h"

namespace {

const char* const kStages[] = {"decompressor.amble", "extra-features.amble", "stepper.amble", "projector.amble",
                               "codebook.amble"};
constexpr int kMembers = 19;

amble_status load(const std::vector<char>& file, const amble_allocator* allocator, int path, amble_model** model) {
    auto options = check::sized<amble_load_options>();
    options.allocator = allocator;
    options.vector_path = path;
    return amble_model_load(file.data(), file.size(), &options, model, nullptr);
}

// Four seconds of starts, stops, tags and an action, `batch` members to a call. Empty if a call fails or allocates.
std::vector<double> play(const amble_model* model, int batch) {
    check::CountingAllocator memory;
    amble_crowd* crowd = nullptr;
    if (amble_crowd_create(model, kMembers, 1, nullptr, &memory.allocator, &crowd, nullptr) != AMBLE_OK) return {};
    auto info = check::sized<amble_model_info>();
    amble_model_describe(model, &info);
    std::vector<double> joints(static_cast<size_t>(kMembers) * 3 * info.joints);
    float velocities[2 * kMembers];
    auto goals = check::sized<amble_goals>();
    auto poses = check::sized<amble_poses>();
    auto hop = check::sized<amble_action>();
    goals.velocity = velocities;
    poses.world_positions = joints.data();
    hop.name = "hop";

    const long requests = memory.requests;
    int failures = 0;
    for (int step = 0; step < 120; ++step) {
        for (int at = 0; at < 2 * kMembers; ++at)
            velocities[at] = static_cast<float>((at / 2 + step / 30) % 3 * (at % 5 - 2));
        if (step == 20) failures += amble_crowd_play(crowd, 3, &hop, nullptr) != AMBLE_OK;
        if (step == 40) failures += amble_crowd_set_tags(crowd, 4, "crouch", nullptr) != AMBLE_OK;
        for (int first = 0; first < kMembers; first += batch)
            failures += amble_crowd_step(crowd, 0, first, batch, 1.0 / 30, &goals, &poses, nullptr) != AMBLE_OK;
    }
    failures += memory.requests != requests;
    amble_crowd_destroy(crowd);
    return failures ? std::vector<double>{} : joints;
}

}  // namespace

TEST(learned_crowds_allocate_nothing_and_do_not_depend_on_their_batches) {
    for (const char* stage : kStages) {
        for (const int path : {AMBLE_VECTOR_PLAIN, AMBLE_VECTOR_BEST}) {
            amble_model* model = nullptr;
            CHECK(load(check::fixture(stage), nullptr, path, &model) == AMBLE_OK);
            const std::vector<double> together = play(model, kMembers), alone = play(model, 1);
            amble_model_destroy(model);
            CHECK(!together.empty() && together == alone);
            CHECK(std::all_of(together.begin(), together.end(), [](double value) { return std::fabs(value) < 100; }));
        }
    }
}

TEST(a_learned_model_that_runs_out_of_memory_leaves_nothing_behind) {
    for (const char* stage : {"stepper.amble", "projector.amble"}) {
        const std::vector<char> file = check::fixture(stage);
        amble_status status = AMBLE_OUT_OF_MEMORY;
        for (long fail_at = 0; status == AMBLE_OUT_OF_MEMORY; ++fail_at) {
            check::CountingAllocator memory;
            memory.fail_at = fail_at;
            amble_model* model = nullptr;
            status = load(file, &memory.allocator, AMBLE_VECTOR_BEST, &model);
            amble_model_destroy(model);
            CHECK(memory.live == 0);
        }
        CHECK(status == AMBLE_OK);
    }
}

TEST(vector_paths_agree_on_what_the_networks_make) {
    for (const char* stage : {"stepper.amble", "projector.amble"}) {
        std::vector<double> joints[2];
        for (const int path : {AMBLE_VECTOR_BEST, AMBLE_VECTOR_PLAIN}) {
            const amble_load_options options{sizeof options, path, nullptr};
            const check::ModelHandle model = check::load_model(check::fixture(stage), &options);
            check::Game game(model, 1);
            game.velocities[1] = 1.2f;
            for (int step = 0; step < 12; ++step) CHECK(game.step() == AMBLE_OK);
            joints[path] = game.positions;
        }
        for (size_t at = 0; at < joints[0].size(); ++at) CHECK_NEAR(joints[0][at], joints[1][at], 1e-3);
    }
}
