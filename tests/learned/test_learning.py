import json
import signal
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image

import amble
from amble.errors import AmbleError, AmbleWarning
from amble.learned import comparison, plan
from amble.learned.combinations import Combinations
from amble.learned.frames import Frames
from amble.learned.packing import networks_in
from amble.learned.plan import Stage, choose_sizes
from amble.model.database import PoseFlag
from amble.model.model import database_of, model_from
from amble.quality.courses import eight, random_steering
from tests.learned.small_actor import baked_actor


def accuracy(model):
    return database_of(model).metadata["learned"]["accuracy"]


def steered(model, steps=400):
    crowd = amble.Crowd(model, 4, foot_locking=False)
    return [crowd.step(1 / 60, goal) for goal, _ in zip(random_steering(4), range(steps), strict=False)]


@pytest.fixture(scope="module")
def tiny():
    return baked_actor(["walk", "stand"], {"mirror": False})


def stopped_at(stage, exact, earlier=None, **options):
    """A model of an earlier stage, which finds the same poses and plays the same action."""
    small = amble.learn(exact, steps=80, stage=stage, start_from=earlier, **options)
    assert np.array_equal(small.search(exact.features[::50] + 0.1)[0], exact.search(exact.features[::50] + 0.1)[0])
    assert len(database_of(small).tensors["poses.rotations"]) == 120
    heroes = [amble.Character(model, foot_locking=False) for model in (exact, small)]
    for hero in heroes:
        hero.play("hop", start=0)
        hero.step(1)
    assert np.array_equal(*(hero.step(1 / 60).local_rotations for hero in heroes))
    return small


@pytest.mark.parametrize(("stage", "floats"), [("decompressor", True), ("extra-features", False)])
def test_a_decompressor_alone_leaves_the_behaviour_exact(exact, stage, floats):
    theirs, ours = steered(exact), steered(stopped_at(stage, exact, floats=floats))
    assert np.array_equal(ours[-1].root_position, theirs[-1].root_position)
    assert np.mean([np.abs(a.world_positions - b.world_positions) for a, b in zip(ours, theirs, strict=True)]) < 0.03


def test_a_warm_start_soon_gives_a_stepper_that_keeps_up_with_the_search(exact, projected):
    warm, cold = stopped_at("stepper", exact, projected), amble.learn(exact, steps=80, stage="stepper")
    assert accuracy(warm)["stepper_error"] < 0.75 * accuracy(cold)["stepper_error"]
    assert amble.run(warm, path=eight(), speed=1.2, seconds=6).clip.world_positions[-1] == pytest.approx(
        amble.run(exact, path=eight(), speed=1.2, seconds=6).clip.world_positions[-1], abs=1
    )


def test_a_warm_start_keeps_its_sizes_when_the_data_has_outgrown_them(learned):
    earlier = networks_in(database_of(learned))["decompressor"]
    warm, cold = (choose_sizes(Stage.CODEBOOK, 10**6, 27, 1, start) for start in (earlier, None))
    assert warm.decompressor == tuple(map(len, earlier.biases[:-2]))
    assert cold.decompressor[0] > len(earlier.biases[0])
    assert warm.codebook_bytes == cold.codebook_bytes


def test_a_codebook_starts_from_a_model_of_any_stage(exact, learned):
    assert accuracy(amble.learn(exact, steps=100, start_from=learned))["joint_error"] < 0.015


@pytest.mark.parametrize("stage", ["codebook", "projector"])
def test_poses_that_may_not_be_used_leave_no_trace(stage):
    exact = baked_actor(["walk"], {"clips": [{"match": "walk", "start": 3, "end": 5, "do_not_use": True}]})
    database = database_of(exact)
    unused, tensors = database.flagged(PoseFlag.DO_NOT_USE), dict(database.tensors)
    for name in ("poses.rotations", "poses.features", "poses.curves", "poses.root_motion"):
        tensors[name] = tensors[name].copy()
        tensors[name][unused] //= 3
    models = (exact, model_from(replace(database, tensors=tensors)))
    first, second = (database_of(amble.learn(model, steps=8, stage=stage)).tensors for model in models)
    learned = [name for name in first if name.endswith((".1.weights", ".keys"))]
    assert len(learned) > 1
    for name in learned:
        assert np.array_equal(first[name], second[name])


def test_the_differentiable_kinematics_agree_with_the_skeleton(exact):
    database = database_of(exact)
    markers = Frames(database, torch.device("cpu")).markers.view(len(database), 3, 3, -1).numpy()
    _, positions = database.skeleton.to_world(*database.local_pose())
    assert np.abs(markers[:, :, 0].transpose(0, 2, 1) - positions).max() < 1e-5
    assert np.linalg.norm(markers[:, :, 1] - markers[:, :, 2], axis=1) == pytest.approx(0.02**0.5, abs=1e-5)


