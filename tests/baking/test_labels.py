"""Loops, trajectories at the ends of clips, floors, flags, tags and actions."""

import numpy as np
import pytest

import amble
from amble.baking.bake import bake_database
from amble.baking.names import other_side, tag_from_name
from amble.errors import AmbleError
from amble.generated.actor import generated_clips, generated_take
from amble.model.database import NEVER_JUMPED_TO, PoseFlag
from amble.model.report import model_report
from amble.motion.spans import spans
from tests.baking.game_clips import cycle, joined, moved, on_the_spot, posed, t_pose, turned
from tests.baking.test_database import channel_values


def tags_of(database, clip):
    """The stretches of frames that each of the clip's tags covers."""
    columns = database.frame_tags[database.find_clip(clip).frames].T
    return {tag: spans(column) for tag, column in zip(database.tags, columns, strict=True) if column.any()}


@pytest.mark.parametrize(("take", "repeat_first"), [("walk", True), ("run", False)])
def test_a_loop_on_the_spot_travels_steadily_wraps_and_is_searchable_throughout(take, repeat_first):
    clip, speed = cycle(take)
    database = bake_database(on_the_spot(clip)[: len(clip) - 1 + repeat_first])
    assert (database.clips[0].loop, len(database)) == (True, len(clip) - 1)
    assert not database.flagged(NEVER_JUMPED_TO).any()
    np.testing.assert_allclose(database.root_motion(), [[0, speed, 0]] * len(database), atol=0.04 * speed)
    np.testing.assert_allclose(channel_values(database, "trajectory_positions")[:, -1], speed, rtol=0.04)
    assert database.curves().any(axis=1).mean() > 0.5


def test_a_loop_that_is_no_whole_number_of_frames_is_fitted_to_one_and_has_no_seam():
    clip, _ = cycle()
    database = bake_database(clip.replace(fps=61.7))
    assert len(database) * database.clips[0].frame_seconds == pytest.approx((len(clip) - 1) / 61.7)
    _, positions = database.skeleton.to_world(*database.local_pose())
    kinks = np.linalg.norm(np.diff(np.vstack([positions, positions[:2]]), 2, axis=0), axis=-1).max(axis=1)
    assert kinks[-2:].max() <= kinks[:-2].max() * 1.2


def test_a_stance_with_turned_hips_faces_the_way_that_it_was_animated():
    clip = posed(30, {"Hips": (0, 0.7, 0), "Neck": (0, -0.7, 0)})
    hips = bake_database(clip).local_pose()[0][0, 0]
    np.testing.assert_allclose(hips, [0, np.sin(0.35), 0, np.cos(0.35)], atol=1e-3)
    np.testing.assert_allclose(bake_database(turned(posed(30), 0.7)).local_pose()[0][0, 0], [0, 0, 0, 1], atol=0.02)


@pytest.mark.parametrize("name", ["walk_arcs", "run_arcs"])
def test_the_trajectory_goes_on_past_the_end_as_the_uncut_take_does(name):
    take = generated_take(name)
    turning = np.abs(np.diff(take.headings)) * 60
    steadiness = [np.ptp(turning[at - 60 : at + 60]) + (turning[at] < 0.3) for at in range(90, len(turning) - 60)]
    end = 90 + int(np.argmin(steadiness))
    whole, cut = (
        channel_values(bake_database(clip, recipe={"clips": [{"match": "*", "loop": False}]}), "trajectory_positions")
        for clip in (take.clip[end - 90 : end + 90], take.clip[end - 90 : end])
    )
    assert np.abs(cut[75] - whole[75]).max() < 0.15 * take.speeds[end]


def test_a_stop_that_is_cut_short_comes_to_rest_and_its_standing_end_is_searchable():
    take = generated_take("walk")
    stopped = np.flatnonzero(take.speeds > 0)[-1]
    slowing = np.flatnonzero(take.speeds > 0.4 * take.speeds.max())[-1]
    cut = bake_database(take.clip[slowing - 90 : slowing])
    assert channel_values(cut, "trajectory_positions")[-1, -1] < 0.3
    assert spans(cut.flagged(PoseFlag.ENDING)) == [(78, 90)]
    whole = bake_database(take.clip[stopped - 90 : stopped + 40])
    assert not whole.clips[0].loop
    assert whole.flags[-1] == PoseFlag.STILL


def test_the_end_of_a_stop_is_not_still_where_there_is_a_real_idle():
    take = generated_take("walk")
    stopped = np.flatnonzero(take.speeds > 0)[-1]
    database = bake_database([take.clip[stopped - 90 : stopped + 40], generated_take("stand").clip])
    assert spans(database.flagged(PoseFlag.STILL)) == [(130, len(database))]


def test_a_trajectory_does_not_promise_what_steering_leaves_out():
    take = generated_take("walk")
    setting_out = np.flatnonzero(take.speeds > 0)[0]
    database = bake_database(
        take.clip, recipe={"clips": {"match": "*", "start": setting_out / 60, "end": 4, "tags": "jump"}}
    )
    assert np.abs(channel_values(database, "trajectory_positions")[:setting_out]).max() < 0.02


