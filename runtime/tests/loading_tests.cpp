#include <cstdint>
#include <cstring>
#include <random>

#include "handles.h"
#include "tensor_file.h"

using namespace check;

namespace {

size_t data_start(const std::vector<char>& file) {
    uint64_t length;
    std::memcpy(&length, file.data(), sizeof length);
    return sizeof length + static_cast<size_t>(length);
}

}  // namespace

TEST(a_model_names_what_it_holds) {
    const ModelHandle model = load_model(fixture("model.amble"));
    CHECK(amble_abi_version() == AMBLE_ABI_VERSION);
    const amble_model_info info = describe(model);
    CHECK(info.legs == 2 && info.clips == 5 && info.trajectory_times == 4 && info.features == 31);
    CHECK(std::strcmp(amble_model_name(model.get(), AMBLE_CLIPS, 1), "walk") == 0);
    CHECK(amble_model_name(model.get(), AMBLE_CLIPS, 5) == nullptr);
    CHECK(amble_model_find(model.get(), AMBLE_JOINTS, "Hips") == 0);
    CHECK(amble_model_find(model.get(), AMBLE_TAGS, "wings") == -1);
    CHECK(amble_model_channel_width(model.get(), amble_model_find(model.get(), AMBLE_CHANNELS, "hip_velocity")) == 3);
    CHECK(amble_model_channel_width(model.get(), info.channels) == 0);
}

TEST(an_older_header_with_shorter_structs_still_works) {
    const ModelHandle model = load_model(fixture("tiny.amble"));
    struct {
        uint32_t size;
        int32_t joints, guard;
    } old{8, 0, -7};
    amble_model_info room{};
    std::memcpy(&room, &old, sizeof old);
    amble_model_describe(model.get(), &room);
    CHECK(room.size == 8 && room.joints == describe(model).joints && room.legs == -7);
}

TEST(a_file_cut_at_any_byte_is_refused) {
    const std::vector<char> file = fixture("tiny.amble");
    for (size_t size = 0; size < file.size(); size += size < data_start(file) ? 1 : 37) {
        const std::vector<char> cut(file.begin(), file.begin() + static_cast<long>(size));
        CHECK(!load_model(cut));
    }
}

TEST(a_changed_byte_is_caught_by_the_checksum) {
    std::vector<char> file = fixture("tiny.amble");
    file[file.size() / 2] ^= 1;
    amble_model* model = nullptr;
    auto error = sized<amble_error>();
    CHECK(amble_model_load(file.data(), file.size(), nullptr, &model, &error) == AMBLE_BAD_FILE);
    CHECK(!model && error.status == AMBLE_BAD_FILE && std::strstr(error.message, "checksum"));
}

// The sanitizers are the real check here: whatever loads must also play within its memory.
TEST(changed_bytes_under_a_mended_checksum_are_refused_or_play_safely) {
    const std::vector<char> original = fixture("tiny.amble");
    std::mt19937 random(1);
    int loaded = 0, refused = 0;
    for (int trial = 0; trial < 600; ++trial) {
        std::vector<char> file = original;
        for (int change = 0; change < 3; ++change) file[random() % file.size()] = static_cast<char>(random());
        fuzz::seal(file);
        const ModelHandle model = load_model(file);
        ++(model ? loaded : refused);
        const CrowdHandle crowd = make_crowd(model, 1);
        const float velocity[] = {0.3f, 1};
        auto goals = sized<amble_goals>();
        goals.velocity = velocity;
        for (int step = 0; crowd && step < 4; ++step)
            CHECK(amble_crowd_step(crowd.get(), 0, 0, 1, 0.2, &goals, nullptr, nullptr) == AMBLE_OK);
    }
    CHECK(loaded > 50 && refused > 50);
}

TEST(running_out_of_memory_anywhere_is_a_status_and_leaks_nothing) {
    const std::vector<char> file = fixture("tiny.amble");
    for (long fail_at = 0;; ++fail_at) {
        CountingAllocator counter;
        counter.fail_at = fail_at;
        auto options = sized<amble_load_options>();
        options.allocator = &counter.allocator;
        amble_model* model = nullptr;
        amble_crowd* crowd = nullptr;
        amble_status status = amble_model_load(file.data(), file.size(), &options, &model, nullptr);
        if (status == AMBLE_OK) status = amble_model_prepare_search(model, AMBLE_LAYERED, nullptr);
        if (status == AMBLE_OK) status = amble_crowd_create(model, 3, 2, nullptr, &counter.allocator, &crowd, nullptr);
        if (status == AMBLE_OK) status = amble_crowd_set_model(crowd, model, nullptr);
        amble_crowd_destroy(crowd);
        amble_model_destroy(model);
        CHECK(counter.live == 0);
        CHECK(status == (counter.requests > fail_at ? AMBLE_OUT_OF_MEMORY : AMBLE_OK));
        if (status == AMBLE_OK) return;
    }
}

TEST(every_method_and_vector_path_finds_the_same_cost) {
    const std::vector<char> file = fixture("model.amble");
    std::mt19937 random(2);
    std::vector<float> queries(20 * 31), expected;
    for (float& value : queries) value = std::normal_distribution<float>()(random);
    for (int path = AMBLE_VECTOR_PLAIN; path <= AMBLE_VECTOR_NEON; ++path) {
        auto options = sized<amble_load_options>();
        options.vector_path = path;
        const ModelHandle model = load_model(file, &options);
        CHECK(!model == !amble_vector_path_runs(path));
        for (int method = AMBLE_BRUTE; model && method >= AMBLE_TREE; --method) {
            std::vector<int32_t> poses(20);
            std::vector<float> costs(20);
            const amble_search search{sizeof search,  method,       "-crouch",    20,
                                      queries.data(), poses.data(), costs.data(), nullptr};
            CHECK(amble_model_prepare_search(model.get(), method, nullptr) == AMBLE_OK);
            CHECK(amble_model_search(model.get(), &search, nullptr) == AMBLE_OK);
            if (expected.empty()) expected = costs;
            for (size_t at = 0; at < costs.size(); ++at) CHECK_NEAR(costs[at], expected[at], 1e-4f * expected[at]);
        }
    }
}

#if defined(__aarch64__)
TEST(an_arm_processor_takes_the_neon_path) {
    CHECK(describe(load_model(fixture("tiny.amble"))).vector_path == AMBLE_VECTOR_NEON);
}
#endif
