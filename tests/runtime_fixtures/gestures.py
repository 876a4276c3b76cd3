"""A gesture set, a stream that fires it once, and a model with its move."""

import numpy as np

import amble
from amble.generated.actor import generated_take
from tests.gestures.mime import authored, gesture


def write(folder):
    gestures = authored(part="upper_body")
    gestures.configure("lift", profile="short", reach=0.3)
    gestures.export(folder / "gestures.amble")
    gesture()[1].astype(np.float32).tofile(folder / "gestures-stream.f32")
    amble.bake([generated_take(name).clip for name in ("stand", "punch")]).save(folder / "gestures-model.amble")
