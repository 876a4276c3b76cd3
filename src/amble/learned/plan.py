"""The paper's stages, and the sizes of the networks that each needs."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

from amble.errors import unknown_name
from amble.training.weights import Weights

NETWORKS = ("decompressor", "stepper", "projector")
"""Their tensors' prefixes, and what a file that has them requires."""


class Stage(IntEnum):
    """Each includes those before it."""

    DECOMPRESSOR = 1
    EXTRA_FEATURES = 2
    STEPPER = 3
    PROJECTOR = 4

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")

    @classmethod
    def named(cls, label: str) -> Self:
        stages = {stage.label: stage for stage in cls}
        if label not in stages:
            raise unknown_name("stage", label, stages)
        return stages[label]


@dataclass(frozen=True)
class Sizes:
    extra_features: int
    decompressor: tuple[int, ...]
    stepper: tuple[int, ...]
    projector_width: int
    projector_blocks: int
    batch: int
    """Rows in one step of training."""


_SMALL = Sizes(24, (96, 96), (128, 128), 128, 1, batch=256)
_MEDIUM = Sizes(40, (192, 192), (256, 256), 256, 2, batch=768)
_LARGE = Sizes(48, (192, 192), (320, 320), 320, 3, batch=1024)
_USUAL_FEATURES = 27


def choose_sizes(frames: int, features: int, styles: int, earlier: Weights | None) -> Sizes:
    """Small data is learned sooner by small networks. Each style and each further channel needs some room of its own.

    A warm start from the decompressor `earlier` keeps its sizes, however the data has grown.
    """
    by_width = {features + sizes.extra_features: sizes for sizes in (_SMALL, _MEDIUM, _LARGE)}
    if earlier and len(earlier.input_mean) in by_width:
        return by_width[len(earlier.input_mean)]
    amount = frames * (1 + styles / 20) * max(features / _USUAL_FEATURES, 1)
    return _SMALL if amount < 30_000 else _MEDIUM if amount < 300_000 else _LARGE
