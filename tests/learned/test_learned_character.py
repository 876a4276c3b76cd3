"""A model of each stage that leaves no database is trained for seconds, and then played."""

from dataclasses import replace

import numpy as np
import onnxruntime
import pytest

import amble
from amble.errors import AmbleError
from amble.learned.packing import networks_in
from amble.learned.trials import lap_figures, standing_drift
from amble.model.model import database_of, model_from
from amble.playing.stick import StickRow
from amble.quality.courses import eight
from amble.training.inference import RuntimeNetwork
from tests.playing.loop_sets import loops, with_idle_taken_for_moving
from tests.playing.test_gaits import assert_goes_as_asked, travel

# Poses as their source gives them, with no IK and no warping.
UNTOUCHED = {"foot_locking": False, "rate_limit": 1, "stride_limit": 1}


def play(character, seconds, velocity=(0, 1.2), dt=1 / 60, **goals):
    return [character.step(dt, velocity, **goals) for _ in range(round(seconds / dt))]


def hip_height(poses):
    return np.mean([pose.world_positions[0, 1] for pose in poses])


def test_it_walks_the_eight_with_real_steps(exact, learned):
    theirs, ours = (lap_figures(amble.run(model, path=eight(), speed=1.2, seconds=20)) for model in (exact, learned))
    assert ours["path_error"] < 0.1
    assert ours["speed"] == pytest.approx(1.2, rel=0.1)
    assert ours["slide"] < 0.05
    assert ours["swing"] > 0.85 * theirs["swing"]
    assert ours["toe_lift"] > 0.7 * theirs["toe_lift"]


def joints_about_the_root(model, pose):
    rotations, translations = (np.array(part, ndmin=3) for part in (pose.local_rotations, pose.local_translations))
    return model.skeleton.to_world(rotations, translations)[1]


def joints_of_frames(model, frames):
    return joints_about_the_root(model, amble.Crowd(model, len(frames), frame=frames, **UNTOUCHED).step(0))


def joint_distance(ours, theirs):
    return np.linalg.norm(ours - theirs, axis=-1).mean(axis=-1)


def test_it_is_small(exact, learned):
    assert learned.memory < exact.memory / 5


def test_it_plays_the_clips_poses_in_their_order(exact, learned):
    starts = np.flatnonzero(exact.searchable[:-12] & exact.searchable[12:])
    before, after = joints_of_frames(exact, starts), joints_of_frames(exact, starts + 12)
    dt = 1 / database_of(exact).rate
    poses = play(amble.Character(learned, **UNTOUCHED), 8, dt=dt)[round(2 / dt) :]
    played = np.concatenate([joints_about_the_root(learned, pose) for pose in poses])
    now, later = played[:-12:3], played[12::3]
    nearest = [joint_distance(joints, before).argmin() for joints in now]
    assert joint_distance(now, before[nearest]).mean() < 0.02
    # Twelve frames on, it is where the clip went and far from where it was.
    assert joint_distance(later, after[nearest]).mean() < 0.04
    assert joint_distance(later, before[nearest]).mean() > 0.06


def test_rounding_its_weights_hardly_moves_a_joint(exact):
    frames = np.flatnonzero(exact.searchable)[::20]
    models = (amble.learn(exact, steps=20, stage="decompressor", floats=floats) for floats in (False, True))
    rounded, whole = (joints_of_frames(model, frames) for model in models)
    assert 0 < joint_distance(rounded, whole).mean() < 0.0005


def test_it_starts_and_then_stands_still(learned):
    hips = amble.run(learned, stick=[StickRow(0, (0, 0)), StickRow(1, (0, 1.2))], seconds=2.5).clip.world_positions[
        :, 0
    ]
    assert (hips[-1, 2] - hips[-31, 2]) * 2 > 0.8 * 1.2
    assert standing_drift(learned, 1.2) < 0.03


def test_it_takes_real_steps_from_the_first_although_either_foot_could_lead(exact, learned):
    toes = [leg.toe for leg in database_of(exact).rig.legs]
    theirs, ours = (
        max(np.ptp(pose.world_positions[toes, 2]) for pose in play(amble.Character(model), 1.8))
        for model in (exact, learned)
    )
    assert ours > 0.75 * theirs


def test_its_contacts_fire_footsteps_as_often_as_the_exact_ones(exact, learned):
    theirs, ours = (sum(pose.events for pose in play(amble.Character(model), 12)) for model in (exact, learned))
    assert np.abs(ours - theirs).max() <= 2 < theirs.min()


def test_a_tag_switches_at_run_time(exact, learned):
    heights = []
    for model in (exact, learned):
        hero = amble.Character(model)
        heights.append([hip_height(play(hero, 3, (0, 0.8), tags=tags)[60:]) for tags in ("", "crouch", "")])
    assert heights[0][1] < heights[0][0] - 0.1
    assert heights[1] == pytest.approx(heights[0], abs=0.04)


def test_a_combination_that_was_not_learned_is_refused_with_those_that_were(projected):
    hero = amble.Character(projected)
    with pytest.raises(AmbleError, match=r'did not learn the tags "-run".*no tags; arcs; crouch; run\.'):
        hero.step(1 / 60, tags="-run")
    hero.step(1 / 60, tags="-crouch")