def test_a_clip_shorter_than_the_horizon_is_mostly_searchable_and_can_pause():
    database = bake_database(cycle()[0][:18])
    assert spans(~database.flagged(NEVER_JUMPED_TO)) == [(0, 12)]
    assert database.flagged(PoseFlag.PAUSE)[:12].sum() == 3


def test_only_standing_is_still_and_only_other_things_are_tagged():
    database = bake_database([clip.replace(name=f"take{index}") for index, clip in enumerate(generated_clips())][-8:])
    for index, clip in list(enumerate(generated_clips()))[-8:]:
        take, frames = generated_take(clip.name), database.find_clip(f"take{index}").frames
        still = database.flagged(PoseFlag.STILL)[frames]
        assert database.flagged(PoseFlag.STILL | PoseFlag.PAUSE)[frames].any()
        assert take.speeds[: len(still)][still].max(initial=0) < 0.1
        expected = {"crouch": ["crouch"], "jump": ["jump"], "punch": ["activity"], "wave": ["activity"]}
        assert list(tags_of(database, f"take{index}")) == expected.get(clip.name, [])
    assert len(database.actions) == 3


def test_in_a_long_take_only_the_range_that_is_not_locomotion_is_tagged():
    walk, jump = generated_take("walk").clip, generated_take("jump").clip
    database = bake_database(joined(moved(walk, -walk.translations[-1, 0] * [1, 0, 1]), jump, walk))
    ((start, stop),) = tags_of(database, 0)["jump"]
    airborne = len(walk) + np.flatnonzero(~generated_take("jump").contacts.any(axis=1))
    assert len(walk) - 30 < start < airborne[0] < airborne[-1] < stop < len(walk) + len(jump) + 30
    assert database.actions == ()


@pytest.mark.parametrize(
    ("name", "tag"),
    [
        ("fight1_subject2_walk", None),
        ("pushAndFall1_subject4_stand", None),
        ("Hitman/Walking/mixamo.com", None),
        ("Running Jump/mixamo.com", "jump"),
        ("Lib/Armature|Jump_Start", "jump"),
        ("RifleWalkFwd", "aim"),
        ("crouch/walk_01", "crouch"),
        ("SwordGuy/Death01", "die"),
        ("fight1_walk", None),
        ("fightAndSports1_subject4_backward", None),
        ("Falling Idle", "fall"),
        ("Jump Backward", "jump"),
        ("Attack1_Back", "fight"),
        ("Flying Back Death", "die"),
        ("Punches", "fight"),
        ("crouchwalk", "crouch"),
        ("sword and shield walk", "armed"),
        ("sword and shield death", "die"),
        ("Lib/Armature|Roll|BaseLayer", "roll"),
    ],
)
def test_names_that_say_what_a_clip_shows(name, tag):
    assert tag_from_name(name) == tag


def test_a_set_that_is_all_one_thing_is_still_steered():
    database = bake_database([cycle(name="rifle_walk")[0], posed(30, name="rifle_idle"), generated_take("punch").clip])
    assert (database.tags, database.opt_in_tags) == (("aim", "fight"), ("fight",))
    assert model_report(database)["steering"]["let_in"] == ["aim"]


def test_a_pack_named_after_its_prop_steers_its_walk_and_not_its_attack():
    attack = generated_take("punch").clip.replace(name="sword attack")
    database = bake_database([cycle(name="sword walk")[0], posed(30, name="sword idle"), attack])
    assert (database.tags, database.opt_in_tags) == (("armed", "fight"), ("fight",))


def test_nothing_jumps_to_the_moment_before_steering_must_leave_a_clip():
    recipe = {"clips": {"match": "*", "start": 2, "end": 3, "tags": "jump"}}
    database = bake_database(generated_take("walk").clip[120:420], recipe=recipe)
    assert spans(database.flagged(PoseFlag.ENDING)) == [(108, 120), (288, 300)]


def test_braking_from_a_sprint_is_no_crouch_and_ducking_is(data):
    assert bake_database(amble.load(data / "lafan1/locomotion/run2_subject4_run2.bvh")[:600]).tags == ()
    ducking = bake_database([data / "cmu/127/127_03.amc", data / "cmu/127/127_31.amc"])
    assert list(tags_of(ducking, "127_31")) == ["crouch"]


def test_faults_are_never_used_and_do_not_disturb_their_neighbours():
    walk = generated_take("walk").clip[120:360]
    clean = bake_database(walk)
    database = bake_database(moved(joined(t_pose(2), walk)[::2], [3, 0, 0], slice(60, None)))
    assert spans(database.flagged(PoseFlag.DO_NOT_USE)) == [(0, 4), (118, 122)]
    assert spans(database.flagged(PoseFlag.ENDING))[0] == (106, 118)
    usable = ~database.flagged(PoseFlag.DO_NOT_USE)
    for name in ("hip_velocity", "trajectory_positions"):
        assert np.abs(channel_values(database, name)[usable]).max() < 1.15 * np.abs(channel_values(clean, name)).max()


