import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from amble import AmbleError
from amble.generated.actor import generated_take
from tests.posing.trained import MAIN, TAKES, actor_poser, distance, frame_of, main_targets, place

FRAMES = [("walk", 200), ("run", 260), ("crouch", 250), ("wave", 90), ("sidestep", 200)]


def assert_valid(clip, floor=0.0):
    skeleton, positions = clip.skeleton, clip.world_positions[0]
    lengths = distance(positions[1:], positions[skeleton.parents[1:]])
    assert lengths == pytest.approx(np.linalg.norm(skeleton.offsets[1:], axis=-1), abs=1e-5)
    assert positions[:, 1].min() > floor - 1e-5


def bend(positions, skeleton, *names):
    top, middle, end = (positions[..., skeleton.index(name), :] for name in names)
    return np.arccos(np.sum((middle - top) * (end - middle), -1) / distance(middle, top) / distance(end, middle))


@pytest.mark.parametrize(("take", "frame"), FRAMES)
def test_six_points_of_a_real_pose_are_met_and_bring_back_the_rest(poser, take, frame):
    targets, truth = main_targets(take, frame), np.array(list(frame_of(take, frame).values()))
    clip = poser.solve(targets)
    assert_valid(clip)
    assert max(distance(place(clip, name), target) for name, target in targets.items()) < 0.005
    assert distance(clip.world_positions[0], truth).mean() < 0.04


def test_the_main_points_are_the_papers_six_and_a_role_names_the_same_point(poser):
    assert set(poser.main_points) == set(MAIN)
    by_name, by_role = ({name: (0.3, 1.2, 0.3), f"{name}.tip": (0.3, 1.2, 0.45)} for name in ("LeftHand", "left_hand"))
    assert np.array_equal(poser.solve(by_name).rotations, poser.solve(by_role).rotations)


def test_a_point_out_of_reach_pulls_the_body_along(poser):
    targets = main_targets()
    clip = poser.solve(targets | {"LeftHand": (3, 1.2, 0)})
    assert_valid(clip)
    assert place(clip, "Hips")[0] > targets["Hips"][0] + 0.1
    assert place(clip, "LeftHand")[0] > place(clip, "Hips")[0] + 0.5


def test_a_leading_point_is_met_though_it_drags_the_others(poser):
    clip = poser.solve(main_targets() | {"LeftHand": {"position": (3, 1.2, 0), "lead": True}})
    assert distance(place(clip, "LeftHand"), (3, 1.2, 0)) < 0.005


@pytest.mark.parametrize("hand", [(3, 1, 0), (0, 50, 0), (-1e6, 0, 1e6), (0, -5, 2)])
@pytest.mark.parametrize("lead", [False, True])
def test_locked_points_hold_against_any_pull(poser, hand, lead):
    targets = main_targets()
    feet = {name: {"position": targets[name], "lock": True} for name in ("LeftFoot", "RightFoot")}
    clip = poser.solve(targets | feet | {"LeftHand": {"position": hand, "lead": lead}})
    assert_valid(clip)
    assert max(distance(place(clip, name), targets[name]) for name in feet) < 0.001


def test_a_knee_stays_within_the_range_of_the_clips(poser):
    leg = ("LeftUpLeg", "LeftLeg", "LeftFoot")
    seen = np.concatenate([bend(generated_take(t).clip.world_positions[:420], poser.skeleton, *leg) for t in TAKES])
    right = [name.replace("Left", "Right") for name in leg]
    seen = np.append(
        seen, [bend(generated_take(t).clip.world_positions[:420], poser.skeleton, *right).max() for t in TAKES]
    )
    folded = poser.solve({name: {"position": (0, 1, 0), "lock": True} for name in ("LeftUpLeg", "LeftFoot")})
    assert bend(folded.world_positions[0], poser.skeleton, *leg) == pytest.approx(seen.max(), abs=0.05)
    # A knee that is pushed backward does not bend that way.
    targets = main_targets()
    pushed = poser.solve(targets | {"LeftLeg": np.add(frame_of("stand", 0)["LeftLeg"], (0, 0, -0.3))})
    hinge = Rotation.from_quat(pushed.rotations[0, poser.skeleton.index("LeftLeg")]).as_rotvec()
    assert hinge[0] >= seen.min() - 0.02


@pytest.mark.parametrize(
    ("name", "way"), [("LeftHand", (-0.3, 0.6, 0.7)), ("RightFoot", (0, 0.7, 0.7)), ("Hips", (0, -1, 0))]
)
def test_dragging_a_centimetre_at_a_time_never_makes_a_joint_jump(poser, name, way):
    targets = main_targets()
    moving = (name, "Neck", "LeftHand", "RightHand") if name == "Hips" else (name,)
    path = [targets | {own: np.add(targets[own], np.multiply(way, step / 100)) for own in moving} for step in range(35)]
    assert distance(*(poser.solve(part).world_positions for part in (path[:-1], path[1:]))).max() < 0.05


