// What a game tells one member between steps, and asks of it.
#include "controller/member.h"

namespace amble {

namespace {

amble_status check_place(const double* position, double heading, amble_error* error) {
    if (std::fabs(position[0]) < 1e12 && std::fabs(position[1]) < 1e12 && std::fabs(position[2]) < 1e12 &&
        std::fabs(heading) < 1e12)
        return AMBLE_OK;
    return fail(error, AMBLE_BAD_ARGUMENT, "The position or the heading is a NaN, an infinity or a huge number.");
}

amble_status check_start(const Model& model, const amble_start& start, amble_error* error) {
    AMBLE_TRY(check_place(start.position, start.heading, error));
    if (!(start.scale == 0 || (start.scale >= 1e-3f && start.scale <= 1e3f))) {
        return fail(error, AMBLE_BAD_ARGUMENT, "A character's scale must be from 0.001 to 1000, not %g.", start.scale);
    }
    if (!(start.search_phase >= 0 && start.search_phase <= 1)) {
        return fail(error, AMBLE_BAD_ARGUMENT, "A search phase must be from 0 to 1, not %g.", start.search_phase);
    }
    if (start.from == AMBLE_START_STANDING || start.from == AMBLE_START_AT_RANDOM) return AMBLE_OK;
    if (start.from != AMBLE_START_AT_POSE)
        return fail(error, AMBLE_BAD_ARGUMENT, "`from` must be one of AMBLE_START_.");
    if (!model.has_database)
        return fail(error, AMBLE_UNSUPPORTED,
                    "This learned model has no database of frames to start from. Give a seed.");
    if (start.pose_or_seed >= static_cast<uint64_t>(model.clips.poses())) {
        return fail(error, AMBLE_BAD_ARGUMENT, "There is no such frame to start from: the model has %d.",
                    model.clips.poses());
    }
    if (!(model.clips.flags_of_pose(static_cast<int>(start.pose_or_seed)) & kDoNotUse)) return AMBLE_OK;
    return fail(error, AMBLE_BAD_ARGUMENT, "Frame %d is marked do-not-use. Start from another.",
                static_cast<int>(start.pose_or_seed));
}

amble_status play_layer(Member& player, const amble_action& request, const Action& action, const Playhead& head,
                        Convention convention, amble_error* error) {
    int layer = 0;
    AMBLE_TRY(player.layers.find_or_add(request.layer, layer, error));
    const AimAxis aim =
        request.aim_axis ? AimAxis{request.aim_joint, convention.read_direction(request.aim_axis)} : AimAxis{-1, {}};
    const LayerClip clip{action, head, aim, request.weight ? *request.weight : 1, request.additive != 0};
    player.layers.play(layer, clip, request.mask, player.playback.output());
    return AMBLE_OK;
}

int32_t which_of(int layer) { return AMBLE_UNNAMED_LAYER << layer; }

template <class Command>
void for_each_layer(int32_t which, Command command) {
    for (int layer = 0; layer < Layers::kLayers; ++layer) {
        if (which & (AMBLE_LAYER | which_of(layer))) command(layer);
    }
}

amble_layer_report report_of(const Layers& layers, int layer, const Clips& clips) {
    amble_layer_report report{};
    report.name = layer < layers.count() ? layers.name(layer) : nullptr;
    report.clip = -1;
    if (const LayerClip* playing = layers.playing(layer)) {
        report.clip = playing->head.clip;
        report.held = playing->action.is_held_at(playing->head);
        report.additive = playing->additive;
        report.time = static_cast<float>(seconds_in_clip(clips, playing->head));
        report.weight = playing->weight;
    }
    return report;
}

}  // namespace

}  // namespace amble

amble_status amble_crowd_set_tags(amble_crowd* crowd, int32_t member, const char* tags, amble_error* error) {
    AMBLE_TRY(amble::check_member(crowd, member, error));
    return amble::set_member_tags(*crowd, member, tags, error);
}

amble_status amble_crowd_reset(amble_crowd* crowd, int32_t member, const amble_start* start, amble_error* error) {
    amble_start asked{};
    AMBLE_TRY(amble::check_member(crowd, member, error));
    AMBLE_TRY(amble::read_sized(start, asked, error));
    AMBLE_TRY(amble::check_start(*crowd->model, asked, error));
    amble::reset_member(*crowd, member, asked);
    return AMBLE_OK;
}

