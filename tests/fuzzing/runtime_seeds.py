"""Small files of generated motion for the runtime's fuzzers: `python -m tests.fuzzing.runtime_seeds FOLDER`.

Each has extra tensors that say what the game does with it: see runtime/fuzz/script.h.
"""

import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import safetensors.numpy

import amble
from amble.generated.actor import generated_take
from amble.generated.couple import couple_takes
from amble.generated.props import prop_actions, prop_clips
from amble.generated.terrain import terrain_take
from amble.gestures.compiling import compile_set
from amble.gestures.gestures import document_of
from amble.learned.plan import Sizes, Stage
from amble.model.database import PoseFlag
from amble.model.model import database_of, model_from
from amble.partner.model import loaded_partner
from tests.gestures.mime import authored, gesture

STORED = Path(__file__).parents[1] / "compatibility" / "stored" / "0.1"


def scripted(data, seed, **extras):
    """The file with a random script. Its checksum is left for the fuzzer to mend."""
    script = np.random.default_rng(seed).integers(256, size=200, dtype=np.uint8)
    extras = {f"fuzz.{name}": np.ascontiguousarray(values) for name, values in extras.items()}
    return safetensors.numpy.save(safetensors.numpy.load(data) | extras | {"fuzz.script": script})


def thinned(model):
    """Every fifth frame, and few of those searchable: building the search tree is most of a run's time."""
    tensors = {
        name: array[::5] if name.startswith("poses.") else array.copy()
        for name, array in database_of(model).tensors.items()
    }
    tensors["rate"] /= 5
    tensors["clips.starts"] = -(-tensors["clips.starts"] // 5)
    tensors["events.table"][:, 0] //= 5
    contacts = tensors.get("actions.contacts", np.empty((0, 1)))[:, 0]
    for frames in (tensors["actions.table"], contacts, tensors.get("jump.frames", np.empty(0))):
        first = tensors["clips.starts"][database_of(model).clip_of(frames)]
        frames[:] = np.where(frames < 0, frames, np.maximum(frames // 5, first))
    skipped = np.arange(len(tensors["poses.flags"])) % 6 > 0
    tensors["poses.flags"] = tensors["poses.flags"] | skipped * np.uint8(PoseFlag.NEXT_NATURAL)
    return model_from(replace(database_of(model), tensors=tensors))


def write(folder):
    def keep(kind, name, data, scripts, **extras):
        (folder / kind).mkdir(parents=True, exist_ok=True)
        for seed in range(scripts):
            (folder / kind / f"{name}-{seed}").write_bytes(scripted(bytes(data), seed, **extras))

    stand, walk = generated_take("stand").clip[:60], generated_take("walk").clip[30:210]
    plain = thinned(amble.bake([stand, walk, generated_take("punch").clip], cache=False))
    world = amble.bake(
        [stand, walk, terrain_take("steps").clip[150:270], *prop_clips()],
        pairs=[tuple(take.clip[90:180] for take in couple_takes(0, 8))],
        recipe={"actions": prop_actions(), "partner_joints": ["left_hand"]},
        cache=False,
    )
    keep("model", "plain", plain, 4)
    keep("model", "world", world := thinned(world), 24)
    with patch("amble.learned.pipeline.choose_sizes", lambda *_: Sizes(4, (8,), (8,), 8, 1, 32, 4000, (8,))):
        for stage in Stage:
            learned = amble.learn(world, steps=8, stage=stage.value, floats=stage == Stage.STEPPER)
            keep("learned", stage.value, learned, 4)

    keep("poser", "actor", (STORED / "poser.amble").read_bytes(), 16)
    partner = amble.Partner.load(STORED / "partner.amble")
    leader = couple_takes(0, 8)[0].clip.world_positions[90:210:3, loaded_partner(partner).rows_of(None, "")[0]]
    body = np.frombuffer(bytes(thinned(amble.Model(loaded_partner(partner).file.tensors["body"].tobytes()))), np.uint8)
    lighter = replace(loaded_partner(partner).file, tensors=loaded_partner(partner).file.tensors | {"body": body})
    keep("partner", "couple", lighter.to_bytes(), 4, stream=leader.astype(np.float32))
    gestures = authored(part="upper_body")
    gestures.configure("lift", profile="short", reach=0.3)
    stream, moves = gesture()[1][40:].astype(np.float32), np.frombuffer(bytes(plain), np.uint8)
    keep("gestures", "lift", compile_set(document_of(gestures).set), 8, stream=stream, model=moves)


if __name__ == "__main__":
    write(Path(sys.argv[1]))
