"""Locomotion on the generated actor."""

import numpy as np
import pytest

import amble
from amble.model.database import PoseFlag
from amble.model.model import database_of
from amble.quality.courses import random_steering
from amble.quality.measures import largest_accelerations
from benchmarks import scenes
from benchmarks.scenes import DT, drive, hips_speeds, measured
from tests.playing.conftest import clips

# By speed: path error, slide, pop and swing.
EIGHT_LIMITS = {1.2: (0.06, 0.02, 100, 3.2), 3: (0.15, 0.15, 170, 2.4)}


def assert_follows_the_eight(model, speed, seconds):
    found, (error, slide, pop, swing) = scenes.on_the_eight(model, speed, seconds=seconds), EIGHT_LIMITS[speed]
    assert found.path_error < error
    assert found.slide < slide
    assert found.pop < pop
    assert found.swing > swing
    assert found.speed == pytest.approx(speed, rel=0.1)


@pytest.mark.parametrize("speed", EIGHT_LIMITS)
def test_it_follows_the_eight(actor_model, speed):
    assert_follows_the_eight(actor_model, speed, seconds=30)


@pytest.mark.parametrize("steps", [[1 / 30], [1 / 144], [0.004, 0.05, 0, 0.016, 1e-6, 0.11]])
def test_the_size_of_a_step_does_not_matter(actor_model, steps):
    assert scenes.path_error_with_steps(actor_model, 1.2, steps, seconds=20) < 0.06


def test_a_pose_is_the_stored_frame_when_nothing_is_added(game_model):
    plain = {"foot_locking": False, "rate_limit": 1, "stride_limit": 1, "heading_correction": 0, "search_interval": 10}
    for mirrored in (False, True):
        frame = database_of(game_model).find_clip("walk_arcs").start + 400
        hero = amble.Character(
            game_model, frame=frame + mirrored * len(database_of(game_model)), continuing_bias=1, **plain
        )
        poses = [hero.step(dt, (0, 1.2)) for dt in [0] + [DT] * 60]
        stored = database_of(game_model).clip("walk_arcs", mirrored=mirrored).world_positions[400:461]
        played = np.array([pose.world_positions for pose in poses])
        # Distances across joints and frames do not depend on where the clip began.
        spread = [np.linalg.norm(motion - motion[0, 0], axis=-1) for motion in (played, stored)]
        np.testing.assert_allclose(*spread, atol=2e-4)
        assert (poses[-1].time, poses[-1].mirrored) == (pytest.approx(460 / 60, abs=1e-4), mirrored)


def test_world_transforms_are_the_local_ones_under_the_root(game_model):
    hero = amble.Character(game_model, position=(3, 1, -2), heading=2)
    drive(hero, 1.3, velocity=(1.5, 0))
    before, pose, recording = hero.step(DT, (1.5, 0)), hero.step(DT, (1.5, 0)), amble.Recording(game_model)
    recording.add(pose)
    np.testing.assert_allclose(recording.clip.world_positions[0], pose.world_positions, atol=1e-5)
    np.testing.assert_allclose(
        np.abs((recording.clip.world_rotations[0] * pose.world_rotations).sum(axis=1)), 1, atol=1e-5
    )
    np.testing.assert_allclose(pose.velocities, (pose.world_positions - before.world_positions) / DT, atol=1e-3)
    np.testing.assert_allclose(pose.root_delta, pose.root_position - before.root_position, atol=1e-6)


def test_rotations_keep_unit_length_through_leaning_looking_and_foot_locking(game_model):
    hero, random, rotations = amble.Character(game_model, preset="player"), np.random.default_rng(0), []
    for _ in range(10):
        goals = {"velocity": 2 * random.normal(size=2), "facing": random.normal(size=2), "look_at": (4, 1, 3)}
        poses = [hero.step(DT, **goals) for _ in range(30)]
        rotations += [(pose.local_rotations, pose.world_rotations) for pose in poses]
    np.testing.assert_allclose(np.linalg.norm(rotations, axis=-1), 1, atol=2e-6)


def test_it_starts_within_a_second_and_stops_dead(actor_model):
    assert max(scenes.response(actor_model, velocity) for velocity in [(0, 1.2), (3, 0), (0, -3)]) < 1
    for seconds in (3, 3.2, 3.4):
        until_still, drift = scenes.stop_after(actor_model, seconds)
        assert until_still < 1.5
        assert drift < 0.02


def test_it_stands_even_where_no_clip_does():
    model = amble.bake([clip[120:480] for clip in clips("walk", "walk_arcs")])
    assert not database_of(model).flagged(PoseFlag.STILL).any()
    until_still, drift = scenes.stop_after(model, 3, speed=1.2)
    assert until_still < 1.5
    assert drift < 0.02


@pytest.mark.parametrize("velocity", [(0.8, 0), (0, -0.8), (-0.6, 0)])
def test_it_strafes_with_real_steps(actor_model, velocity):
    hero = amble.Character(actor_model, foot_locking=False)
    positions = drive(hero, 8, velocity=velocity, facing=(0, 1))[120:]
    np.testing.assert_allclose((positions[-1, 0] - positions[0, 0])[::2] / 6, velocity, atol=0.15)
    assert abs(hero.step(0).root_heading) < 0.6
    assert measured(actor_model, positions).swing > 2


