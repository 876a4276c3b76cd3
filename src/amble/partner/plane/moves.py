"""The paper's data. One point goes half way round a circle, anticlockwise, and the other takes the diameter."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SAMPLES = 20
_STARTING_POINTS = 20


@dataclass(frozen=True)
class Moves:
    """Each is (pairs, SAMPLES, 2). Either of a pair may be the circle."""

    leads: NDArray[np.float32]
    answers: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.leads)

    def __getitem__(self, pairs: slice) -> "Moves":
        return Moves(self.leads[pairs], self.answers[pairs])


def draw_moves(pairs: int, random: np.random.Generator) -> Moves:
    centres = random.normal(0, 1, (pairs, 1, 2))
    radii = random.normal(4, 1, (pairs, 1, 1))
    starts = random.integers(_STARTING_POINTS, size=(pairs, 1)) * 2 * np.pi / _STARTING_POINTS
    along = np.linspace(0, 1, SAMPLES)
    angles = starts + np.pi * along
    circles = (centres + radii * np.stack([np.cos(angles), np.sin(angles)], axis=-1)).astype(np.float32)
    lines = circles[:, :1] + (circles[:, -1:] - circles[:, :1]) * along[:, None].astype(np.float32)
    circle_leads = random.random((pairs, 1, 1)) < 0.5
    return Moves(np.where(circle_leads, circles, lines), np.where(circle_leads, lines, circles))


def point_error(predicted: NDArray[np.float32], true: NDArray[np.float32]) -> float:
    return float(np.linalg.norm(predicted - true, axis=-1).mean())
