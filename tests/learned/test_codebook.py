"""With a codebook, a learned character does all that the exact one does."""

from dataclasses import replace

import numpy as np
import pytest

import amble
from amble.errors import AmbleError, AmbleWarning
from amble.generated.actor import generated_take
from amble.learned import comparison, plan
from amble.learned.styles import StyleTrial
from amble.model.model import database_of, model_from
from amble.motion import rotations as quat
from amble.quality.courses import eight
from amble.quality.measures import measure
from benchmarks.learning import events_on_time, idle_range, with_marked_strides
from benchmarks.scenes import DT, drive
from tests.learned.small_actor import baked_actor
from tests.playing.loop_sets import loops
from tests.playing.test_jumps import fly

STYLES = {"wide": (0, 0, 1.1), "forward": (-1.2, 0, 0)}


@pytest.fixture(scope="module")
def styled():
    """Its styles walk alike and hold an arm differently, so that nothing in the search tells them apart."""
    walk = generated_take("walk_arcs").clip[:600]
    clips = [generated_take("stand").clip, walk]
    arm = database_of(loops("stand", "walk")).rig.roles["left_upper_arm"]
    for name, turn in STYLES.items():
        rotations = walk.rotations.copy()
        rotations[:, arm] = quat.multiply(quat.from_rotation_vector(np.array(turn)), rotations[:, arm])
        clips.append(walk.replace(rotations=rotations, name=name))
    rules = [{"match": name, "tags": name} for name in STYLES]
    recipe = {"auto_tags": False, "auto_actions": False, "clips": rules}
    return amble.bake(clips, recipe=recipe | {"tags": {name: {"opt_in": True} for name in STYLES}})


@pytest.fixture(scope="module")
def game():
    exact = with_marked_strides(loops("stand", "walk", "run"))
    return exact, amble.learn(exact, steps=200)


def test_each_style_shows_after_a_switch_in_mid_stride(styled):
    trial = StyleTrial(styled)
    theirs, ours = (trial.figures(model) for model in (styled, amble.learn(styled, steps=60)))
    assert set(ours) == set(STYLES)
    for style in STYLES:
        assert ours[style]["share"] > 0.95
        assert ours[style]["hand_swing"] == pytest.approx(theirs[style]["hand_swing"], rel=0.15)


def test_the_comparison_names_the_styles_that_were_lost(styled, monkeypatch):
    monkeypatch.setattr(comparison, "_LAP_SECONDS", 4)
    # With no extra features, the arm is the mean of the three walks'.
    with pytest.warns(AmbleWarning, match="keeping the style") as warnings:
        found = amble.compare(styled, amble.learn(styled, steps=10, stage="decompressor"))
    assert found.figures["lost_styles"]
    for style in found.figures["lost_styles"]:
        assert style in str(warnings[0].message)
        assert f"{style} (lost)" in str(found)
        assert (
            found.figures["learned"]["styles"][style]["share"] < 0.7 < found.figures["exact"]["styles"][style]["share"]
        )


def test_marked_events_fire_on_time_plain_and_mirrored(game):
    assert events_on_time(*game, seconds=15) > 0.95


def test_an_idle_moves_as_far_as_the_exact_one(exact, coded):
    assert idle_range(exact) > 0.01
    assert idle_range(coded) == pytest.approx(idle_range(exact), rel=0.25)


def test_a_loop_keeps_its_length_and_has_no_seam(game):
    takes = [[hero.step(DT, (0, 1.2)) for _ in range(3600)][120:] for hero in map(amble.Character, game)]
    theirs, ours = (sum(pose.events for pose in poses) for poses in takes)
    assert np.abs(ours - theirs).max() <= 1 < theirs.min()
    theirs, ours = (np.abs(np.diff([pose.world_positions for pose in poses], 2, axis=0)).max() for poses in takes)
    assert ours < 1.5 * theirs


def test_the_events_of_an_action_fire_under_steering_too_except_with_a_projector():
    action = {"name": "clapping", "clip": "walk", "events": {"clap": [2, 3, 4, 5, 6, 7]}}
    exact = baked_actor(["stand", "walk"], {"actions": [action]})
    hero = amble.Character(amble.learn(exact, steps=10))
    assert sum("clap" in hero.step(DT, (0, 1.2)).event_names for _ in range(1200)) > 5
    with pytest.warns(AmbleWarning, match="clap fire only in an action"):
        amble.learn(exact, steps=3, stage="projector")


