#include "controller/pipeline.h"

#include "anim/local_to_model.h"
#include "anim/two_bone_ik.h"
#include "simd/lanes.h"

namespace amble {

namespace {

// Whether it plays a start, a turn or the like, which ends by itself.
bool is_passing_through(const Model& model, const Playhead& head) {
    const int pose = pose_at(model.clips, head);
    if (pose < 0 || model.gaits.of_frames.empty()) return false;
    const Gait gait = model.gaits.of_pose(pose);
    return !gait.loops && gait.speed_step < 0;
}

}  // namespace

// ---- Goals, and the first pose ----

void Pipeline::begin(const Crowd& crowd, const Workspace& workspace, int index, int slot) {
    Carver carver{crowd.block(index)};
    point_at(*crowd.model, carver);
    prefetch_range(fixed, playback.output().memory);
    crowd_ = &crowd;
    workspace_ = &workspace;
    row_ = static_cast<size_t>(index);
    sampled_ = workspace.sampled_poses.from(slot * Playback::kSampledPoses);
    events_ = workspace.events + slot * model->clips.mirror_events.size;
    result_ = {root(), {}, 0, events_};
    travel_ = {};
    play_seconds_ = 0;
}

void Pipeline::change_detail() {
    const bool made_poses = makes_poses();
    fixed->detail.set_level(goal_.detail, !playback.started());
    if (made_poses || !makes_poses() || !playback.started()) return;
    // Its joints' velocities go on from where they would have been shown.
    place_joints();
    shown_joints.update(workspace_->joints.positions, root(), root(), 0);
    shown_rotations.update(workspace_->joints, 0, 0);
}

void Pipeline::restart_feet() {
    for (int leg = 0; leg < feet().count(); ++leg)
        foot_locks[leg] = FootLock(toe_position(model->skeleton.legs[leg], workspace_->joints));
}

void Pipeline::read_goals(const amble_goals& goals, float seconds) {
    goal_ = read_goal(goals, crowd_->convention(), *model, root().scale, row_);
    goal_.speed *= fixed->variety.pace(tuning().variety);
    if (seconds > 0 || !playback.started()) change_detail();
    if ((seconds > 0 || !playback.started()) && tag_filter.imply(goal_.follows))
        fixed->selector.request_search(SearchReason::kTagsChanged);
    if (seconds == 0) return;
    if (has_platform(goals)) carry(ride_platform(goals, crowd_->convention(), root(), row_));

    const Capsule::Reading reading = fixed->capsule.watch(goal_, root(), size(), seconds, tuning().capsule);
    goal_.velocity = reading.velocity;
    if (reading.pushes_wall) fixed->steering.stop_at(fixed->capsule.wall());
    if (!reading.teleported) return;
    // That is no motion of its joints.
    result_.root_before.place = result_.root_before.place + (reading.root_place - root().place);
    fixed->root_motion.teleport(reading.root_place, root().heading);
    ground_align.land_again();
}

void Pipeline::choose_first_pose() {
    if (fixed->start_from == AMBLE_START_STANDING) {
        const Goal asked = goal_;
        goal_.path = nullptr;
        goal_.trajectory_positions = nullptr;
        goal_.trajectory_facings = nullptr;
        MatchJob job{};
        plan_search(job);
        model->source->match({&job, 1}, workspace_->for_source);
        finish_search(job);
        goal_ = asked;
        return;
    }
    if (fixed->start_from == AMBLE_START_AT_POSE) {
        playback.start_at_pose(static_cast<int>(fixed->pose_or_seed));
    } else {
        playback.start_at_random(tag_filter.choice(), fixed->pose_or_seed, workspace_->for_source);
    }
    fixed->selector.drop_requests();
}

void Pipeline::start_if_new() {
    if (playback.started()) return;
    if (!playback.action().playing) choose_first_pose();
    SampleQueue samples(*model->source, workspace_->for_source);
    queue_samples(samples);
    samples.run();
    steady_hips(Playback::kNewestPose, 0);
    playback.start(sampled_[Playback::kNewestPose], driven_motion());
    layers.start(playback.output().last());
    fixed->steering.start_at(turn(playback.root_velocity(), root().facing));

    place_joints();
    fixed->look_at.start(model->skeleton, workspace_->joints);
    restart_feet();
    place_legs();
    shown_joints.update(workspace_->joints.positions, root(), root(), 0);
    shown_rotations.restart(workspace_->joints);
    fixed->has_shown = true;
}

void Pipeline::land_if_new() {
    if (ground_align.landed()) return;
    const double before = root().place.y;
    Probes probes = workspace_->probes;
    place_joints();
    lay_ground_probes(probes);
    crowd_->ground.measure(probes, crowd_->convention());
    read_ground_probes(probes.places, 0);
    // That is no motion of its joints.
    result_.root_before.place.y += root().place.y - before;
    place_legs();
    shown_joints.update(workspace_->joints.positions, root(), root(), 0);
    shown_rotations.update(workspace_->joints, 0, 0);
}

// ---- Steering and selection ----

void Pipeline::run_errand(float seconds) {
    Errand& errand = fixed->errand;
    if (errand.stage() == AMBLE_ERRAND_ACTING && !playback.action().playing) errand.end();
    if (errand.stage() == AMBLE_ERRAND_WALKING && !playback.action().playing) {
        float features[kMostFeatures];
        const bool stopped = fixed->idle_hold.stopping() || playback.head().standing;
        const Errand::Inputs inputs{*model, root(), playback.root_velocity(), playback.features(features), stopped};
        if (Errand::Entry entry{}; errand.approach(inputs, seconds, tuning().errand, goal_, entry)) {
            fixed->motion_warp.begin(placed_take(), root(), playback.root_velocity());
            fixed->contact_ik.begin();
            start_action(entry.action, entry.head, tuning().playback);
        }
    }
    if (errand.stage() != AMBLE_ERRAND_ACTING) return;
    playback.hurry_action(fixed->motion_warp.time_contact(placed_take(), playback.head().frame, playback.action().rate,
                                                          seconds, tuning().motion_warp));
}

void Pipeline::run_actions(float seconds) {
    const Capsule& capsule = fixed->capsule;
    Jump& jump = fixed->jump;
    const float asked_speed = length(intent().goal_velocity);
    if (playback.action().playing && playback.update_action(seconds, asked_speed, events_, tuning().playback))
        fixed->selector.request_search(SearchReason::kActionEnded);
    const Jump::Inputs inputs{capsule.airborne(),
                              capsule.rise_speed(),
                              std::max(asked_speed, length(capsule.velocity())),
                              playback.plays_jump(),
                              playback.plays_request(),
                              model->jump.is_afloat(tag_filter.choice().rules),
                              size()};
    const Jump::Cue cue = jump.update(inputs, model->jump, seconds, tuning().jump);
    if (jump.touched_down()) playback.touch_down();
    if (cue == Jump::Cue::kMatch) {
        playback.stop_action();
        fixed->selector.request_search(SearchReason::kActionEnded);
    } else if (cue == Jump::Cue::kPlay) {
        Action action{};
        Playhead head{};
        jump.prepare(model->clips, model->jump, tuning().jump, action, head);
        start_action(action, head, tuning().playback);
    }
}

Surroundings Pipeline::surroundings(float elapsed) const {
    const float scale = root().scale;
    return {crowd_->obstacles,
            tuning().navigation.avoidance.enabled ? &crowd_->neighbours : nullptr,
            static_cast<int>(row_),
            root().place,
            intent().velocity * scale,
            tuning().navigation.radius * scale,
            elapsed};
}

// It finds its own way, or has nowhere to go and may make way.
bool Pipeline::navigates() const {
    const int errand = fixed->errand.stage();
    if (errand == AMBLE_ERRAND_WALKING || errand == AMBLE_ERRAND_ACTING) return false;
    if (goal_.path || goal_.has_destination) return true;
    const bool steered = goal_.velocity_given || goal_.capsule_given || goal_.trajectory_positions || is_authored();
    return !steered && (tuning().navigation.avoidance.enabled || !crowd_->obstacles.empty());
}

void Pipeline::navigate(const Tick& tick, float elapsed) {
    if (!navigates()) return fixed->navigation.stand_by();
    const Navigation::Inputs inputs{surroundings(elapsed),
                                    root(),
                                    size() * root().scale,
                                    goal_.path ? fixed->steering.progress_on(*goal_.path) : 0,
                                    tick.steering.velocity.lag(),
                                    fixed->variety.lateness(),
                                    playback.plays_request() && !playback.is_code_driven()};
    fixed->navigation.update(inputs, tick.seconds, tuning().navigation, goal_);
}

void Pipeline::steer(const Tick& tick, float elapsed) {
    if (fixed->errand.stage() != AMBLE_ERRAND_NONE) run_errand(tick.seconds);
    navigate(tick, elapsed);
    fixed->steering.update(steering_inputs(), fixed->idle_hold.stopping(), tick.steering, tuning().steering);
    if (fixed->navigation.is_near_something()) {
        const Surroundings around = surroundings(elapsed);
        const Vec2 allowed = fixed->navigation.limit(around, tuning().navigation);
        if (length(allowed - around.velocity) > 0) fixed->steering.limit(allowed * (1 / root().scale));
    }
    const bool had_feet = places_feet();
    const bool exact = is_authored() || fixed->capsule.airborne() || fixed->errand.stage() == AMBLE_ERRAND_WALKING;
    play_seconds_ = fixed->detail.advance(tick.seconds, exact, fixed->selector.phase(), tuning().detail);
    if (places_feet() && !had_feet) {
        place_joints();
        restart_feet();
    }
    if (plays()) run_actions(play_seconds_);
}

void Pipeline::build_query() {
    GaitChange& gait_change = fixed->gait_change;
    fixed->steering.predict(steering_inputs(), history, fixed->capsule.place(), tuning().steering, search_.wanted);
    // Only stored frames can be played backward, and an errand's last step is too short to be worth it.
    const bool reversible = !model->gaits.of_frames.empty() && fixed->errand.stage() != AMBLE_ERRAND_WALKING;
    gait_change.choose(intent(), search_.wanted.mean_speed(model->features.trajectory_times),
                       model->gaits.among(tag_filter.choice().allowed), reversible, tuning().warp.easy_range(), size(),
                       tuning().gait_change);
    if (goal_.follows) gait_change.drop_forced_search();
    // A leap in place resembles only the oddest poses, so matching resumes from the pose that it left.
    const bool leapt = playback.head().action && playback.action().code_driven;
    if (float features[kMostFeatures]; !leapt && playback.features(features)) query.start_from(features);
    const float added_turn = gait_change.added_turn(intent(), root(), tuning().gait_change);
    search_.of_clips = search_.wanted.turned(model->features.trajectory_times,
                                             gait_change.plan().travel_turn - added_turn, -added_turn);
    query.write_goals(goal_, root(), search_.of_clips, gait_change.plan());
    if (search_.standing && tuning().variety.amount > 0)
        query.nudge_pose([&](int dim) { return fixed->variety.taste(dim, tuning().variety); });
}

bool Pipeline::plan_search(MatchJob& job) {
    const float seconds = play_seconds_;
    Selector& selector = fixed->selector;
    selector.advance(seconds, tuning().selector, fixed->detail.search_slowdown(tuning().detail));
    if (playback.action().playing) return false;
    const bool was_standing = playback.head().standing;
    search_.standing = !goal_.follows && fixed->idle_hold.update(intent(), root(), playback.root_velocity(),
                                                                 was_standing, size(), seconds, tuning().idle_hold);
    if (search_.standing != was_standing) selector.request_search(SearchReason::kStandingChanged);
    if (!selector.must_jump() && seconds > 0 && !playback.look_ahead(seconds, tuning().playback))
        selector.request_search(SearchReason::kClipEnded);
    const Selector::Need need = selector.need(intent(), search_.standing, size(), tuning().selector);
    if (!need.search) return false;

    build_query();
    GaitChange& gait_change = fixed->gait_change;
    if (need.new_input) gait_change.note_new_input();
    const bool abrupt = gait_change.is_abrupt(fixed->warp.speed_warp(), tuning().gait_change);
    search_.transition = playback.prepare_jump(abrupt, selector.must_jump(), tuning().playback);
    search_.clip_before = playback.head().clip;
    job = {};
    selector.prepare(model->clips, playback.head(), need.new_input, gait_change.plan().forces_query, tuning().selector,
                     job);
    job.cursor = playback.cursor();
    job.query = query.values();
    job.tags = tag_filter.choice();
    job.kinds = tag_filter.kinds(search_.standing, IdleHold::wants_rest(intent()));
    job.must_jump |= gait_change.plan().forces_search;
    job.gaits = goal_.follows ? nullptr : gait_change.gaits_to_search(intent().facing_given);
    return true;
}

void Pipeline::lay_terrain_probes(Probes& probes) const {
    query.lay_terrain_probes(root(), search_.wanted, size(), probes);
}

const Place* Pipeline::read_terrain_probes(const Place* probes) {
    return query.write_terrain(probes, ground_align.floors(), root(), size());
}

// Tells the stages that act on it how the playing pose compares with what was wanted.
void Pipeline::judge_match(bool jumped, float seconds_since_search) {
    float features[kMostFeatures];
    const Vec2 velocity = playback.root_velocity();
    const Trajectory matched = trajectory_of_pose(model->features, playback.features(features), velocity);
    const TrajectoryMatch found = compare_trajectories(model->features.trajectory_times, search_.of_clips, matched);
    fixed->idle_hold.judge(found, size());
    if (found.mean_seconds == 0) return;

    GaitChange& gait_change = fixed->gait_change;
    gait_change.judge(intent(), {found, is_passing_through(*model, playback.head()), seconds_since_search}, size(),
                      tuning().gait_change);
    fixed->warp.plan(found, gait_change.plan(), jumped, size(), tuning().warp);
}

// Members that set off or come to rest together would all enter a loop at one frame, and march in step. A source with
// a stepper cannot be moved on.
void Pipeline::vary_phase() {
    const bool from_rest = !playback.started() || length(playback.root_velocity()) < kAtRest * size();
    if (playback.head().clip == search_.clip_before || goal_.follows || model->source->memory_floats() > 0) return;
    if (from_rest || search_.standing) playback.skip_to(fixed->variety.frame_in_loop(model->clips, playback.head()));
}

void Pipeline::finish_search(const MatchJob& job) {
    if (job.jumped) vary_phase();
    if (playback.finish_search(search_.transition, job.jumped, search_.standing, play_seconds_))
        fixed->idle_hold.release_hips();
    if (goal_.follows || search_.standing) {
        fixed->gait_change = {};
        fixed->warp.relax();
    } else {
        judge_match(job.jumped, fixed->selector.seconds_since_search());
    }
    fixed->selector.finish(job, intent(), root());
}

// ---- Playback and the root ----

void Pipeline::queue_start(SampleQueue& samples) {
    const float seconds = play_seconds_;
    const Warp::Factors factors =
        fixed->warp.update(playback.head(), fixed->gait_change.plan(), seconds, tuning().warp);
    const float on_slope = playback.head().action || playback.head().standing ? 1 : ground_align.stride();
    // With no foot IK to change the stride, the rate does all.
    const float stride = factors.stride * on_slope;
    const float lost = 1 + (1 / stride - 1) * (1 - fixed->detail.feet());
    playback.set_warp(factors.rate / (on_slope * lost), stride * lost);
    playback.queue_start(seconds, samples, sampled_);
}

void Pipeline::steady_hips(int sampled_pose, float seconds) {
    if (!playback.head().standing) return;
    fixed->idle_hold.steady_hips(model->skeleton, model->clips, sampled_[sampled_pose], seconds, tuning().idle_hold);
}

RootStep Pipeline::lead_root(RootStep animated, float seconds) {
    const bool dances = !tuning().idle_hold.enabled && length(intent().goal_velocity) == 0;
    const bool moves = !is_authored() && !dances && may_warp();
    const bool turns = playback.is_code_driven() || (!is_authored() && (!dances || intent().facing_given));
    const float span = size() * std::sqrt(static_cast<float>(feet().count()) / 2);
    const float share = fixed->warp.speed_share(playback.root_velocity(), intent(), tuning().warp);
    const RootStep step = fixed->root_lead.apply(animated, {intent(), root(), moves, turns, share, size(), span},
                                                 seconds, tuning().root_lead);
    if (!turns) fixed->steering.trail(step.move * (1 / seconds), static_cast<float>(root().heading) + step.turn);
    return step;
}

RootMove Pipeline::move_root(float seconds, float capsule_share) {
    const Inertializer& poses = playback.output();
    RootStep step = lead_root(fixed->root_motion.extract(*poses.before_last().root_motion, *poses.last().root_motion,
                                                         model->clips.rate, seconds),
                              seconds);
    if (goal_.follows || fixed->following.is_easing()) {
        float features[kMostFeatures];
        const float* playing = goal_.follows && !playback.action().playing ? playback.features(features) : nullptr;
        const Following::Inputs inputs{model->features, playing, query.values(), fixed->selector.record().heading,
                                       goal_.partner,   root(),  size()};
        step = fixed->following.apply(step, inputs, seconds, tuning().following);
    }
    if (is_making_contact()) {
        step = fixed->motion_warp.apply(step, placed_take(), playback.action(), playback.head().frame, root(), size(),
                                        seconds, tuning().motion_warp);
    }
    Capsule& capsule = fixed->capsule;
    Vec3 move = at_height(step.move, 0);
    if (capsule.known()) {
        const Capsule::Pull pull =
            capsule.follow(step.move, goal_.capsule, capsule_share, root(), size(), seconds, tuning().capsule);
        fixed->steering.yield_to(capsule.velocity(), pull.yield);
        move = pull.move;
    }
    result_.move = result_.move + step.move + capsule.wall_probe(size(), seconds, tuning().capsule);
    result_.turn += step.turn;
    const RootMove moved = fixed->root_motion.step(move, step.turn);
    history.update(moved, seconds);
    return moved;
}

RootMove Pipeline::keep_apart(RootMove moved) {
    if (!goal_.partner_given || fixed->capsule.known()) return moved;
    const Vec3 hips = workspace_->joints.positions[model->skeleton.hips];
    const Vec2 push = keep_off_partner(hips, goal_.partner, root(), size(), tuning().following);
    fixed->root_motion.push(push);
    result_.move = result_.move + push;
    return {moved.move + turn(turn_back(push, root().facing), moved.turned), moved.turned};
}

// The first curves are the legs' contacts, and the first events their footsteps.
void Pipeline::update_contacts(float seconds) {
    const float* contacts = playback.output().last().curves;
    for (int leg = 0; leg < feet().count(); ++leg) {
        const bool down = contacts[leg] > 0.5f && !fixed->jump.in_air();
        if (foot_locks[leg].set_contact(down, seconds, tuning().foot_lock)) events_[leg] = 1;
    }
}

// A large crowd does not fit in the cache. All that is shown lies between its poses and its layers.
void Pipeline::prefetch_poses() const { prefetch_range(playback.output().memory, shown_rotations.end()); }

void Pipeline::animate(const Tick& tick, float capsule_share) {
    if (plays()) {
        steady_hips(Playback::kNewestPose, play_seconds_);
        if (playback.blend_due()) steady_hips(Playback::kStartPose, 0);
        playback.blend(sampled_, driven_motion(), play_seconds_, tuning().playback);
    }
    const RootMove moved = move_root(tick.seconds, capsule_share);
    travel_ = turn_back(moved.move, moved.turned) * per_second(tick.seconds);
    update_contacts(tick.seconds);
    if (crowd_->settings.selection_only) return;
    if (layers.shows()) {
        layers.update(played_pose(), turn_back(goal_.aim, root().facing), tick.seconds, workspace_->for_layers, events_,
                      tuning().layers);
    }
    if (!makes_poses()) return;
    if (places_feet()) fit_pose(moved, tick);
    place_joints();
    update_modifiers(keep_apart(moved), tick);
}

// ---- Pose modifiers ----
// Each is updated in every part of a step, from the animated joints, and applied once, when the pose is shown.

// Warps the pose to the way that the root really went.
void Pipeline::fit_pose(RootMove moved, const Tick& tick) {
    const Vec2 animated = playback.root_velocity();
    const bool warps = !is_authored() && may_warp();
    const Vec2 travel = warps ? travel_ : animated;
    OrientationWarp& orientation = fixed->orientation_warp;
    if (model->skeleton.spine_joints)
        orientation.update(animated, travel, size(), tick.orientation, tuning().orientation_warp);
    fixed->warp.fit_stride(turn(animated, direction_of(orientation.angle())), travel, size(), tick.stride,
                           tuning().warp);
    const bool leans = warps && !layers.aims();
    fixed->lean.update({travel_, moved.turned, *playback.output().last().root_motion, leans}, tick.lean, tuning().lean);
}

// Playback's pose at the time that is shown. One that is interpolated takes the place of a sampled one.
Pose Pipeline::played_pose() const {
    const Inertializer& played = playback.output();
    if (fixed->detail.lead() == 0) return played.last();
    const Pose between = sampled_[Playback::kNewestPose];
    const float back = saturate(fixed->detail.lead() * per_second(played.state->last_seconds));
    played.shape.mix(played.last(), played.before_last(), back, between);
    return between;
}

void Pipeline::place_joints() const {
    Pose pose = layers.shows() ? layers.output().last() : played_pose();
    if (const float moving = fixed->detail.small_joints();
        moving < 1 && fixed->has_shown && !model->skeleton.small_joints.empty()) {
        const Pose held = sampled_[Playback::kStartPose];
        sampled_.shape.copy(pose, held);
        for (const int joint : model->skeleton.small_joints) {
            const Quat shown = shown_rotations.locals()[joint];
            held.rotations[joint] = moving > 0 ? mix(shown, pose.rotations[joint], square(moving)) : shown;
        }
        pose = held;
    }
    local_to_model(model->skeleton, model->clips, pose, workspace_->joints, posture());
}

void Pipeline::update_look(float seconds) {
    const int head = model->skeleton.head;
    if (head < 0) return;
    fixed->look_at.update({root().point(goal_.look_at), goal_.look_weight, workspace_->joints.positions[head],
                           shown_joints.positions[head], layers.aims() || is_making_contact(), size()},
                          seconds, tuning().look_at);
}

void Pipeline::update_modifiers(RootMove moved, const Tick& tick) {
    if (goal_.look_weight > 0 || fixed->look_at.shows()) update_look(tick.seconds);
    const JointTransforms& joints = workspace_->joints;
    if (is_making_contact()) {
        const PlacedTake placed = placed_take();
        fixed->contact_ik.update({model->skeleton, placed, root(), joints, playback.head().frame,
                                  fixed->motion_warp.is_before_contact(placed.take),
                                  model->clips.actions[placed.take.action].hold_last, ground_align.hip_rise()},
                                 tick.seconds, tuning().contact_ik);
    } else {
        fixed->contact_ik.fade(tick.seconds, tuning().contact_ik);
    }
    if (places_feet()) update_feet(moved, tick);
}

void Pipeline::update_feet(RootMove moved, const Tick& tick) {
    const JointTransforms& joints = workspace_->joints;
    const float speed = length(moved.move) * per_second(tick.seconds);
    const bool in_place = !is_authored() && length(playback.root_velocity()) < kAtRest * size();
    for (int index = 0; index < feet().count(); ++index) {
        const Leg& leg = model->skeleton.legs[index];
        const Vec3 toe = toe_position(leg, joints);
        const float height =
            toe.y + ground_align.toe_rise(index, playback.output().last()) - ground_align.floors()[index];
        const Vec2 from_hip = on_ground(ankle_position(leg, joints) - joints.positions[leg.hip]);
        Vec2 warp = fixed->warp.toe_shift(from_hip);
        if (ground_align.landed())
            warp = warp + ground_align.toe_shift(index, on_ground(toe - joints.positions[leg.hip]) + warp, travel_,
                                                 tuning().ground_align);
        const bool may_settle = in_place && FootLock::can_spare_one(feet());
        foot_locks[index].update({on_ground(toe), height, warp, fixed->warp.flattening(tuning().warp), moved, speed,
                                  may_settle, is_authored(), size(), length(intent().acceleration)},
                                 tick.foot_lock, tuning().foot_lock);
    }
}

GroundAlign::Inputs Pipeline::ground_inputs() const {
    return {root(),
            playback.output().last(),
            travel_,
            places_feet() ? feet() : Span<FootLock>{},
            fixed->capsule.known(),
            fixed->jump.in_air()};
}

void Pipeline::lay_ground_probes(Probes& probes) {
    ground_align.lay_probes(ground_inputs(), workspace_->joints, tuning().ground_align, probes);
}

const Place* Pipeline::read_ground_probes(const Place* probes, float seconds) {
    const GroundAlign::Inputs inputs = ground_inputs();
    fixed->root_motion.set_height(ground_align.follow_with_root(inputs, probes, seconds, tuning().ground_align));
    return ground_align.follow_with_legs(inputs, probes, seconds, tuning().ground_align);
}

// Sums what the stages want of the hips and of each toe, so that a leg is solved once.
void Pipeline::place_legs() const {
    const Skeleton& skeleton = model->skeleton;
    const JointTransforms& joints = workspace_->joints;
    const Pose pose = playback.output().last();
    const float weight = fixed->detail.feet();
    const float hip_rise = weight * (ground_align.hip_rise() - fixed->warp.hip_drop(size(), tuning().warp) -
                                     fixed->lean.hip_drop(size(), tuning().lean));
    const Vec3 body = fixed->contact_ik.body_shift() + weight_shift(skeleton, posture()) + Vec3{0, hip_rise, 0};
    if (dot(body, body) > 0) move_hips(skeleton, body, joints);
    if (weight == 0) return;
    const auto weighted = [&](Quat rotation) { return weight < 1 ? mix(kNoRotation, rotation, weight) : rotation; };
    const bool pitches = ground_align.pitch() != 0;
    const Quat unpitch = pitches ? inverse(weighted(ground_align.pitch_turn())) : kNoRotation;
    const Vec3 pivot = pitches ? middle_of_hips(skeleton, joints) : Vec3{};
    if (pitches) turn_body(skeleton, inverse(unpitch), joints);
    for (int index = 0; index < skeleton.legs.count(); ++index) {
        const Leg& leg = skeleton.legs[index];
        // The feet go back to where they were before the body pitched.
        const Vec3 pitched = toe_position(leg, joints);
        const Vec3 toe = pitches ? pivot + rotate(unpitch, pitched - pivot) : pitched;
        const Quat tilt = pitches ? weighted(ground_align.tilt(index)) * unpitch : weighted(ground_align.tilt(index));
        const float rise = ground_align.toe_rise(index, pose);
        const float height =
            toe.y - body.y + rise - ground_align.floors()[index] + fixed->capsule.landing_dip(tuning().capsule);
        const Vec3 shift = foot_locks[index].shift(rise, height, size(), tuning().foot_lock) * weight - body;
        solve_two_bone_ik(skeleton, leg, shift + (toe - pitched), joints, tilt);
    }
}

void Pipeline::apply_modifiers(float seconds) const {
    place_legs();
    if (fixed->look_at.shows()) fixed->look_at.apply(model->skeleton, workspace_->joints, tuning().look_at);
    if (ground_align.landed() && places_feet() && !playback.action().playing)
        ground_align.calm_knees(shown_joints.positions, travel_, seconds, workspace_->joints, tuning().ground_align);
    fixed->contact_ik.apply(model->skeleton, workspace_->joints, tuning().contact_ik);
}

void Pipeline::show(float seconds, const amble_poses& poses) const {
    write_selection(model->skeleton, model->clips, selection(), result_, crowd_->convention(), poses, row_);
    if (!makes_poses()) return;
    apply_modifiers(seconds);
    shown_joints.update(workspace_->joints.positions, root(), result_.root_before, seconds);
    shown_rotations.update(workspace_->joints, static_cast<float>(root().heading - result_.root_before.heading),
                           seconds);
    write_joints(model->skeleton, root(), workspace_->joints, shown_joints.velocities, &shown_rotations,
                 crowd_->convention(), poses, row_);
}

}  // namespace amble