def test_tags_that_swap_in_the_mirror_and_chosen_combinations_are_learned():
    rules = [{"match": "walk", "tags": "left"}, {"match": "run", "tags": "right", "mirror": False}]
    model = baked_actor(["walk", "stand", "run"], {"auto_tags": False, "clips": rules})
    combinations = Combinations(database_of(model), ["-left"])
    for text in ("left", "right"):
        assert np.array_equal(combinations.poses_of(text).ravel(), model.tagged(text) & model.searchable)
    hero = amble.Character(amble.learn(model, steps=4, stage="projector", tags="-left"))
    for text in ("left", "right", "-left", "right,-left"):
        hero.step(1 / 60, tags=text)
    with pytest.raises(AmbleError, match="did not learn"):
        hero.step(1 / 60, tags="-right")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stage": "steper"}, 'Did you mean "stepper"'),
        ({"tags": ["crouh"]}, 'Did you mean "crouch"'),
        ({"tags": ["crouch,run"]}, "No pose has"),
        ({"minutes": -1}, "above 0"),
        ({"start_from": "hero.amble"}, "no networks"),
    ],
)
def test_bad_options_are_refused_before_training(exact, options, message):
    with pytest.raises(AmbleError, match=message):
        amble.learn(exact, **options)


@pytest.mark.parametrize(("stage", "earlier"), [("codebook", "decompressor"), ("projector", "stepper")])
def test_an_interrupted_learning_resumes_to_the_same_file(tiny, tmp_path, stage, earlier):
    def interrupt(task, done, total):
        if stage in task and done > 0.5:
            signal.raise_signal(signal.SIGINT)

    options, tasks = {"steps": 8, "stage": stage, "checkpoint": tmp_path / "checkpoint"}, set()
    with pytest.raises(KeyboardInterrupt):
        amble.learn(tiny, progress=interrupt, **options)
    resumed = amble.learn(tiny, progress=lambda task, *_: tasks.add(task), **options)
    assert not any(earlier in task for task in tasks)
    assert bytes(resumed) == bytes(amble.learn(tiny, steps=8, stage=stage))


def test_a_finished_learning_goes_on_with_more_steps(tiny, tmp_path):
    first_shown = {}
    short = amble.learn(tiny, steps=12, stage="projector", checkpoint=tmp_path / "checkpoint")
    longer = amble.learn(
        tiny,
        steps=36,
        stage="projector",
        checkpoint=tmp_path / "checkpoint",
        progress=lambda task, done, _: first_shown.setdefault(task, done),
    )
    assert list(first_shown.values()) == pytest.approx([0.4] * 3, abs=0.11)
    assert bytes(longer) != bytes(short)


def test_a_codebook_keeps_its_stretches_under_a_longer_budget_and_goes_on_improving(exact, tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "_SMALL", replace(plan._SMALL, codebook_bytes=20_000))
    tasks, checkpoint = set(), tmp_path / "checkpoint"
    short = amble.learn(exact, steps=20, checkpoint=checkpoint)
    longer = amble.learn(exact, steps=100, checkpoint=checkpoint, progress=lambda task, *_: tasks.add(task))
    assert tasks == {"Learning the codebook"}
    assert accuracy(longer)["kept_share"] == accuracy(short)["kept_share"] < 0.6
    assert accuracy(longer)["joint_error"] < accuracy(short)["joint_error"]


def test_the_command_compares_draws_exports_and_warns_of_a_bad_result(tiny, tmp_path, cli, monkeypatch):
    monkeypatch.setattr(comparison, "_LAP_SECONDS", 6)
    monkeypatch.setattr(comparison, "_FILMED_SECONDS", 0.2)
    tiny.save(tmp_path / "hero.amble")
    pictures = ["--picture", tmp_path / "both.gif", "--picture", tmp_path / "memory.png"]
    arguments = [tmp_path / "hero.amble", "-o", tmp_path / "small.amble", "--steps", 3, "--onnx", tmp_path, "--json"]
    status, out, err = cli("learn", *arguments, "--stage", "projector", *pictures)
    figures, small = json.loads(out), amble.Model.load(tmp_path / "small.amble")
    assert status == 0
    assert "worse than the exact one" in err
    assert sum(figures["learned"]["memory"].values()) == small.memory
    assert Image.open(tmp_path / "both.gif").n_frames > 1
    assert Image.open(tmp_path / "memory.png").width > 500
    assert len(list(tmp_path.glob("*.onnx"))) == 3
    assert not list(tmp_path.glob("*.checkpoint"))
    with pytest.warns(AmbleWarning):
        assert "Joint error, mean" in str(amble.compare(tiny, small))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["-o", "hero.amble"], "would be lost"), (["-o", "small.amble", "--picture", "both.jpg"], "end the name with")],
)
def test_the_command_refuses_bad_outputs_before_training(tiny, tmp_path, cli, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    tiny.save("hero.amble")
    status, _, err = cli("learn", "hero.amble", *arguments)
    assert (status, message in err) == (2, True)