def test_it_backs_up_by_playing_a_walk_backward(game):
    hero = amble.Character(game[1])
    hips = drive(hero, 4, velocity=(0, -1), facing=(0, 1))[:, 0]
    assert hero.status.rate < 0
    assert hips[-1, 2] - hips[-61, 2] == pytest.approx(-1, abs=0.1)


def test_members_that_set_off_together_do_not_march_in_step(game):
    crowd, toe = amble.Crowd(game[1], 16), database_of(game[1]).rig.legs[0].toe
    pose = [crowd.step(DT, (0, 1.2)) for _ in range(150)][-1]
    assert np.ptp(pose.world_positions[:, toe, 2] - pose.root_position[:, 2]) > 0.4


def test_it_takes_a_combination_of_tags_that_was_not_named(coded):
    hips = drive(amble.Character(coded), 4, velocity=(0, 1.2), tags="-run,-arcs")[:, 0]
    assert hips[-1, 2] - hips[-61, 2] == pytest.approx(1.2, abs=0.1)


def test_it_names_no_clip_but_those_of_its_actions(coded):
    hero = amble.Character(coded)
    drive(hero, 1, velocity=(0, 1.2))
    assert hero.step(DT, (0, 1.2)).clip == -1
    hero.play("hop")
    assert coded.clips[hero.step(DT).clip] == "jump"


def test_it_jumps_as_the_exact_one_does():
    exact = amble.bake([generated_take(name).clip for name in ("stand", "walk", "jump")])
    theirs, ours = (fly(model, speed=1.2) for model in (exact, amble.learn(exact, steps=30)))
    assert ours.parts == theirs.parts != []
    assert np.abs(ours.positions[:, 0, 1] - theirs.positions[:, 0, 1]).max() < 0.06


def test_two_that_swap_places_avoid_each_other(coded):
    starts = np.array([[0, 0, -3.0], [0, 0, 3.0]])
    crowd = amble.Crowd(coded, 2, avoidance=True, position=starts, heading=[0, np.pi])
    places = np.array([crowd.step(DT, destination=-starts[:, ::2], speed=1.2).root_position for _ in range(540)])
    assert np.linalg.norm(places[:, 0] - places[:, 1], axis=1).min() > 0.45
    assert places[-1] == pytest.approx(-starts, abs=0.25)


def test_it_stops_growing_with_the_data_and_still_follows_a_path(monkeypatch):
    monkeypatch.setattr(plan, "_SMALL", replace(plan._SMALL, codebook_bytes=20_000))
    some = ("stand", "walk", "walk_arcs", "run")
    exact = [baked_actor(names, {}) for names in (some, (*some, "walk_speeds", "walk_start_stop", "run_arcs"))]
    smaller, larger = (amble.learn(model, steps=60) for model in exact)
    assert len(bytes(exact[1])) > 1.8 * len(bytes(exact[0]))
    assert len(bytes(larger)) < 1.1 * len(bytes(smaller))
    assert larger.memory < 1.15 * smaller.memory
    assert measure(amble.run(larger, path=eight(), speed=1.2, seconds=10)).path_error < 0.05


@pytest.mark.parametrize(
    ("name", "column", "value"),
    [
        ("stretches", 0, 0),
        ("stretches", 0, 10**6),
        ("stretches", 1, 0),
        ("stretches", 1, 10**6),
        ("runs", 0, -1),
        ("runs", 2, 99),
        ("runs", 3, 16),
        ("runs", 4, 64),
        ("events", 0, 10**6),
        ("events", 1, 99),
    ],
)
def test_a_number_that_points_outside_the_codebook_is_a_damaged_file(game, name, column, value):
    database = database_of(game[1])
    table = database.tensors[f"codebook.{name}"].copy()
    table[-1, column] = value
    with pytest.raises(AmbleError, match=rf"codebook\.{name}"):
        model_from(replace(database, tensors=database.tensors | {f"codebook.{name}": table}))
