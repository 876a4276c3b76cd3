"""The experiment's pictures, as PNG."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from amble.partner.plane.moves import Moves

_MOST_COLUMNS = 7


@dataclass(frozen=True, eq=False)
class Snapshot:
    epoch: int
    error: float
    answered: NDArray[np.float32]
    restored: NDArray[np.float32]
    """What the two auto-encoders make of the moves that are shown."""


def snapshot_figure(shown: Moves, snapshots: Sequence[Snapshot], title: str) -> bytes:
    """A row for each move and a column for each snapshot, in the colours of the paper's Figure 1."""
    picks = np.unique(np.linspace(0, len(snapshots) - 1, _MOST_COLUMNS).round().astype(int))
    figure = Figure(figsize=(max(1.9 * len(picks), 7), 1.9 * len(shown) + 1), layout="constrained")
    grid = figure.subplots(len(shown), len(picks), squeeze=False, sharex="row", sharey="row")
    for column, snapshot in enumerate(snapshots[pick] for pick in picks):
        grid[0, column].set_title(f"epoch {snapshot.epoch:,}\nerror {snapshot.error:.3f}", fontsize=10)
        for row, axes in enumerate(grid[:, column]):
            axes.plot(*shown.leads[row].T, ".-", color="tab:red", label="input")
            axes.plot(*shown.answers[row].T, color="orange", linewidth=6, label="ground truth")
            axes.plot(*snapshot.answered[row].T, ".-", color="tab:green", linewidth=1, label="$AE_A$: predicted")
            axes.plot(*snapshot.restored[row].T, "+", color="tab:blue", markersize=4, label="$AE_B$: restored")
            axes.set(xticks=[], yticks=[], aspect="equal")
    figure.suptitle(title)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    return _png(figure)


def error_figure(rows: Sequence[Mapping[str, Any]]) -> bytes:
    """The mean over the seeds, and their range."""
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes, pairs = figure.subplots(), [row["pairs"] for row in rows]
    for side, label in (("supervised", "supervised only"), ("association", "with association")):
        errors = np.array([row[side]["errors"] for row in rows])
        axes.plot(pairs, errors.mean(axis=1), "o-", label=label)
        axes.fill_between(pairs, errors.min(axis=1), errors.max(axis=1), alpha=0.2)
    axes.set(xscale="log", yscale="log", xlabel="paired moves", ylabel="mean point error on new pairs")
    axes.set_xticks(pairs, [f"{count:,}" for count in pairs])
    axes.legend(frameon=False)
    return _png(figure)


def _png(figure: Figure) -> bytes:
    stream = io.BytesIO()
    figure.savefig(stream, format="png", dpi=100)
    return stream.getvalue()