@pytest.mark.parametrize("names", [MAIN, ("Head", "LeftHand", "RightHand"), ("LeftHand", "RightFoot")])
@pytest.mark.parametrize(("heading", "shift"), [(2.0, (3, 0, -7)), (-0.7, (40_000, 0, 90_000))])
def test_moved_and_turned_targets_give_the_same_pose(poser, names, heading, shift):
    pose, turn = frame_of("run", 260), Rotation.from_euler("y", heading)
    here = poser.solve({name: pose[name] for name in names}).world_positions[0]
    there = poser.solve({name: turn.apply(pose[name].copy()) + shift for name in names}).world_positions[0]
    assert distance(turn.apply(here) + shift, there).max() < 0.001


def test_a_raised_floor_raises_the_pose(poser):
    targets = main_targets("crouch", 250)
    raised = poser.solve({name: np.add(target, (0, 2, 0)) for name, target in targets.items()}, floor=2)
    assert distance(raised.world_positions - (0, 2, 0), poser.solve(targets).world_positions).max() < 0.001


def test_a_headset_and_two_hands_turn_their_joints(poser):
    clip = generated_take("wave").clip
    joints = {name: clip.skeleton.index(name) for name in ("Head", "LeftHand", "RightHand")}
    trackers = {
        name: {"position": clip.world_positions[90, joint], "rotation": clip.world_rotations[90, joint]}
        for name, joint in joints.items()
    }
    solved, rows = poser.solve(trackers), list(joints.values())
    assert np.abs(np.sum(solved.world_rotations[0, rows] * clip.world_rotations[90, rows], -1)).min() > np.cos(0.02)
    assert distance(solved.world_positions[0, rows], clip.world_positions[90, rows]).max() < 0.005


def test_a_rotation_alone_turns_a_standing_body(poser):
    clip = poser.solve({"hips": {"rotation": Rotation.from_euler("y", 90, degrees=True).as_quat()}})
    assert (place(clip, "LeftUpLeg") - place(clip, "RightUpLeg"))[2] < -0.15
    assert place(clip, "Head")[1] > 1.2


def test_no_targets_give_a_standing_pose_at_the_origin(poser):
    clip = poser.solve({})
    assert_valid(clip)
    assert place(clip, "Head")[1] > 1.2
    assert np.abs(place(clip, "Hips")[::2]).max() < 0.1


coordinates = st.sampled_from([0.0, 1.0]) | st.floats(-3, 3) | st.floats(-1e30, 1e30)


@given(st.data())
def test_any_targets_give_a_valid_pose(data):
    poser = actor_poser()
    target = st.fixed_dictionaries(
        {"position": st.tuples(coordinates, coordinates, coordinates)},
        optional={"lock": st.booleans(), "lead": st.booleans(), "rotation": st.tuples(*[coordinates] * 3, st.just(1))},
    )
    assert_valid(poser.solve(data.draw(st.dictionaries(st.sampled_from(poser.points), target))))


def test_coincident_targets_give_a_valid_pose(poser):
    assert_valid(poser.solve(dict.fromkeys(poser.points, (0, 1, 0))))


@pytest.mark.parametrize(
    ("targets", "message"),
    [
        ({"LeftHnad": (0, 1, 0)}, r'Did you mean "LeftHand"\? Points: Hips, .*LeftHand.tip.*left_hand'),
        ({"LeftHand": (0, np.nan, 0)}, r'"LeftHand".*NaN.*Points: Hips, '),
        ({"LeftHand": (0, 1)}, r"must be \[x, y, z\]"),
        ({"LeftHand": (0, 10**400, 0)}, r"must be \[x, y, z\]"),
        ({"LeftHand": {"lock": True}}, "needs a position, a rotation or both"),
        ({"LeftHand": {"position": (0, 1, 0), "locked": True}}, 'Did you mean "lock"'),
        ({"LeftHand": {"position": (0, 1, 0), "lock": "no"}}, "true or false"),
        ({"LeftHand": {"rotation": (0, 0, 0, 0)}}, "length 0"),
        ({"LeftHand": (0, 1, 0), "left_hand": (0, 1, 0)}, "are the same point"),
        ([{}, 3], "Frame 1: Targets must be like"),
        ([], "is empty"),
    ],
)
def test_bad_targets_are_explained(poser, targets, message):
    with pytest.raises(AmbleError, match=message):
        poser.solve(targets)


def test_a_poser_can_be_shared_by_threads_and_sent_to_processes(poser):
    cases = [main_targets(*frame) for frame in FRAMES] * 10
    copy = pickle.loads(pickle.dumps(poser))
    with ThreadPoolExecutor(4) as pool:
        together = [clip.rotations[0] for clip in pool.map(poser.solve, cases)]
    assert np.array_equal(together, copy.solve(cases).rotations)
