#include <cstring>

#include "amble.h"
#include "check.h"

namespace {

struct Couple {
    explicit Couple(const amble_allocator* allocator) {
        static const std::vector<char> file = check::fixture("partner.amble");
        const amble_load_options options{sizeof options, AMBLE_VECTOR_BEST, allocator};
        status = amble_partner_model_load(file.data(), file.size(), &options, &model, nullptr);
        if (status == AMBLE_OK) status = amble_partner_create(model, AMBLE_GLTF, allocator, &partner, nullptr);
    }
    ~Couple() {
        amble_partner_destroy(partner);
        amble_partner_model_destroy(model);
    }

    amble_status status;
    amble_partner_model* model = nullptr;
    amble_partner* partner = nullptr;
};

}  // namespace

TEST(a_partner_keeps_beside_its_leader_without_allocating) {
    check::CountingAllocator memory;
    const Couple couple(&memory.allocator);
    CHECK(couple.status == AMBLE_OK);
    CHECK(amble_model_find(amble_partner_model_body(couple.model), AMBLE_CHANNELS, "answer") >= 0);
    CHECK(std::strcmp(amble_partner_model_point(couple.model, AMBLE_LEADER_POINTS, 0), "hips") == 0);
    int points = 0;
    while (amble_partner_model_point(couple.model, AMBLE_LEADER_POINTS, points)) ++points;
    const std::vector<char> bytes = check::fixture("leader.f64");
    std::vector<double> leader(bytes.size() / sizeof(double));
    std::memcpy(leader.data(), bytes.data(), bytes.size());

    const long requests = memory.requests;
    double root[3] = {};
    auto poses = check::sized<amble_poses>();
    poses.root_position = root;
    CHECK(!leader.empty());
    for (size_t at = 0; at < leader.size(); at += 3 * static_cast<size_t>(points)) {
        CHECK(amble_partner_step(couple.partner, 1.0 / 60, &leader[at], &poses, nullptr) == AMBLE_OK);
        CHECK_NEAR(root[0] - leader[at], 0.7, 0.4);
        CHECK_NEAR(root[2] - leader[at + 2], 0.5, 0.4);
    }
    CHECK(amble_partner_step(couple.partner, 0, leader.data(), nullptr, nullptr) == AMBLE_OK);
    CHECK(amble_partner_step(couple.partner, 0, nullptr, &poses, nullptr) == AMBLE_BAD_ARGUMENT);
    CHECK(memory.requests == requests);
}

TEST(a_partner_that_runs_out_of_memory_leaves_nothing_behind) {
    for (long fail_at = 0;; ++fail_at) {
        check::CountingAllocator memory;
        memory.fail_at = fail_at;
        const amble_status status = Couple(&memory.allocator).status;
        CHECK(memory.live == 0);
        if (status == AMBLE_OK) break;
        CHECK(status == AMBLE_OUT_OF_MEMORY);
    }
}
