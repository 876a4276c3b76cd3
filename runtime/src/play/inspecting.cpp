// What a member is doing, and why.
#include "play/clip_player.h"
#include "play/crowd.h"
#include "play/footing.h"

amble_status amble_crowd_inspect(const amble_crowd* crowd, int32_t member, amble_report* report, amble_error* error) {
    using namespace amble;
    amble_report ours{};
    AMBLE_TRY(check_member(crowd, member, error));
    AMBLE_TRY(read_sized(report, ours, error));
    const Member asked = crowd->member(member);
    const MemberState& state = *asked.state;
    const Matching& matching = state.matching;
    const Clips& clips = crowd->model->clips;
    const int dims = crowd->model->features.dims;
    if (ours.query) std::copy_n(asked.query, dims, ours.query);
    if (ours.features && !asked.playing_features(ours.features)) std::copy_n(asked.query, dims, ours.features);

    ours.standing = asked.head().standing;
    ours.pose = crowd->model->has_database ? pose_at(clips, asked.head()) : -1;
    ours.action_clip = state.action.playing ? asked.head().clip : -1;
    ours.layer_clip = state.layer.action.playing ? state.layer.head.clip : -1;
    ours.action_held = state.action.playing && state.action.holds && asked.head().frame >= state.action.hold_first;
    ours.layer_held = state.layer.action.playing && state.layer.action.holds &&
                      state.layer.head.frame >= state.layer.action.hold_first;
    ours.action_time = state.action.playing ? static_cast<float>(seconds_in_clip(clips, asked.head())) : 0;
    ours.layer_time = state.layer.action.playing ? static_cast<float>(seconds_in_clip(clips, state.layer.head)) : 0;
    ours.rate = asked.head().rate;
    ours.stride = matching.stride;
    ours.search_phase = matching.phase;
    ours.searches = matching.searches;
    ours.switches = matching.switches;
    ours.winner = matching.outcome.winner;
    ours.continuing = matching.outcome.continuing;
    ours.winner_cost = matching.outcome.winner_cost;
    ours.continuing_cost = matching.outcome.continuing_cost;
    ours.poses_allowed = matching.outcome.poses_allowed;
    ours.boxes_tested = matching.outcome.boxes_tested;
    ours.poses_tested = matching.outcome.poses_tested;
    crowd->convention().write_length(matching.search_place, ours.search_position);
    ours.search_heading = crowd->convention().angle(matching.search_heading);
    ours.errand =
        state.errand.stage == AMBLE_ERRAND_ACTING && !state.action.playing ? AMBLE_ERRAND_NONE : state.errand.stage;
    ours.ground_correction = ground_correction(asked) * state.root.scale * crowd->convention().units_per_metre();
    write_sized(ours, report);
    return AMBLE_OK;
}
