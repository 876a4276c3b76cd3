import numpy as np
import pytest

from amble.generated.actor import generated_clips, generated_take, generated_takes
from amble.motion import rotations as quat
from tests.generated.quadruped import LEGS, quadruped_takes


def joints(take, *names):
    return take.clip.world_positions[:, [take.clip.skeleton.index(name) for name in names]]


def pair(take, part):
    return joints(take, f"Left{part}", f"Right{part}")


def local(take, vectors):
    return quat.rotate(quat.from_heading(-take.headings), vectors)


def every_toe():
    yield from ((take, pair(take, "ToeBase")) for take in generated_takes())
    yield from ((take, joints(take, *(f"{leg}Toe" for leg in LEGS))) for take in quadruped_takes())


def test_planted_toes_are_exactly_still_on_the_floor():
    for take, toes in every_toe():
        held = take.contacts[1:] & take.contacts[:-1]
        assert np.abs(np.diff(toes, axis=0))[held].max() < 1e-9, take.clip.name
        assert toes[take.contacts][:, 1] == pytest.approx(0.02), take.clip.name
        assert (toes[~take.contacts][:, 1] >= 0.02 - 1e-9).all(), take.clip.name


def test_no_heel_or_toe_tip_goes_through_the_floor():
    for take in generated_takes():
        for name, point in (("LeftFoot", (0, -0.08, -0.05)), ("RightToeBase", (0, -0.02, 0.065))):
            turn = take.clip.world_rotations[:, take.clip.skeleton.index(name)]
            assert (joints(take, name)[:, 0] + quat.rotate(turn, np.array(point)))[:, 1].min() > -0.003


def test_joints_accelerate_no_faster_than_in_captured_motion():
    for take in generated_takes():
        pop = np.linalg.norm(np.diff(take.clip.world_positions, 2, axis=0), axis=-1).max() * take.clip.fps**2
        assert pop < (160 if take.tags & {"run", "jump"} else 100), take.clip.name


def test_knees_never_lock_and_feet_never_meet():
    for take in generated_takes():
        assert np.linalg.norm(pair(take, "UpLeg") - pair(take, "Foot"), axis=-1).max() < 0.998 * 0.85
        assert np.linalg.norm(np.diff(pair(take, "ToeBase"), axis=1), axis=-1).min() > 0.05, take.clip.name


def test_the_hips_keep_to_the_stated_root():
    for take in generated_takes():
        hips = take.clip.world_positions[:, 0, ::2]
        assert np.linalg.norm(hips - take.root_positions, axis=-1).max() < 0.12
        speeds = np.linalg.norm(np.gradient(take.root_positions, axis=0), axis=-1) * take.clip.fps
        assert speeds == pytest.approx(take.speeds, abs=0.05)
        across = local(take, -np.diff(pair(take, "UpLeg"), axis=1)[:, 0])
        assert np.abs(np.arctan2(across[:, 2], across[:, 0])).max() < 0.35


def test_every_clip_begins_and_ends_at_rest():
    for take, _ in every_toe():
        assert take.contacts[[0, -1]].all(), take.clip.name
        assert not take.speeds[[0, -1]].any(), take.clip.name


@pytest.mark.parametrize(("name", "speed", "swing", "flies"), [("walk", 1.2, 3.2, False), ("run", 3.0, 2.4, True)])
def test_a_gait_has_its_speed_its_swing_and_arms_that_oppose_the_legs(name, speed, swing, flies):
    take, steady = generated_take(name), slice(150, 360)
    assert take.speeds[steady] == pytest.approx(speed)
    toes = pair(take, "ToeBase")
    assert np.percentile(np.linalg.norm(np.diff(toes[steady], axis=0), axis=-1) * 60, 95) > swing * speed
    assert (toes[steady, :, 1].min(axis=1) > 0.035).any() == flies
    hands, knees = (np.diff(pair(take, part)[steady, :, 2], axis=1)[:, 0] for part in ("Hand", "Leg"))
    assert np.corrcoef(hands, knees)[0, 1] < -0.7


def test_a_runner_leans_into_a_bend():
    take = generated_take("run_arcs")
    turning_left = np.gradient(take.headings) * 60 > 1
    assert local(take, np.diff(joints(take, "Hips", "Head"), axis=1)[:, 0])[turning_left, 0].mean() > 0.1


def test_the_clips_cover_a_tight_figure_of_eight_at_a_walk_and_a_run():
    takes = generated_takes()
    speeds = np.concatenate([take.speeds for take in takes])
    turn_rates = np.concatenate([np.abs(np.gradient(take.headings)) * 60 for take in takes])
    for speed in (1.2, 3.0):
        curvatures = turn_rates[np.abs(speeds / speed - 1) < 0.1] / speed
        assert np.histogram(curvatures, np.linspace(0, 0.9, 7))[0].min() > 40
    assert np.histogram(speeds, np.arange(0.25, 4.3, 0.5))[0].min() > 60


def test_the_jump_falls_as_gravity_says():
    take = generated_take("jump")
    flight = np.flatnonzero(~take.contacts.any(axis=1))[5:-5]
    assert 2 * np.polyfit(flight / 60, take.clip.world_positions[flight, 0, 1], 2)[0] == pytest.approx(-9.81, rel=0.02)


def test_a_trot_moves_diagonal_legs_together():
    front_left, front_right, _, hind_right = quadruped_takes()[3].contacts[240:480].T
    assert (front_left == hind_right).mean() > 0.85
    assert not (front_left & front_right).any()


def test_clips_are_the_same_every_time_and_cannot_be_spoiled():
    assert np.array_equal(generated_take.__wrapped__("walk").clip.rotations, generated_take("walk").clip.rotations)
    with pytest.raises(ValueError, match="read-only"):
        generated_clips()[0].translations[0] = 0
