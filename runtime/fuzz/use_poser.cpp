#include "script.h"
#include "uses.h"

namespace fuzz {

namespace {

std::vector<amble_target> some_targets(Script& script, int points) {
    std::vector<amble_target> targets;
    for (int point = script.below(4); point < points; point += 1 + script.below(12)) {
        const auto flags = static_cast<uint32_t>(script.below(2) ? AMBLE_TARGET_POSITION : 1 + script.below(15));
        targets.push_back({sizeof(amble_target),
                           point,
                           flags % 4 ? flags : flags | AMBLE_TARGET_POSITION,
                           {0, script.between(-1, 1), 0.2f, 1},
                           {script.between(-0.6f, 0.6f), script.between(-0.1f, 1.8f), script.between(-0.6f, 0.6f)}});
    }
    return targets;
}

}  // namespace

bool use_poser(const Bytes& file) {
    Script script(file);
    const Owner<amble_poser> poser = loaded(amble_poser_load, amble_poser_destroy, file, script);
    if (!poser) return false;
    const int joints = amble_poser_joint_count(poser.get()), points = amble_poser_point_count(poser.get());
    auto error = sized<amble_error>();
    int32_t found = 0;
    amble_poser_find_point(poser.get(), amble_poser_point_name(poser.get(), script.below(points)), &found, &error);
    amble_poser_point_parent(poser.get(), found);
    amble_poser_find_point(poser.get(), "left_hnad", &found, &error);

    Arrays arrays;
    auto pose = sized<amble_solved_pose>();
    arrays.give(pose.local_rotations, 4 * joints);
    arrays.give(pose.local_translations, 3 * joints);
    arrays.give(pose.world_rotations, 4 * joints);
    arrays.give(pose.points, 3 * points);
    amble_pose_solver* solver = nullptr;
    amble_pose_solver_create(poser.get(), script.convention(), &solver, &error);
    const std::vector<amble_target> targets = some_targets(script, points);
    amble_pose_solver_solve(solver, targets.data(), static_cast<int32_t>(targets.size()), 0, &pose, &error);
    amble_pose_solver_destroy(solver);
    return true;
}

}  // namespace fuzz
