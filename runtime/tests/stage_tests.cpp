// Each stage of the controller alone, with no crowd.
#include "controller/crowd.h"
#include "controller/tag_filter.h"
#include "handles.h"

namespace stage_tests {

using namespace amble;

constexpr float kStep = 1.0f / 60;
constexpr Root kOrigin{{}, 0, {0, 1}, 1};

// A model, and zeroed memory for the stages that carve their own.
struct Bench {
    check::ModelHandle handle = check::load_model(check::fixture("world.amble"));
    const Model& model = *handle;
    std::vector<double> memory = std::vector<double>(1 << 14);
    Carver carver{reinterpret_cast<char*>(memory.data())};
    PoseShape shape = PoseShape::of(model.skeleton, model.clips);

    PoseArray poses(int count) { return {carver.take<float>(count * shape.floats()), shape}; }
    JointTransforms joints() { return JointTransforms::in(handle->arena, model.skeleton.parents.size); }
};

TEST(steering_is_halfway_to_its_goal_after_a_halflife) {
    Steering steering;
    Goal goal{};
    goal.velocity = {0, 2};
    steering.update({goal, kOrigin, {}, 1}, {}, SteeringSprings::over(SteeringTuning{}.velocity_halflife, {}), {});
    CHECK_NEAR(steering.intent().velocity.z, 1, 0.01f);
}

TEST(a_capsule_that_does_not_give_way_is_at_a_wall) {
    Capsule capsule;
    Goal goal{};
    goal.capsule_given = true;
    goal.velocity_given = true;
    goal.velocity = {0, 1};
    CHECK(capsule.watch(goal, kOrigin, 1, kStep, {}).teleported);
    capsule.follow({0, kStep}, {}, 1, kOrigin, 1, kStep, {});
    const Capsule::Reading reading = capsule.watch(goal, kOrigin, 1, kStep, {});
    CHECK(reading.pushes_wall && length(reading.velocity) < 1e-6f);
}

TEST(a_jump_takes_off_only_when_the_capsule_keeps_rising) {
    const JumpClips parts{{0, 9}, {10, 19}, {20, 29}};
    const auto step = [&](Jump& jump, bool off_ground, float rise_speed) {
        const bool playing = jump.phase() != AMBLE_JUMP_NONE;
        jump.update({off_ground, rise_speed, 0, playing, false, false, 1}, parts, kStep, {});
        return jump.phase();
    };
    Jump up_a_step;
    for (const float speed : {12.0f, 0.0f, 0.0f, 0.0f}) CHECK(step(up_a_step, true, speed) == AMBLE_JUMP_NONE);
    CHECK(!up_a_step.in_air());
    Jump leap;
    for (int frame = 0; frame < 30; ++frame) step(leap, true, 4 - 9.8f * kStep * static_cast<float>(frame));
    CHECK(leap.in_air() && leap.phase() == AMBLE_JUMP_TAKE_OFF);
    CHECK(step(leap, false, 0) == AMBLE_JUMP_LAND && leap.touched_down());
}

TEST(a_standing_selector_searches_only_on_request) {
    Selector selector(1, {});
    selector.advance(1, {});
    CHECK(selector.need({}, false, 1, {}).search && !selector.need({}, true, 1, {}).search);
    selector.request_search(SearchReason::kTagsChanged);
    CHECK(selector.need({}, true, 1, {}).search && !selector.must_jump());
    selector.request_search(SearchReason::kActionEnded);
    CHECK(selector.must_jump());
}

TEST(idle_hold_waits_for_a_clip_that_stops_but_not_for_ever) {
    IdleHold hold;
    hold.judge({}, 1);
    CHECK(!hold.update({}, kOrigin, {0, 1}, false, 1, 0.5f, {}));
    CHECK(hold.update({}, kOrigin, {0, 1}, false, 1, 0.5f, {}));
}

TEST(a_forward_gait_is_played_backward_to_back_up_and_turned_to_strafe) {
    GaitSet forward{};
    forward.by_bearing[0] = uint64_t{1} << static_cast<int>(step_of_speed(1, 1));
    const auto plan_for = [&](Vec2 velocity, bool reversible) {
        GaitChange change;
        Intent intent{};
        intent.facing_given = true;
        intent.goal_velocity = velocity;
        change.choose(intent, 1, forward, reversible, WarpTuning{}.easy_range(), 1, {});
        return change.plan();
    };
    CHECK(plan_for({0, -1}, true).backward && !plan_for({0, -1}, false).backward);
    CHECK(!plan_for({1, 0}, true).backward);
    CHECK_NEAR(plan_for({1, 0}, true).travel_turn, -kPi / 2, 1e-5f);
}

TEST(rate_and_stride_together_make_up_the_missing_speed) {
    Warp warp;
    const TrajectoryMatch found{{0, 1.2f}, {0, 1}, 1.2f, 1, 0.5f, 1, {0, 1}};
    warp.plan(found, {}, false, 1, {});
    const Warp::Factors factors = warp.update({}, {}, 10, {});
    CHECK_NEAR(factors.rate * factors.stride, 1.2f, 0.01f);
    CHECK(factors.rate > 1 && factors.stride > 1);
}

TEST(the_root_goes_where_the_steering_says_whatever_the_clip_does) {
    RootLead lead;
    Intent intent{};
    intent.velocity = {2, 0};
    Vec2 place{};
    for (int step = 0; step < 300; ++step)
        place = place + lead.apply({{0, kStep}, 0}, {intent, kOrigin, true, true, 1, 1, 1}, kStep, {}).move;
    CHECK(length(place - Vec2{10, 0}) <= RootLeadTuning{}.max_offset + 1e-3f);
}

TEST(the_legs_turn_toward_the_travel_as_far_as_their_limit) {
    const auto angle_for = [](Vec2 travel) {
        OrientationWarp warp;
        warp.update({0, 9}, travel, 1, Spring::over(10, 10), {});
        return warp.angle();
    };
    CHECK_NEAR(angle_for({9, 9}), OrientationWarpTuning{}.share * kPi / 4, 0.01f);
    CHECK_NEAR(angle_for({-9, 0}), -OrientationWarpTuning{}.max_angle, 0.01f);
}

TEST(the_body_leans_into_speeding_up_and_straightens_at_a_steady_speed) {
    Lean lean;
    const Spring spring = Spring::over(kStep, LeanTuning{}.stiffness);
    for (int step = 0; step <= 30; ++step)
        lean.update({{0, 0.1f * static_cast<float>(step)}, {0, 1}, {}, true}, spring, {});
    CHECK(lean.angle().z > 0.1f && lean.angle().z < LeanTuning{}.max_angle);
    for (int step = 0; step < 90; ++step) lean.update({{0, 3}, {0, 1}, {}, true}, spring, {});
    CHECK(length(lean.angle()) < 1e-3f);
}

TEST(root_motion_goes_the_way_that_the_root_faces_at_its_scale) {
    RootMotion motion({}, kPi / 2, 2);
    motion.step(at_height(motion.extract({0, 0, 1}, {0, 0, 1}, 30, 0.5f).move, 0), 0);
    CHECK(length(motion.root().place - Place{1, 0, 0}) < 1e-5f);
}

TEST(a_locked_toe_stays_behind_a_root_that_glides) {
    FootLock foot;
    for (int step = 0; step < 10; ++step) {
        foot.set_contact(true, kStep, {});
        const RootMove moved{{0, step ? 0.01f : 0}, {0, 1}};
        foot.update({{}, 0, {}, 0, moved, 0, false, false, 1}, FootLockRates::over(kStep, {}), {});
    }
    CHECK_NEAR(foot.position().z, -0.09f, 1e-4f);
}

TEST(a_toe_that_is_left_behind_is_lifted_as_it_steps_up) {
    FootLock foot;
    float highest = 0;
    for (int step = 0; step < 60; ++step) {
        foot.set_contact(true, kStep, {});
        const RootMove moved{{0, step && step <= 6 ? 0.02f : 0}, {0, 1}};
        foot.update({{}, 0, {}, 0, moved, 0, true, false, 1}, FootLockRates::over(kStep, {}), {});
        highest = std::max(highest, foot.shift(0, 0, 1, {}).y);
    }
    CHECK(highest > 0.03f && foot.down() && length(foot.shift(0, 0, 1, {})) < 0.03f);
}

TEST(following_pushes_hips_out_to_the_least_distance) {
    const Vec2 push = keep_off_partner({}, {0, 0, 0.1}, kOrigin, 1, {});
    CHECK_NEAR(push.z, 0.1f - FollowingTuning{}.min_distance, 1e-5f);
}

TEST(a_tag_filter_reports_a_change_once_and_survives_a_refusal) {
    Bench bench;
    TagFilter filter = TagFilter::in(bench.carver, bench.model);
    bool changed = false;
    CHECK(filter.set("paired", changed, nullptr) == AMBLE_OK && changed);
    CHECK(filter.set("nonsense", changed, nullptr) != AMBLE_OK);
    CHECK(filter.set("paired", changed, nullptr) == AMBLE_OK && !changed);
}

TEST(a_query_holds_the_wanted_trajectory_at_its_speed_scale) {
    Bench bench;
    const Features& features = bench.model.features;
    Query query = Query::in(bench.carver, features);
    Trajectory wanted{};
    wanted.positions[0] = {0, 0.25f};
    GaitPlan gait;
    gait.query_speed_scale = 2;
    query.write_goals({}, kOrigin, wanted, gait);
    CHECK_NEAR(features.vector_at(features.positions_at, query.values()).z, 0.5f, 1e-4f);
}

TEST(a_partners_pose_fills_its_channels_and_its_joints_are_checked) {
    Bench bench;
    const Features& features = bench.model.features;
    const double positions[] = {9, 9, 9, 1, 2, 3};
    const float velocities[] = {9, 9, 9, 4, 5, 6};
    const float heading = kPi / 2;
    int32_t watched[] = {1, 1, 0, 0, 0};
    amble_goals goals{};
    goals.partner_positions = positions;
    goals.partner_velocities = velocities;
    goals.partner_heading = &heading;
    goals.partner_watched = watched;
    goals.partner_joint_count = 2;
    CHECK(check_goals(bench.model, goals, 0, 1, nullptr) == AMBLE_OK);
    const Goal goal = read_goal(goals, {}, bench.model, 1, 0);
    float buffer[kMostFeatures];
    CHECK(goal.follows && goal.partner.z == 3);
    CHECK(channel_goal(features, goal, features.partner_velocity, buffer)[1] == 6);
    CHECK(channel_goal(features, goal, features.partner_joints, buffer)[1] == 2);
    CHECK_NEAR(channel_goal(features, goal, features.partner_heading, buffer)[0], 1, 1e-6f);
    watched[4] = 2;
    CHECK(check_goals(bench.model, goals, 0, 1, nullptr) == AMBLE_BAD_ARGUMENT);
}

TEST(playback_advances_at_the_warped_rate) {
    Bench bench;
    Playback playback = Playback::in(bench.carver, bench.model);
    playback.reset();
    playback.start_at_pose(0);
    playback.set_warp(2, 1);
    AdvanceQueue advances(*bench.model.source, nullptr);
    playback.queue_advance(0.1f, advances, bench.carver.take<uint8_t>(64));
    advances.run();
    CHECK_NEAR(playback.head().frame, 0.2 * bench.model.clips.rate, 1e-4);
}

TEST(ground_align_puts_a_new_root_straight_on_the_ground) {
    Bench bench;
    GroundAlign align = GroundAlign::in(bench.carver, bench.model.skeleton, bench.model.clips);
    const GroundAlign::Inputs inputs{kOrigin, bench.poses(1)[0], {}, {}, false, false};
    const Place probes[] = {{0, 3, 0}, {0, 3, 0}, {0, 3, 0}, {0, 3, 0}, {0, 3, 0}};
    CHECK_NEAR(align.follow_with_root(inputs, probes, kStep, {}), 3, 1e-9);
}

TEST(a_foot_floor_takes_a_planted_foot_onto_a_higher_tread_and_a_lifted_one_less_far) {
    FootLock lock;
    lock.set_contact(true, kStep, {});
    FootFloor foot;
    Vec2 points[FootFloor::kProbes];
    float heights[FootFloor::kProbes];
    std::fill_n(heights, FootFloor::kProbes, 0.2f);
    for (int frame = 0; frame < 12; ++frame) {
        foot.plan({lock, {}, 1}, {0, 0.1f}, {}, points);
        foot.follow({lock, {}, 1}, heights, 0, kStep, {});
    }
    foot.settle({lock, {}, 1}, 0, 0, 0, {});
    CHECK_NEAR(foot.floor(), 0.2f, 0.005f);
    foot.settle({lock, {}, 1}, 0.15f, 0, 0, {});
    CHECK(foot.floor() < 0.15f && foot.floor() + 0.15f > 0.2f);
}

TEST(a_foot_floor_sets_off_gently_for_a_tread_and_does_not_pass_it) {
    FootLock lock;
    lock.set_contact(true, kStep, {});
    FootFloor foot;
    const FootFloor::Inputs inputs{lock, {}, 1};
    Vec2 points[FootFloor::kProbes];
    float heights[FootFloor::kProbes];
    std::fill_n(heights, FootFloor::kProbes, 0.2f);
    float last_rise = 0;
    for (int frame = 0; frame < 20; ++frame) {
        const float before = foot.floor();
        foot.plan(inputs, {0, 0.1f}, {}, points);
        foot.follow(inputs, heights, 0, kStep, {});
        foot.settle(inputs, 0, 0, kStep, {});
        CHECK((foot.floor() - before - last_rise) / (kStep * kStep) < 20 && foot.floor() < 0.21f);
        last_rise = foot.floor() - before;
    }
    CHECK_NEAR(foot.floor(), 0.2f, 0.005f);
}

TEST(an_errand_walks_toward_a_far_prop_and_is_blocked_if_it_gets_no_nearer) {
    Bench bench;
    const double at[] = {10, 0, 0};
    amble_action request{};
    request.name = "reach";
    request.at = at;
    request.any_height = 1;
    ErrandPlan plan{};
    CHECK(plan_errand(bench.model, request, {}, kOrigin, {}, {}, plan, nullptr) == AMBLE_OK);
    Errand errand(plan);
    Goal goal{};
    Errand::Entry entry{};
    for (int second = 0; second < 7; ++second)
        errand.approach({bench.model, kOrigin, {}, nullptr, false}, 1, {}, goal, entry);
    CHECK(goal.velocity.x > 0.8f && errand.stage() == AMBLE_ERRAND_BLOCKED);
}

TEST(motion_warp_and_contact_ik_close_the_gap_at_the_contact) {
    Waypoint path[] = {{{}, 0, 1, 0}, {{}, 0, 0, 1}};
    ContactTake take{};
    take.frame = 1;
    take.upper = -1;
    take.path = {path, 2};
    ErrandPlan plan{};
    plan.at = {0.3, 0.2, 0};
    const PlacedTake placed{plan, take, 1, 1};
    MotionWarp warp;
    warp.begin(placed, kOrigin, {});
    CHECK_NEAR(warp.apply({}, placed, {}, 1, kOrigin, 1, 1, {}).move.x, 0.3f, 1e-6f);
    ContactIk ik;
    ik.update({Skeleton{}, placed, kOrigin, JointTransforms{}, 1, true, -1, 0}, 1, {});
    CHECK_NEAR(ik.body_shift().y, 0.2f, 1e-6f);
}

}  // namespace stage_tests
