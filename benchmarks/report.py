"""What the benchmarks share: where the data is, how time is taken, and how a table is printed."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).parents[1]
OUTPUT = ROOT / "build" / "bench"
"""Where a benchmark keeps the models and pictures that it makes."""


def data_folder() -> Path:
    folder = Path(os.environ.get("AMBLE_DATA", ROOT.parent / "shared" / "data"))
    if not (folder / "lafan1").is_dir():
        sys.exit(f"The benchmarks need real motion, and there is none in {folder}. Set AMBLE_DATA.")
    return folder


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least processor time that `work` took on this thread, which other programs disturb least."""
    times = []
    for _ in range(repeats):
        start = time.thread_time()
        work()
        times.append(time.thread_time() - start)
    return min(times)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(str(cell) for cell in row) + " |", flush=True)