def test_an_action_plays_from_its_stored_clip_and_steering_takes_over_again(exact, learned):
    peaks = []
    for model in (exact, learned):
        hero = amble.Character(model)
        play(hero, 1, (0, 0))
        hero.play("hop")
        poses = play(hero, 5)
        peaks.append(max(pose.world_positions[0, 1] for pose in poses))
        assert poses[-1].root_position[2] - poses[-61].root_position[2] > 0.9
    assert peaks[1] == pytest.approx(peaks[0], abs=0.01)
    assert learned.clips == ("jump",)


@pytest.mark.parametrize("dt", [1 / 20, 1 / 144])
def test_it_keeps_its_speed_at_any_frame_rate(learned, dt):
    poses = play(amble.Character(learned), 6, dt=dt)
    assert poses[-1].root_position[2] - poses[round(3 / dt) - 1].root_position[2] == pytest.approx(3.6, rel=0.1)


@pytest.mark.parametrize("blend", ["inertial", "cross_fade"])
def test_a_member_of_a_crowd_moves_exactly_as_a_lone_character(learned, blend):
    velocities = np.random.default_rng(0).normal(size=(4, 21, 2))
    crowd, hero = amble.Crowd(learned, 21, threads=2, seed=3, blend=blend), amble.Character(learned, blend=blend)
    hero.restore(crowd.snapshot(17))
    for velocity in np.repeat(velocities, 30, axis=0):
        assert np.array_equal(
            crowd.step(1 / 60, velocity).world_positions[17], hero.step(1 / 60, velocity[17]).world_positions
        )


def test_wild_input_breaks_no_bone_and_freezes_nobody(learned):
    random, crowd, parents = np.random.default_rng(0), amble.Crowd(learned, 32, seed=0), learned.skeleton.parents
    for _ in range(20):
        velocities = random.normal(size=(32, 2)) * random.choice([0, 1, 30, 1000], (32, 1))
        joints = play(crowd, 0.5, velocities, facing=random.normal(size=(32, 2)))[-1].world_positions
        bones = np.linalg.norm(joints[:, 1:] - joints[:, parents[1:]], axis=-1)
        assert np.abs(bones - np.linalg.norm(learned.skeleton.offsets[1:], axis=-1)).max() < 1e-4
    poses = play(crowd, 4)
    assert (poses[-1].root_position - poses[-61].root_position)[:, 2].min() > 0.8


def test_a_character_changes_between_the_two_models_in_mid_stride(exact, learned):
    hero, poses = amble.Character(exact), []
    for model in (exact, learned, exact):
        hero.set_model(model)
        poses += play(hero, 2)
    moves = np.linalg.norm(np.diff([pose.world_positions for pose in poses], axis=0), axis=-1)
    assert moves.max() < 0.12
    assert moves[90:, 0].min() > 0.01


def test_the_onnx_files_agree_with_the_runtime(learned, tmp_path):
    networks = networks_in(database_of(learned))
    for path in amble.save_onnx(learned, tmp_path):
        weights = networks.pop(path.stem)
        inputs = weights.input_mean + weights.input_scale * np.random.default_rng(0).normal(size=(9, 1)).astype("f")
        (outputs,) = onnxruntime.InferenceSession(path).run(None, {"input": inputs})
        assert outputs == pytest.approx(RuntimeNetwork(weights)(inputs), abs=0.01)
    assert not networks


def test_what_needs_a_database_says_so(learned):
    for call in (lambda: learned.search(np.zeros(27)), lambda: learned.with_weights(foot_positions=2)):
        with pytest.raises(AmbleError, match="no database"):
            call()
    with pytest.raises(AmbleError, match="learned already"):
        amble.learn(learned)


def test_a_file_that_lacks_or_shortens_a_learned_tensor_is_refused(exact, learned):
    database = database_of(learned)
    for name in database.tensors.keys() - database_of(exact).tensors.keys() - {"codebook.events"}:
        without = {other: tensor for other, tensor in database.tensors.items() if other != name}
        for tensors in (without, without | {name: database.tensors[name][1:]}):
            with pytest.raises(AmbleError, match="damaged"):
                model_from(replace(database, tensors=tensors))


def test_a_decompressor_that_overflows_gives_no_nan(learned):
    database = database_of(learned)
    names = [name for name in database.tensors if name.startswith("decompressor") and name.endswith("steps")]
    huge = {name: np.full_like(database.tensors[name], 9e11) for name in names}
    poses = play(amble.Character(model_from(replace(database, tensors=database.tensors | huge))), 1)
    assert np.isfinite(poses[-1].root_position).all()


def test_it_reaches_speeds_far_from_its_clips(learned):
    velocities = np.outer([0.35, 0.7, 2, 5, 8.5], (0, 1))
    assert_goes_as_asked(travel(amble.Crowd(learned, 5), velocities, seconds=6), velocities, within=0.15)


@pytest.mark.parametrize(("stage", "steps"), [("codebook", 30), ("projector", 150)])
def test_an_idle_that_it_learned_as_a_moving_pose_does_not_hold_it(stage, steps):
    learned = amble.learn(with_idle_taken_for_moving(loops("stand", "walk")), steps=steps, stage=stage)
    crowd, velocities = amble.Crowd(learned, 3), np.outer([0.4, 1.2, 3], (0, 1))
    travel(crowd, 0 * velocities, seconds=2.1)
    assert_goes_as_asked(travel(crowd, velocities, seconds=6), velocities, within=0.15)
