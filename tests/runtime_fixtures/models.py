import amble
from amble.generated.actor import generated_take
from amble.generated.couple import couple_takes
from amble.generated.props import prop_actions, prop_clips
from amble.generated.terrain import terrain_take


def write(folder):
    clips = [generated_take(name).clip for name in ("stand", "walk", "run", "crouch", "wave")]
    recipe = {
        "trajectory_times": [-0.3, 0.33, 0.67, 1],
        "actions": [{"name": "greet", "clip": "wave", "events": {"up": 0.5}}],
    }
    amble.bake(clips, recipe=recipe, cache=False).save(folder / "model.amble")
    amble.bake([clips[0][:8], clips[1][200:230]], cache=False).save(folder / "tiny.amble")
    amble.bake(
        [*clips[:2], generated_take("walk_arcs").clip, terrain_take("steps").clip, *prop_clips()],
        pairs=[tuple(take.clip for take in couple_takes(0, 8))],
        recipe={"actions": prop_actions()},
        cache=False,
    ).save(folder / "world.amble")