def test_with_no_facing_it_turns_round_and_does_not_back_up():
    hero = amble.Character(amble.bake(clips("stand", "walk", "back_up", "sidestep")))
    drive(hero, 3, velocity=(0, 0.9))
    drive(hero, 4, velocity=(0.03, -0.9))
    assert abs(hero.step(0).root_heading) > 2.8


def test_it_gives_up_a_facing_that_would_get_it_nowhere():
    model = amble.bake(clips("stand", "walk", "walk_start_stop"))
    positions = drive(amble.Character(model), 6, velocity=(0, -1.2), facing=(0, 1))
    assert (positions[-1, 0, 2] - positions[-121, 0, 2]) / 2 == pytest.approx(-1.2, rel=0.15)


def test_it_turns_on_the_spot(actor_model):
    hero = amble.Character(actor_model)
    drive(hero, 4, facing=(-1, -1))
    pose = hero.step(0)
    assert pose.root_heading == pytest.approx(-0.75 * np.pi, abs=0.02)
    assert np.linalg.norm(pose.root_position) < 0.5
    assert hero.status.standing


def test_a_bounded_correction_makes_the_turns_that_clips_lack():
    straight = amble.bake(clips("stand", "walk"))
    assert scenes.on_the_eight(straight, 1.2, seconds=20).path_error < 0.06
    hero = amble.Character(straight, heading_correction=0.5)
    assert 0.4 < max(abs(hero.step(DT, (0, -1.2)).root_turn) / DT for _ in range(120)) < 0.6


@pytest.mark.parametrize("speed", [0.5, 1.7, 2.3, 3.6])
def test_speeds_between_the_clips_are_reached_with_no_transition_clips(speed):
    model = amble.bake([*clips("stand"), *(clip[200:440] for clip in clips("walk", "run"))])
    hero = amble.Character(model)
    for wanted in (speed, 1.2):
        assert hips_speeds(model, drive(hero, 5, velocity=(0, wanted)))[120:].mean() == pytest.approx(wanted, rel=0.1)


def test_it_stops_at_the_end_of_an_open_path(actor_model):
    run = amble.run(actor_model, path=[(0, 0), (0, 4), (4, 4), (4, 0), (4, 3)], speed=1.2, seconds=17)
    hips = run.clip.world_positions[:, 0, ::2]
    assert hips[:, 1].max() > 3.6
    assert np.linalg.norm(hips - (4, 0), axis=1).min() < 0.8
    assert np.linalg.norm(hips[-1] - (4, 3)) < 0.4
    assert hips_speeds(actor_model, run.clip.world_positions)[-60:].max() < 0.1


def test_it_walks_to_a_path_that_is_far_away(actor_model):
    hero, path = amble.Character(actor_model), amble.Path([(6, -20), (6, 20)])
    assert drive(hero, 10, path=path, speed=1.2)[-1, 0, 0] == pytest.approx(6, abs=0.1)


def test_it_follows_a_trajectory_that_the_caller_predicts(actor_model):
    hero, errors = amble.Character(actor_model), []
    for frame in range(600):
        angles = 0.4 * (frame * DT + np.array([0, *actor_model.trajectory_times]))
        circle = 3 * np.column_stack([1 - np.cos(angles), np.sin(angles)])
        errors.append(np.linalg.norm(hero.step(DT, trajectory=circle[1:]).root_position[::2] - circle[0]))
    assert max(errors[240:]) < 0.15


def test_a_trajectory_may_look_back():
    model = amble.bake(clips("stand", "walk"), recipe={"trajectory_times": [-0.5, 0.5, 1]})
    hero = amble.Character(model, search_interval=0)
    roots = [hero.step(DT, (0, 1.2)).root_position for _ in range(200)]
    tensors, at = database_of(model).tensors, database_of(model).channels[3].offset
    past = (hero.status.query * tensors["features.scale"] + tensors["features.mean"])[at : at + 2]
    np.testing.assert_allclose(past, (roots[-32] - roots[-2])[::2], atol=0.02)


def test_a_goal_steers_the_recipes_own_channel():
    low, high = (
        clip.replace(name=name, curves={"mood": np.full(len(clip), mood)})
        for clip in clips("walk")
        for name, mood in (("low", 0), ("high", 1))
    )
    model = amble.bake([low, high], recipe={"channels": [{"name": "mood", "kind": "curves", "curves": ["mood"]}]})
    hero = amble.Character(model)
    for name, mood in (("high", 1), ("low", 0)):
        drive(hero, 2, velocity=(0, 1.2), goals={"mood": mood})
        pose = hero.step(0)
        assert model.clips[pose.clip] == name
        assert pose.curves[model.curves.index("mood")] == pytest.approx(mood, abs=0.01)