def test_a_glitch_of_one_limb_leaves_the_path_as_it_was(few_clips):
    walk = few_clips[1][::2]
    rotations = walk.rotations.copy()
    rotations[90, walk.skeleton.index("LeftFoot")] = [0, 1, 0, 0]
    database = bake_database(walk.replace(rotations=rotations))
    assert spans(database.flagged(PoseFlag.DO_NOT_USE)) == [(178, 184)]
    np.testing.assert_allclose(
        database.clip(0).translations[-1], bake_database(walk).clip(0).translations[-1], atol=0.01
    )


def test_a_clip_off_the_floor_is_brought_onto_it_and_the_others_stay(few_clips):
    walk = few_clips[1]
    clips = [walk, moved(walk, [0, 0.5, 0]).replace(name="high"), moved(posed(9, name="Falling"), [0, 1, 0])]
    database = bake_database(clips)
    for name, source in (("walk_arcs", walk), ("high", walk), ("Falling", clips[2])):
        assert database.clip(name).translations[0, 0, 1] == pytest.approx(source.translations[0, 0, 1], abs=1e-3)
    assert not database.curves(database.find_clip("Falling").frames).any()


def test_the_recipe_marks_ranges_and_pairs_tags(few_clips):
    rules = [
        {"match": "walk*", "start": 1, "end": 2, "tags": ["turn_left", "slow"]},
        {"match": "walk*", "start": 3, "end": 3.5, "do_not_use": True},
        {"match": "walk*", "start": 4, "end": 4.5, "next_natural": True},
        {"match": "crouch", "tags": "sneak"},
        {"match": "jump", "auto_tags": False, "mirror": False},
    ]
    database = bake_database(few_clips, recipe={"clips": rules, "tags": {"sneak": {"opt_in": True}}})
    frames = database.find_clip("walk_arcs").frames
    assert tags_of(database, "walk_arcs") == {"slow": [(60, 121)], "turn_left": [(60, 121)]}
    assert spans(database.flagged(PoseFlag.DO_NOT_USE)[frames]) == [(180, 211)]
    assert spans(database.flagged(PoseFlag.NEXT_NATURAL)[frames]) == [(240, 271)]
    assert (database.tags, database.opt_in_tags) == (("slow", "sneak", "turn_left", "turn_right"), ("sneak",))
    assert database.tensors["tags.mirror"].tolist() == [0, 1, 3, 2]
    assert [clip.mirrored for clip in database.clips] == [True, True, False, True]


def test_sides_are_exchanged_in_whole_words_only():
    assert [other_side(name) for name in ("LeftHand", "hit_R", "upright", "leftover")] == [
        *("RightHand", "hit_L", "upright", "leftover")
    ]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"do_not_use": True}, "Every frame is marked do-not-use"),
        ({"next_natural": True}, "leaves no pose"),
        ({"start": 90, "tags": "late"}, "in seconds, not frames"),
    ],
)
def test_rules_that_leave_nothing_or_miss_the_clip_are_refused(few_clips, rule, message):
    with pytest.raises(AmbleError, match=message):
        bake_database(few_clips[0], recipe={"clips": [{"match": "*", **rule}]})


def test_untagged_the_mannequin_only_stands_walks_and_runs(data):
    database = bake_database(data / "mannequin")
    clips = {clip.name.split("/")[-1]: clip for clip in database.clips}
    steered = ~database.frame_tags.any(axis=1) & ~database.flagged(PoseFlag.DO_NOT_USE)
    gaits = {"Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop"}
    assert {name for name, clip in clips.items() if steered[clip.frames].any()} == gaits
    assert set(database.names("actions")) == set(clips) - gaits - {"A_TPose"}
    assert spans(database.flagged(PoseFlag.DO_NOT_USE)) == [(0, clips["A_TPose"].stop)]
    holds = {action.name for action in database.actions if action.hold_last - action.hold_first > 0}
    named = {name for name in clips if name.endswith("_Loop") or "_Aim_" in name} | {"Sword_Idle"}
    assert holds == named - gaits
    assert database.mesh_file == "AnimationLibrary_Godot_Standard.gltf"


def test_the_t_poses_of_real_takes_are_found(data):
    salsa = bake_database(data / "salsa" / "01_a.bvh", recipe={"auto_tags": False})
    assert salsa.flags[0] & PoseFlag.DO_NOT_USE
    assert salsa.flagged(PoseFlag.DO_NOT_USE).sum() < 6
    take = bake_database(data / "lafan1" / "takes" / "multipleActions1_subject1.bvh")
    (first, early), (late, last) = spans(take.flagged(PoseFlag.DO_NOT_USE))
    assert (first, last) == (0, len(take))
    assert 60 < early < 300
    assert 60 < last - late < 300
    assert {"ground", "jump"} <= set(take.opt_in_tags)
