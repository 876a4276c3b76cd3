import pytest

import amble
from amble.generated.actor import generated_take
from amble.generated.props import prop_actions, prop_clips
from tests.exporting.scenes import MARKUP
from tests.studio.browser import browser  # noqa: F401


@pytest.fixture(scope="session")
def exact():
    names = ("stand", "walk", "walk_arcs", "walk_start_stop", "crouch", "wave")
    recipe = {
        "actions": [*prop_actions(), {"name": MARKUP, "clip": "wave"}],
        "tags": {"crouch": {"opt_in": True}},
    }
    return amble.bake([*(generated_take(name).clip for name in names), *prop_clips()], recipe=recipe)
