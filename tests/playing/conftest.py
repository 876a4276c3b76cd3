import pytest

import amble
from amble.generated.actor import generated_take
from amble.generated.props import prop_actions, prop_clips
from amble.generated.terrain import terrain_clips

RECIPE = {
    "clips": [{"match": "walk*", "tags": ["walk"]}, {"match": "run*", "tags": ["run"]}],
    "actions": [
        {"name": "greet", "clip": "wave", "hold": [0.8, 1.4], "events": {"raised": 0.5, "lowered": 1.6}},
        {"name": "hit", "clip": "punch", "last_entry": 0, "events": {"wind_up": 0, "impact": 0.4}},
    ],
}


def clips(*names):
    return [generated_take(name).clip for name in names]


@pytest.fixture(scope="session")
def game_model():
    """A few generated clips, with tags, holds and events."""
    names = ("stand", "walk", "walk_arcs", "walk_start_stop", "run", "run_arcs", "crouch", "jump", "punch", "wave")
    return amble.bake(clips(*names), recipe=RECIPE)


@pytest.fixture(scope="session")
def benchmark_model(data):
    return amble.bake(data / "lafan1" / "locomotion", cache=False)


@pytest.fixture(scope="session")
def mannequin_model(data):
    return amble.bake(data / "mannequin", cache=False)


@pytest.fixture(scope="session")
def world_model():
    """Generated walking on flat and rough ground, sitting down and reaching."""
    walking = clips("stand", "walk", "walk_speeds", "walk_arcs", "walk_start_stop", "walk_sharp_turns", "wave")
    return amble.bake([*walking, *terrain_clips(), *prop_clips()], recipe={"actions": prop_actions()})
