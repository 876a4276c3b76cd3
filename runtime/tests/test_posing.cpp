#include <cstring>
#include <limits>

#include "amble.h"
#include "check.h"

namespace {

struct Posing {
    explicit Posing(int32_t convention = AMBLE_GLTF, const amble_load_options* options = nullptr) {
        static const std::vector<char> file = check::fixture("poser.amble");
        status = amble_poser_load(file.data(), file.size(), options, &poser, &error);
        if (status == AMBLE_OK) status = amble_pose_solver_create(poser, convention, &solver, &error);
        points.resize(3 * static_cast<size_t>(amble_poser_point_count(poser)));
        rotations.resize(4 * static_cast<size_t>(amble_poser_joint_count(poser)));
        pose.points = points.data();
        pose.world_rotations = rotations.data();
    }
    ~Posing() {
        amble_pose_solver_destroy(solver);
        amble_poser_destroy(poser);
    }

    amble_target at(const char* name, double x, double y, double z) {
        amble_target target{sizeof target, -1, AMBLE_TARGET_POSITION, {0, 0, 0, 1}, {x, y, z}};
        amble_poser_find_point(poser, name, &target.point, &error);
        return target;
    }
    amble_status solve(const std::vector<amble_target>& targets, double floor = 0) {
        return amble_pose_solver_solve(solver, targets.data(), static_cast<int32_t>(targets.size()), floor, &pose,
                                       &error);
    }
    double coordinate(int point, int axis) const { return pose.origin[axis] + points[3 * point + axis]; }

    amble_status status;
    amble_error error = check::sized<amble_error>();
    amble_poser* poser = nullptr;
    amble_pose_solver* solver = nullptr;
    amble_solved_pose pose = check::sized<amble_solved_pose>();
    std::vector<float> points, rotations;
};

}  // namespace

TEST(posing_meets_a_headset_and_hands_far_from_the_origin_without_allocating) {
    check::CountingAllocator memory;
    const amble_load_options options{sizeof options, AMBLE_VECTOR_BEST, &memory.allocator};
    Posing posing(AMBLE_GLTF, &options);
    CHECK(posing.status == AMBLE_OK);
    const long requests = memory.requests;
    const std::vector<amble_target> targets = {posing.at("head", 50000, 11.5, 0),
                                               posing.at("left_hand", 50000.3, 11.1, 0.3),
                                               posing.at("RightHand", 49999.7, 11.1, 0.3)};
    CHECK(posing.solve(targets, 10) == AMBLE_OK);
    CHECK(memory.requests == requests);
    for (const amble_target& target : targets) {
        for (int axis = 0; axis < 3; ++axis)
            CHECK_NEAR(posing.coordinate(target.point, axis), target.position[axis], 0.005);
    }
}

TEST(posing_gives_the_same_pose_in_unreal_axes) {
    Posing ours, unreal(AMBLE_UNREAL);
    amble_target hand = ours.at("left_hand", 0.3, 1.2, 0.4), their_hand = unreal.at("left_hand", 40, -30, 120);
    amble_target hips = ours.at("hips", 0, 1.0, 0), their_hips = unreal.at("hips", 0, 0, 100);
    // A turn to the character's left, which is negative in a left-handed world.
    hips.flags = their_hips.flags = AMBLE_TARGET_POSITION | AMBLE_TARGET_ROTATION;
    hips.rotation[1] = 0.3f;
    their_hips.rotation[2] = -0.3f;
    CHECK(ours.solve({hand, hips}, 0.1) == AMBLE_OK && unreal.solve({their_hand, their_hips}, 10) == AMBLE_OK);
    for (int point = 0; point < amble_poser_point_count(ours.poser); ++point) {
        CHECK_NEAR(unreal.coordinate(point, 0), 100 * ours.coordinate(point, 2), 0.1);
        CHECK_NEAR(unreal.coordinate(point, 1), -100 * ours.coordinate(point, 0), 0.1);
        CHECK_NEAR(unreal.coordinate(point, 2), 100 * ours.coordinate(point, 1), 0.1);
    }
    CHECK_NEAR(unreal.rotations[2] / unreal.rotations[3], -0.3, 0.01);
}

TEST(posing_refuses_bad_targets_and_then_goes_on) {
    Posing posing;
    const amble_target unknown = posing.at("LeftHnad", 0, 1, 0);
    CHECK(std::strstr(posing.error.message, "LeftHand.tip"));
    amble_target good = posing.at("LeftHand", 0, 1, 0), not_a_number = good, no_flags = good, no_size = good;
    not_a_number.position[1] = std::numeric_limits<double>::quiet_NaN();
    no_flags.flags = no_size.size = 0;
    for (const amble_target& bad : {unknown, not_a_number, no_flags, no_size})
        CHECK(posing.solve({bad}) == AMBLE_BAD_ARGUMENT);
    CHECK(posing.solve({good, good}) == AMBLE_BAD_ARGUMENT);
    CHECK(posing.solve({}) == AMBLE_OK && posing.solve({good}) == AMBLE_OK && posing.pose.miss < 0.005f);
    CHECK(!amble_poser_point_name(posing.poser, -1) && amble_poser_point_parent(posing.poser, 0) == -1);
}

TEST(posing_leaks_nothing_when_memory_runs_out) {
    for (long failing = 0;; ++failing) {
        check::CountingAllocator memory;
        memory.fail_at = failing;
        const amble_load_options options{sizeof options, AMBLE_VECTOR_BEST, &memory.allocator};
        const amble_status status = Posing(AMBLE_GLTF, &options).status;
        CHECK(memory.live == 0);
        if (status == AMBLE_OK) break;
        CHECK(status == AMBLE_OUT_OF_MEMORY);
    }
}
