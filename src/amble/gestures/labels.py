"""When each gesture was really made in each recording."""

import csv
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from amble.errors import AmbleError, FileError
from amble.files import PathLike, read_text
from amble.formats.folders import MOTION_SUFFIXES
from amble.gestures.reading import KINECT_FPS, read_recording
from amble.gestures.recording import Recording

_LABEL_FILES = ("labels.csv", "actionLabel.txt")
_COLUMNS = ("recording", "gesture", "start", "end")
_RECORDING_SUFFIXES = (".txt", ".jsonl", ".json", ".npy", *MOTION_SUFFIXES)


class Span(NamedTuple):
    gesture: str
    start: float
    end: float


Labelled = tuple[Recording, Sequence[Span]]
Labels = Mapping[str, Sequence[tuple[str, float, float]]]
"""For each recording's name, its spans: a gesture, and its start and end in seconds."""


def read_labelled(
    paths: PathLike | Iterable[PathLike], labels: PathLike | Labels | None = None, *, selfie: bool = False
) -> list[Labelled]:
    """Files, and the labelled files of folders. The default labels are those that lie beside each."""
    labelled: list[Labelled] = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        table = labels if isinstance(labels, Mapping) else read_labels(labels or _labels_beside(path))
        files = (
            sorted(f for f in path.iterdir() if f.suffix.lower() in _RECORDING_SUFFIXES) if path.is_dir() else [path]
        )
        for file in files:
            if (key := _key_of(file, table)) is not None:
                labelled.append((read_recording(file, selfie=selfie), [Span(*span) for span in table[key]]))
            elif not path.is_dir():
                cure = f'If it has no gestures, add the row "{file.name},,," to a CSV of labels.'
                raise FileError(file, f"the labels do not mention this recording. {cure}")
    if not labelled:
        raise AmbleError("None of these recordings is mentioned in the labels.")
    return labelled


def read_labels(path: PathLike) -> dict[str, list[Span]]:
    """A CSV of recording, gesture, start and end in seconds; or UTKinect's list of frame numbers."""
    lines = read_text(path, limit=100_000_000).split("\n")
    first = next((line for line in lines if line.strip()), "")
    return _read_csv(path, lines, ";" if ";" in first else ",") if {",", ";"} & set(first) else _read_list(path, lines)


def _read_csv(path: PathLike, lines: list[str], delimiter: str) -> dict[str, list[Span]]:
    table: dict[str, list[Span]] = {}
    columns: Sequence[str] = _COLUMNS
    for number, line in enumerate(lines, 1):
        cells = [cell.strip() for cell in next(csv.reader([line[:10_000].replace("\0", "")], delimiter=delimiter), [])]
        if set(_COLUMNS) <= {cell.lower() for cell in cells}:
            columns = [cell.lower() for cell in cells]
        elif any(cells):
            row = dict.fromkeys(_COLUMNS, "") | dict(zip(columns, cells, strict=False))
            spans = table.setdefault(row["recording"], [])
            if row["gesture"]:
                spans += _span(path, number, row["gesture"], [row["start"], row["end"]], 1)
    return table


def _read_list(path: PathLike, lines: list[str]) -> dict[str, list[Span]]:
    table: dict[str, list[Span]] = {}
    spans: list[Span] = []
    for number, line in enumerate(lines, 1):
        name, colon, frames = (part.strip() for part in line.partition(":"))
        if colon:
            spans += _span(path, number, name, frames.split(), KINECT_FPS)
        elif name:
            spans = table.setdefault(name, [])
    return table


def _span(path: PathLike, line: int, gesture: str, words: list[str], rate: float) -> list[Span]:
    """None for a label that is NaN."""
    try:
        start, end = (float(word.replace(",", ".")) / rate for word in words)
    except ValueError:
        raise FileError(path, f"a start and an end are needed. The columns: {', '.join(_COLUMNS)}.", line) from None
    if end < start:
        raise FileError(path, "this label ends before it starts. Swap the two times.", line)
    return [Span(gesture, start, end)] if math.isfinite(start + end) else []


def _labels_beside(path: Path) -> Path:
    if not path.exists():
        raise FileError(path, "there is no such file or folder.")
    folder = path if path.is_dir() else path.parent
    if found := next((folder / name for name in _LABEL_FILES if (folder / name).is_file()), None):
        return found
    raise FileError(folder, f"it has no labels.csv. Give --labels a CSV with the columns {', '.join(_COLUMNS)}.")


def _key_of(file: Path, table: Labels) -> str | None:
    names = (file.name, file.stem, file.stem.removeprefix("joints_"))
    return next((key for name in names for key in table if key.replace("\\", "/").split("/")[-1] == name), None)
