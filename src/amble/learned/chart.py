"""The chart of memory by part."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from amble.files import PathLike
from amble.formats.outputs import write_output
from amble.learned.memory import PARTS

_COLOURS = ("#4c72b0", "#8fb0dc", "#64b5cd", "#55a868", "#c5d5ec", "#c44e52", "#dd8452", "#e6b84a", "#8c8c8c")


def save_memory_chart(path: PathLike, figures: Mapping[str, Any]) -> None:
    """`figures` are a `Comparison`'s."""
    figure = Figure(figsize=(8, 2.6), layout="constrained")
    axes = figure.subplots()
    axes.barh("plain floats", figures["plain_bytes"] / 1e6, color="#d0d0d0")
    sides, totals = ("exact", "learned"), np.zeros(2)
    for part, colour in zip(PARTS, _COLOURS, strict=True):
        sizes = np.array([figures[side]["memory"][part] / 1e6 for side in sides])
        if sizes.any():
            axes.barh(sides, sizes, left=totals, color=colour, label=f"{part}: {sizes[0]:.2f}, {sizes[1]:.2f}")
        totals += sizes
    for row, total in enumerate([figures["plain_bytes"] / 1e6, *totals]):
        axes.annotate(f"{total:.1f} MB", (total, row), xytext=(4, 0), textcoords="offset points", va="center")
    axes.invert_yaxis()
    axes.margins(x=0.2)
    axes.set_xlabel("memory, MB")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", title="MB: exact, learned", frameon=False, alignment="left")
    stream = io.BytesIO()
    figure.savefig(stream, format=Path(path).suffix.lower().removeprefix("."), dpi=120)
    write_output(path, stream.getvalue())
