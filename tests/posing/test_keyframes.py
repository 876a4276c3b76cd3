import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import amble
from amble.generated.actor import generated_take
from amble.posing import editing
from tests.posing.trained import actor_solver, distance, frame_of, main_targets, place


def keyed(*keys, **more):
    return {"keyframes": [{"frame": frame, "targets": targets} for frame, targets in keys], **more}


def largest_step(clip):
    return distance(clip.world_positions[1:], clip.world_positions[:-1]).max()


def test_a_clip_passes_through_its_keys_and_holds_a_planted_foot(poser):
    start = main_targets()
    start["LeftFoot"] = {"position": start["LeftFoot"], "lock": True}
    lowered = start | {name: np.add(start[name], (0, -0.2, 0)) for name in ("Hips", "Neck", "LeftHand")}
    # Only the middle key has an elbow.
    elbow = place(poser.solve(lowered), "LeftForeArm") + np.array([0.06, 0, 0])
    keys = [(0, start), (20, lowered | {"LeftForeArm": elbow}), (40, start)]
    clip = poser.solve(keyed(*keys, fps=24))
    assert (len(clip), clip.fps) == (41, 24)
    for frame, targets in keys:
        assert np.allclose(clip.world_positions[frame], poser.solve(targets).world_positions[0])
    assert distance(place(clip, "LeftFoot", slice(None)), start["LeftFoot"]["position"]).max() < 0.001
    assert largest_step(clip) < 0.05
    assert largest_step(clip[19:22]) < 0.006
    assert place(clip, "Hips", 10)[1] == pytest.approx(start["Hips"][1] - 0.1, abs=0.005)


def test_a_turn_swings_the_hands_round_the_body_and_not_through_it(poser):
    start, turn = main_targets(), Rotation.from_euler("y", 170, degrees=True)
    clip = poser.solve(keyed((0, start), (30, {name: turn.apply(target) for name, target in start.items()})))
    spans = distance(place(clip, "LeftHand", slice(None)), place(clip, "RightHand", slice(None)))
    assert spans.min() > 0.9 * spans[0]
    assert largest_step(clip) < 0.06


def test_a_keyed_clip_can_be_baked(poser):
    clip = poser.solve(keyed((0, main_targets()), (30, main_targets("wave", 90)), (60, main_targets())))
    assert len(amble.Character(amble.bake(clip, cache=False)).step(1 / 60).world_positions) == len(poser.skeleton)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (keyed(), "no keyframes"),
        (keyed((0, {}), (0, {})), "Two keyframes are at frame 0"),
        (keyed((1.5, {})), "whole number"),
        (keyed((3, {"Nose": (0, 0, 0)})), 'frame 3: There is no point "Nose"'),
        (keyed((0, {}), version=2), "Upgrade amble"),
        (keyed((0, {}), fps=0), "positive number"),
    ],
)
def test_bad_keyframes_are_explained(poser, written, message):
    with pytest.raises(amble.AmbleError, match=message):
        poser.solve(written)


def test_mirroring_swaps_the_sides_and_twice_changes_nothing():
    solver, clip = actor_solver(), generated_take("wave").clip
    hand = {"position": frame_of("wave", 90)["RightHand"], "lock": True}
    hand["rotation"] = clip.world_rotations[90, clip.skeleton.index("RightHand")]
    targets = solver.read(main_targets("wave", 90) | {"RightHand": hand, "LeftFoot.side": (0.2, 0.08, 0)})
    mirrored = solver.written(solver.mirrored(targets))
    assert mirrored["LeftHand"]["lock"]
    assert mirrored["LeftHand"]["position"][1:] == pytest.approx(hand["position"][1:])
    assert mirrored["LeftHand"]["rotation"] == pytest.approx(hand["rotation"] * (1, -1, -1, 1), abs=1e-3)
    assert "RightFoot.side" in mirrored
    again = solver.mirrored(solver.mirrored(targets))
    assert np.allclose(solver.solve(again).points, solver.solve(targets).points, atol=1e-4)


def test_a_frame_of_a_clip_is_reproduced_beside_the_present_pose():
    solver, clip = actor_solver(), generated_take("run").clip
    targets = editing.from_clip(solver, clip, 260, np.array([5.0, 0, 5.0]))
    wanted = clip.world_positions[260] + (np.array([5, 0, 5]) - clip.world_positions[260, 0]) * (1, 0, 1)
    assert distance(solver.solve(targets).points[: len(wanted)], wanted).max() < 0.02
    assert len(targets) < len(solver.points.sensed)
