from contextlib import ExitStack

import numpy as np
import pytest

import amble
from amble.generated.actor import generated_take
from amble.generated.couple import couple_takes
from amble.generated.props import prop_actions, prop_clips
from amble.generated.terrain import terrain_clips
from tests.learned.small_actor import baked_actor
from tests.studio.browser import browser, open_studio, page_bundle, server_errors  # noqa: F401
from tests.studio.client import Client


@pytest.fixture(scope="session")
def mocap(tmp_path_factory):
    """A folder of a few short clips, which bakes in a moment."""
    folder = tmp_path_factory.mktemp("studio") / "mocap"
    for name, frames in {"stand": 180, "walk": 680, "crouch": 400, "jump": 200}.items():
        amble.save(folder / f"{name}.bvh", generated_take(name).clip[:frames:2])
    return folder


@pytest.fixture
def connect(page_bundle, tmp_path, caplog):  # noqa: F811
    """`connect(*paths, tab=)` starts a server and returns a `Client` of it. A logged traceback fails the test."""
    with ExitStack() as stack:

        def start(*paths, tab="clips", server=None):
            server = server or stack.enter_context(amble.Studio(paths, folder=tmp_path / "working"))
            client = Client(stack.enter_context(Client.connect(server)))
            client.server = server
            if tab:
                client.show(tab)
            return client

        yield start
    assert server_errors(caplog) == []


@pytest.fixture(scope="session")
def actor_file(actor_model, tmp_path_factory):
    path = tmp_path_factory.mktemp("studio") / "actor.amble"
    actor_model.save(path)
    return path


@pytest.fixture(scope="session")
def learned_pair(tmp_path_factory):
    """The files of an exact model, and of one that is learned from it just enough to play."""
    folder, exact = tmp_path_factory.mktemp("studio"), baked_actor(("stand", "walk"), {})
    exact.save(folder / "exact.amble")
    amble.learn(exact, steps=60).save(folder / "small.amble")
    return folder / "exact.amble", folder / "small.amble"


@pytest.fixture(scope="session")
def scene_model():
    """It climbs, sits in two takes and reaches. Its own channels are its head's place, and an effort that crouches."""
    clips = [generated_take(name).clip for name in ("stand", "walk", "walk_start_stop", "walk_arcs", "turn_on_spot")]
    crouch = generated_take("crouch").clip
    clips += [crouch.replace(curves={"effort": np.ones(len(crouch))}), *prop_clips(), *terrain_clips()]
    recipe = {
        "actions": [*prop_actions(), prop_actions()[0] | {"start": 0.2}],
        "auto_tags": False,
        "channels": [
            {"name": "effort", "kind": "curves", "curves": "effort", "weight": 3},
            {"name": "head", "kind": "position", "joints": "head", "weight": 0.1},
        ],
    }
    return amble.bake(clips, recipe=recipe)


@pytest.fixture(scope="session")
def scene_file(scene_model, tmp_path_factory):
    path = tmp_path_factory.mktemp("studio") / "scene.amble"
    scene_model.save(path)
    return path


@pytest.fixture(scope="session")
def couple_model():
    return amble.bake([], pairs=[tuple(take.clip for take in couple_takes(0, 24))])
