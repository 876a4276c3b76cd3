"""The stages, and the sizes of the networks and the codebook that each needs."""

from dataclasses import dataclass, replace
from enum import Enum
from typing import Self

from amble.errors import unknown_name
from amble.training.weights import Weights

NETWORKS = ("decompressor", "stepper", "projector")
"""Their tensors' prefixes, and what a file that has them requires."""


class Stage(Enum):
    """The paper's four each include those before them. A codebook takes the place of its last two."""

    DECOMPRESSOR = "decompressor"
    EXTRA_FEATURES = "extra-features"
    STEPPER = "stepper"
    PROJECTOR = "projector"
    CODEBOOK = "codebook"

    @property
    def has_stepper(self) -> bool:
        return self in (Stage.STEPPER, Stage.PROJECTOR)

    @classmethod
    def named(cls, label: str) -> Self:
        stages = {stage.value: stage for stage in cls}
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
    codebook_bytes: int
    """The most that the keys may take."""
    codebook_decompressor: tuple[int, ...]
    """Keys are trained together with it, so that one hidden layer is enough."""


_SMALL = Sizes(24, (96, 96), (128, 128), 128, 1, batch=256, codebook_bytes=400_000, codebook_decompressor=(96,))
_MEDIUM = Sizes(40, (192, 192), (256, 256), 256, 2, batch=768, codebook_bytes=650_000, codebook_decompressor=(128,))
_LARGE = Sizes(48, (192, 192), (320, 320), 320, 3, batch=1024, codebook_bytes=1_800_000, codebook_decompressor=(192,))
_USUAL_FEATURES = 27


def choose_sizes(stage: Stage, frames: int, features: int, styles: int, earlier: Weights | None) -> Sizes:
    """Small data is learned sooner by small networks. Each style and each further channel needs some room of its own.

    A warm start from the decompressor `earlier` keeps its networks' sizes, however the data has grown.
    """
    amount = frames * (1 + styles / 20) * max(features / _USUAL_FEATURES, 1)
    sizes = _SMALL if amount < 30_000 else _MEDIUM if amount < 300_000 else _LARGE
    by_width = {features + sizes.extra_features: sizes for sizes in (_SMALL, _MEDIUM, _LARGE)}
    if earlier and len(earlier.input_mean) in by_width:
        hidden = tuple(len(bias) for bias in earlier.biases[:-2])
        return replace(by_width[len(earlier.input_mean)], decompressor=hidden, codebook_bytes=sizes.codebook_bytes)
    return replace(sizes, decompressor=sizes.codebook_decompressor) if stage == Stage.CODEBOOK else sizes
