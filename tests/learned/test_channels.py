"""Learned characters on rough ground, at props, with a partner, and with a channel of the user's own."""

import numpy as np
import pytest

import amble
from amble.generated.actor import generated_take
from amble.generated.couple import couple_takes
from amble.generated.props import prop_actions, prop_clips
from amble.generated.terrain import terrain_clips
from amble.learned.combinations import Combinations
from amble.learned.recording import record_queries
from amble.model.model import database_of
from benchmarks.errands import following, visits
from benchmarks.grounds import cross, steps
from benchmarks.scenes import drive


@pytest.fixture(scope="module")
def world():
    """Its channel "low" is 1 in the crouch, and 0 elsewhere."""
    clips = [generated_take(name).clip for name in ("stand", "walk", "walk_start_stop", "walk_arcs", "crouch")]
    clips[-1] = clips[-1].replace(curves={"low": np.ones(len(clips[-1]))})
    low = {"name": "low", "kind": "curves", "curves": ["low"]}
    recipe = {"auto_tags": False, "auto_actions": False, "actions": prop_actions(), "channels": [low]}
    return amble.bake(clips + terrain_clips() + prop_clips(), recipe=recipe)


@pytest.fixture(scope="module", params=[("codebook", 200), ("projector", 750)], ids=lambda case: case[0])
def small_world(world, request):
    return amble.learn(world, stage=request.param[0], steps=request.param[1])


def test_it_keeps_its_feet_on_steps_and_climbs_them_as_the_clips_do(world, small_world):
    ours, blind = (cross(model, steps(), seconds=15) for model in (small_world, world.with_weights(terrain=0)))
    # The generated toe's joint rests 2 cm above the ground, so the exact character is the yardstick.
    assert ours.planted < blind.planted + 0.02
    assert ours.buried < 0.045
    assert ours.measures.slide < 0.075
    assert ours.correction < 0.85 * blind.correction


def test_it_walks_to_a_seat_and_off_again(small_world):
    for visit in visits(small_world, "sit", "hips", (0.4, 0.6), count=4):
        assert visit.miss < 0.045
        assert visit.turn_miss < np.radians(15)
        assert visit.walked_off > 2


def test_a_goal_for_the_users_channel_steers_it_as_it_does_the_exact_one(world, small_world):
    heroes = [amble.Character(model) for model in (world, small_world)]
    theirs, ours = (
        [drive(hero, 3, velocity=(0, 0.8), goals={"low": low})[90:, 0, 1].mean() for low in (0, 1, 0)]
        for hero in heroes
    )
    assert theirs[1] < theirs[0] - 0.1
    assert ours == pytest.approx(theirs, abs=0.04)


def test_goals_in_the_world_are_recorded_as_values_that_the_clips_have():
    hand = {"name": "hand", "kind": "position", "joints": ["left_hand", "right_hand"]}
    model = amble.bake([generated_take("walk_arcs").clip], recipe={"channels": [hand]})
    columns = next(channel.columns for channel in database_of(model).channels if channel.name == "hand")
    asked = record_queries(model, Combinations(database_of(model)), 2000, seed=0).queries[:, columns]
    tensors = database_of(model).tensors
    metres = np.abs(asked * tensors["features.scale"][columns] + tensors["features.mean"][columns])
    assert np.percentile(metres.reshape(len(asked), 2, 3)[..., ::2], 99) < 0.6


@pytest.mark.parametrize(("stage", "steps"), [("codebook", 100), ("projector", 500)])
def test_it_follows_a_leader_that_it_has_not_seen(stage, steps):
    pairs = [[take.clip for take in couple_takes(seed, 24)] for seed in range(3)]
    exact = amble.bake(pairs=[tuple(pair) for pair in pairs[:2]])
    error, nearest, _ = following(amble.learn(exact, steps=steps, stage=stage), *pairs[2])
    assert error < 1.5 * following(exact, *pairs[2])[0] + 0.02
    assert nearest > 0.2