amble_status amble_crowd_teleport(amble_crowd* crowd, int32_t member, const double position[3], const double* heading,
                                  amble_error* error) {
    using namespace amble;
    AMBLE_TRY(check_member(crowd, member, error));
    if (!position) return null_argument(error, "position");
    AMBLE_TRY(check_place(position, heading ? *heading : 0, error));
    Member moved = Member::of(*crowd, member);
    const Convention convention = crowd->convention();
    const Vec2 old_facing = moved.root().facing;
    moved.carry({convention.read_place(position), heading ? convention.angle(*heading) : moved.root().heading});
    for (Vec3& velocity : Span<Vec3>{moved.shown_joints.velocities, crowd->model->skeleton.parents.size}) {
        velocity = turn(turn_back(velocity, old_facing), moved.root().facing);
    }
    moved.fixed->steering.leave_path();
    moved.fixed->navigation.forget_place();
    moved.fixed->capsule.forget();
    moved.fixed->errand.end();
    moved.ground_align.reset();
    return AMBLE_OK;
}

amble_status amble_crowd_play(amble_crowd* crowd, int32_t member, const amble_action* action, amble_error* error) {
    using namespace amble;
    amble_action request{};
    AMBLE_TRY(check_member(crowd, member, error));
    AMBLE_TRY(read_sized(action, request, error));
    if (is_for_layer(request) && crowd->settings.selection_only) {
        return fail(error, AMBLE_UNSUPPORTED,
                    "A layer needs poses, and this character only selects clips. Play it in the engine.");
    }
    Member player = Member::of(*crowd, member);
    if (request.at) {
        ErrandPlan plan{};
        AMBLE_TRY(plan_errand(*crowd->model, request, crowd->convention(), player.root(), crowd->ground,
                              crowd->tuning.errand.plan, plan, error));
        player.playback.release_action();
        player.fixed->errand = Errand(plan);
        return AMBLE_OK;
    }
    float features[kMostFeatures];
    const float* playing = player.playback.started() ? player.playback.features(features) : nullptr;
    Action prepared{};
    Playhead head{};
    AMBLE_TRY(prepare_action(*crowd->model, request, playing, prepared, head, error));
    if (is_for_layer(request)) return play_layer(player, request, prepared, head, crowd->convention(), error);
    player.start_action(prepared, head, crowd->tuning.playback);
    player.fixed->errand.end();
    return AMBLE_OK;
}

amble_status amble_crowd_release(amble_crowd* crowd, int32_t member, int32_t which, amble_error* error) {
    AMBLE_TRY(amble::check_member(crowd, member, error));
    amble::Member player = amble::Member::of(*crowd, member);
    amble::for_each_layer(which, [&](int layer) { player.layers.release(layer); });
    if ((which & AMBLE_BODY) && player.playback.plays_request()) player.playback.release_action();
    if (which & AMBLE_BODY) player.fixed->errand.release();
    return AMBLE_OK;
}

amble_status amble_crowd_stop(amble_crowd* crowd, int32_t member, int32_t which, amble_error* error) {
    AMBLE_TRY(amble::check_member(crowd, member, error));
    amble::Member player = amble::Member::of(*crowd, member);
    amble::for_each_layer(which, [&](int layer) { player.layers.stop(layer); });
    if (which & AMBLE_BODY) player.fixed->errand.end();
    if ((which & AMBLE_BODY) && player.playback.plays_request()) {
        player.playback.stop_action();
        player.fixed->selector.request_search(amble::SearchReason::kActionEnded);
    }
    return AMBLE_OK;
}

amble_status amble_crowd_set_rate(amble_crowd* crowd, int32_t member, int32_t which, float rate, amble_error* error) {
    if (!(rate >= 0 && rate <= 100))
        return amble::fail(error, AMBLE_BAD_ARGUMENT, "An action's rate must be from 0 to 100.");
    AMBLE_TRY(amble::check_member(crowd, member, error));
    amble::Member player = amble::Member::of(*crowd, member);
    amble::for_each_layer(which, [&](int layer) { player.layers.set_rate(layer, rate); });
    if ((which & AMBLE_BODY) && player.playback.plays_request()) player.playback.set_action_rate(rate);
    return AMBLE_OK;
}