def test_tags_steer_and_opt_in_poses_wait_to_be_asked_for(game_model):
    hero, crouched = amble.Character(game_model), game_model.tagged("crouch")
    for tags, expected in ((None, False), ("crouch", True), (["-crouch"], False)):
        for _ in range(120):
            hero.step(DT, (0, 0.7), tags=tags)
            assert crouched[hero.status.winner] == expected


def test_marked_poses_are_never_played_or_never_jumped_to():
    marks = [
        {"match": "walk", "start": 3, "end": 4, "do_not_use": True},
        {"match": "walk", "start": 1.8, "end": 2.5, "next_natural": True},
    ]
    model = amble.bake(clips("stand", "walk"), recipe={"clips": marks})
    hero, walk, times = (
        amble.Character(model, frame=database_of(model).find_clip("walk").start + 100),
        model.clips.index("walk"),
        [],
    )
    for _ in range(1200):
        pose, status = hero.step(DT, (0, 1.2)), hero.status
        times += [pose.time] if pose.clip == walk else []
        assert status.winner == status.continuing or model.searchable[status.winner]
    assert not any(3 <= time < 4 for time in times)
    assert any(2 < time < 2.5 for time in times)


def test_searches_come_on_the_beat_and_at_once_on_a_sharp_change(game_model):
    hero = amble.Character(game_model)
    drive(hero, 1, velocity=(0, 1.2))
    before = hero.status.searches
    drive(hero, 1.05, velocity=(0, 1.2))
    assert hero.status.searches == before + 10
    hero.step(DT, (1.2, 0))
    assert hero.status.searches == before + 11


def test_blending_and_foot_locking_each_earn_their_place(actor_model):
    def play(**settings):
        hero, sticks = amble.Character(actor_model, **settings), random_steering(1)
        return np.array([hero.step(DT, next(sticks)[0]).world_positions for _ in range(900)])

    cut = largest_accelerations(play(blend="none"), 60).max()
    for blend in ("inertial", "cross_fade"):
        assert largest_accelerations(play(blend=blend), 60).max() < cut / 4
    assert measured(actor_model, play()).slide < measured(actor_model, play(foot_locking=False)).slide / 5


def test_footsteps_alternate(game_model):
    hero = amble.Character(game_model)
    drive(hero, 1, velocity=(0, 1.2))
    steps = [name for _ in range(300) for name in hero.step(DT, (0, 1.2)).event_names]
    assert 7 <= len(steps) <= 12
    assert {*steps[::2]} | {*steps[1::2]} == set(game_model.events[:2])
    assert len({*steps[::2]}) == len({*steps[1::2]}) == 1


@pytest.mark.parametrize(
    ("dt", "goals", "message"),
    [
        (np.nan, {}, "dt must be"),
        (np.inf, {}, "dt must be"),
        (-DT, {}, "dt must be"),
        ("soon", {}, "dt must be a number"),
        (DT, {"velocity": (np.nan, 0)}, '"velocity" holds a NaN'),
        (DT, {"facing": (np.inf, 0)}, '"facing" holds a NaN'),
        (DT, {"capsule": (0, np.nan, 0)}, '"capsule" holds a NaN'),
        (DT, {"velocity": (0, 0, 1)}, r"\(x, z\)"),
        (DT, {"velocity": 1.2}, r"\(2,\) is needed"),
        (DT, {"velcity": (0, 1)}, 'Did you mean "velocity"'),
        (DT, {"path": [(0, 0), (1, 1)]}, "needs a speed"),
        (DT, {"path": [(1, 1), (1, 1)], "speed": 1}, "two different points"),
        (DT, {"speed": 1}, "give a velocity"),
        (DT, {"tags": "crouh"}, 'Did you mean "crouch"'),
        (DT, {"tags": "walk,run"}, "leave no pose"),
        (DT, {"goals": {"mood": 1}}, 'no channel "mood"'),
        (DT, {"goals": {"hip_velocity": (0, 0, 1)}}, "takes no goal"),
    ],
)
def test_a_bad_step_is_refused_and_changes_nothing(game_model, dt, goals, message):
    hero, twin = amble.Character(game_model), amble.Character(game_model)
    for character in (hero, twin):
        drive(character, 0.52, velocity=(0, 1))
    with pytest.raises(amble.AmbleError, match=message):
        hero.step(dt, **goals)
    np.testing.assert_array_equal(drive(hero, 0.5, velocity=(0, 1)), drive(twin, 0.5, velocity=(0, 1)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"blend": "smooth"}, "inertial, cross_fade, none"),
        ({"foot_lock": False}, 'Did you mean "foot_locking"'),
        ({"foot_locking": "off"}, "True or False"),
        ({"blend_time": -1}, "blend_time must be from"),
        ({"scale": -1}, "scale must be"),
        ({"frame": 10**8}, "no such frame"),
        ({"position": (np.nan, 0)}, "NaN"),
    ],
)
def test_a_bad_option_is_refused(game_model, options, message):
    with pytest.raises(amble.AmbleError, match=message):
        amble.Character(game_model, **options)
