"""A model of each learned stage, hardly trained."""

import amble
from amble.learned.plan import Stage
from tests.learned.small_actor import RECIPE, baked_actor


def write(folder):
    rules = [rule for rule in RECIPE["clips"] if rule["match"] in ("crouch", "jump")]
    exact = baked_actor(["stand", "walk", "crouch", "jump"], RECIPE | {"clips": rules})
    for stage in Stage:
        amble.learn(exact, steps=6, stage=stage.value, floats=stage == Stage.STEPPER).save(
            folder / f"{stage.value}.amble"
        )