amble_status amble_crowd_set_weight(amble_crowd* crowd, int32_t member, int32_t which, float weight,
                                    amble_error* error) {
    if (!(weight >= 0 && weight <= 1))
        return amble::fail(error, AMBLE_BAD_ARGUMENT, "A layer's weight must be from 0 to 1.");
    AMBLE_TRY(amble::check_member(crowd, member, error));
    amble::Member player = amble::Member::of(*crowd, member);
    amble::for_each_layer(which, [&](int layer) { player.layers.set_weight(layer, weight); });
    return AMBLE_OK;
}

amble_status amble_crowd_find_layer(const amble_crowd* crowd, int32_t member, const char* name, int32_t* which,
                                    amble_error* error) {
    using namespace amble;
    AMBLE_TRY(check_member(crowd, member, error));
    if (!which) return null_argument(error, "which");
    int layer = 0;
    AMBLE_TRY(Member::of(*crowd, member).layers.find(name, layer, error));
    *which = which_of(layer);
    return AMBLE_OK;
}

amble_status amble_crowd_inspect_layer(const amble_crowd* crowd, int32_t member, int32_t index,
                                       amble_layer_report* report, amble_error* error) {
    using namespace amble;
    amble_layer_report theirs{};
    AMBLE_TRY(check_member(crowd, member, error));
    AMBLE_TRY(read_sized(report, theirs, error));
    if (index < 0) return fail(error, AMBLE_BAD_ARGUMENT, "Layers are numbered from 0.");
    write_sized(report_of(Member::of(*crowd, member).layers, index, crowd->model->clips), report);
    return AMBLE_OK;
}

amble_status amble_crowd_inspect(const amble_crowd* crowd, int32_t member, amble_report* report, amble_error* error) {
    using namespace amble;
    amble_report ours{};
    AMBLE_TRY(check_member(crowd, member, error));
    AMBLE_TRY(read_sized(report, ours, error));
    const Member asked = Member::of(*crowd, member);
    const Playback& playback = asked.playback;
    const Clips& clips = crowd->model->clips;
    const Convention convention = crowd->convention();
    const int dims = crowd->model->features.dims;
    if (ours.query) std::copy_n(asked.query.values(), dims, ours.query);
    if (ours.features && !playback.features(ours.features)) std::copy_n(asked.query.values(), dims, ours.features);

    ours.standing = playback.head().standing;
    ours.pose = crowd->model->has_database ? pose_at(clips, playback.head()) : -1;
    ours.action_clip = playback.plays_request() ? playback.head().clip : -1;
    ours.action_held = playback.plays_request() && playback.action().is_held_at(playback.head());
    ours.action_time = playback.plays_request() ? static_cast<float>(seconds_in_clip(clips, playback.head())) : 0;
    int first_playing = 0;
    while (first_playing < asked.layers.count() && !asked.layers.playing(first_playing)) ++first_playing;
    const amble_layer_report layer = report_of(asked.layers, first_playing, clips);
    ours.layer_clip = layer.clip;
    ours.layer_held = layer.held;
    ours.layer_time = layer.time;
    ours.rate = playback.head().rate;
    ours.stride = asked.fixed->warp.stride();
    ours.search_phase = asked.fixed->selector.phase();

    const Selector::Record& record = asked.fixed->selector.record();
    ours.searches = record.searches;
    ours.switches = record.switches;
    ours.winner = crowd->model->has_database ? record.outcome.winner : -1;
    ours.continuing = crowd->model->has_database ? record.outcome.continuing : -1;
    ours.winner_cost = record.outcome.winner_cost;
    ours.continuing_cost = record.outcome.continuing_cost;
    ours.poses_allowed = record.outcome.poses_allowed;
    ours.boxes_tested = record.outcome.boxes_tested;
    ours.poses_tested = record.outcome.poses_tested;
    convention.write_length(record.place, ours.search_position);
    ours.search_heading = convention.angle(record.heading);
    const int errand = asked.fixed->errand.stage();
    ours.errand = errand == AMBLE_ERRAND_ACTING && !playback.action().playing ? AMBLE_ERRAND_NONE : errand;
    ours.ground_correction = asked.ground_align.mean_correction(playback.output().last()) * asked.root().scale *
                             convention.units_per_metre();
    ours.jump = playback.plays_jump() ? asked.fixed->jump.phase() : AMBLE_JUMP_NONE;
    ours.journey = asked.fixed->navigation.stage();
    write_sized(ours, report);
    return AMBLE_OK;
}
