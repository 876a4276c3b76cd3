// What amble.h lets threads do at once. `make test-threads` runs these under ThreadSanitizer.
#include <cmath>
#include <thread>

#include "game.h"

using namespace check;

namespace {

// Ranges that are no multiple of a batch.
constexpr int kWorkers = 3, kEach = 7;

template <class Work>
void on_threads(Work work) {
    std::vector<std::thread> threads;
    for (int worker = 0; worker < kWorkers; ++worker) threads.emplace_back(work, worker);
    for (std::thread& thread : threads) thread.join();
}

void hills(void*, const double* points, int32_t count, double* heights) {
    for (int at = 0; at < count; ++at) heights[at] = 0.2 * std::sin(points[3 * at + 2]);
}

// Members walk over hills, change tags, roll back and play an action, at a place if it has a contact.
struct BusyGame : Game {
    BusyGame(const ModelHandle& model, const char* action_name, const double* place)
        : Game(model, kWorkers * kEach, kWorkers),
          action(action_named(action_name)),
          tag(amble_model_name(model.get(), AMBLE_TAGS, 0)) {
        for (size_t at = 0; at < velocities.size(); ++at) velocities[at] = static_cast<float>(at % 7) / 2 - 1;
        auto ground = sized<amble_ground>();
        ground.heights = hills;
        amble_crowd_set_ground(crowd.get(), &ground, nullptr);
        action.at = place;
        action.any_height = 1;
    }

    void play_range(int worker) {
        const int first = worker * kEach;
        std::vector<char> snapshot(amble_crowd_snapshot_size(crowd.get()));
        auto report = sized<amble_report>();
        int& failed = failures[worker];
        for (int step = 0; step < 60; ++step) {
            const int member = first + step % kEach;
            if (step == 5) failed += amble_crowd_play(crowd.get(), member, &action, nullptr);
            if (step == 10)
                failed += amble_crowd_snapshot(crowd.get(), first, snapshot.data(), snapshot.size(), nullptr);
            if (step == 20)
                failed += amble_crowd_restore(crowd.get(), first, snapshot.data(), snapshot.size(), nullptr);
            if (step == 30) amble_crowd_set_tags(crowd.get(), member, tag, nullptr);
            failed += amble_crowd_step(crowd.get(), worker, first, kEach, 4 * kDt, &goals, &poses, nullptr);
            failed += amble_crowd_inspect(crowd.get(), member, &report, nullptr);
        }
    }

    amble_action action;
    const char* tag;
    std::vector<int> failures = std::vector<int>(kWorkers);
};

void check_threads_agree(const char* file, const char* action, const double* place = nullptr) {
    const ModelHandle model = load_model(fixture(file));
    BusyGame in_turn(model, action, place), at_once(model, action, place);
    // The crowd that is stepped in turn shares the model with them.
    std::thread other([&] {
        for (int worker = 0; worker < kWorkers; ++worker) in_turn.play_range(worker);
    });
    on_threads([&](int worker) { at_once.play_range(worker); });
    other.join();
    CHECK(at_once.failures == std::vector<int>(kWorkers));
    CHECK(in_turn.positions == at_once.positions);
    CHECK(in_turn.roots[0] != 0);
}

}  // namespace

TEST(ranges_stepped_on_threads_equal_those_stepped_in_turn) {
    const double seat[] = {0.5, 0.5, 1};
    check_threads_agree("model.amble", "greet");
    check_threads_agree("world.amble", "sit", seat);
    check_threads_agree("stepper.amble", "hop");
    check_threads_agree("projector.amble", "hop");
}

TEST(threads_search_one_model) {
    const ModelHandle model = load_model(fixture("model.amble"));
    const std::vector<float> query(static_cast<size_t>(describe(model).features), 0.3f);
    std::vector<int32_t> poses(kWorkers, -1);
    on_threads([&](int worker) {
        const amble_search search{sizeof search, AMBLE_TREE,     "-crouch", 1,
                                  query.data(),  &poses[worker], nullptr,   nullptr};
        amble_model_search(model.get(), &search, nullptr);
    });
    CHECK(poses[0] >= 0 && poses == std::vector<int32_t>(kWorkers, poses[0]));
}

TEST(threads_share_a_poser) {
    const std::vector<char> file = fixture("poser.amble");
    amble_poser* poser = nullptr;
    CHECK(amble_poser_load(file.data(), file.size(), nullptr, &poser, nullptr) == AMBLE_OK);
    std::vector<std::vector<float>> points(kWorkers, std::vector<float>(3 * amble_poser_point_count(poser)));
    on_threads([&](int worker) {
        const amble_target hips{sizeof hips, 0, AMBLE_TARGET_POSITION, {0, 0, 0, 1}, {0, 0.7, 0}};
        auto pose = sized<amble_solved_pose>();
        pose.points = points[worker].data();
        amble_pose_solver* solver = nullptr;
        amble_pose_solver_create(poser, AMBLE_GLTF, &solver, nullptr);
        amble_pose_solver_solve(solver, &hips, 1, 0, &pose, nullptr);
        amble_pose_solver_destroy(solver);
    });
    amble_poser_destroy(poser);
    CHECK_NEAR(points[0][1], 0.7, 0.01);
    CHECK(points[0] == points[1] && points[0] == points[2]);
}
