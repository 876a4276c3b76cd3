"""Numbers in text files, with a decimal point or a decimal comma."""

import math
import re

import numpy as np

from amble.errors import FileError
from amble.files import PathLike
from amble.formats.limits import LARGEST_NUMBER
from amble.motion.arrays import Floats

_CHARACTERS_IN_CACHE = 100_000
_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)


def parse_number(path: PathLike, word: str, line: int) -> float:
    plain = word.rstrip(",")
    value = float(plain.replace(",", ".")) if len(plain) < 400 and _NUMBER.fullmatch(plain) else math.nan
    if not abs(value) < LARGEST_NUMBER:
        raise FileError(path, f"{quoted(word)} is not a usable number. Correct it, or export the file again.", line)
    return value


def decimal_table(text: str, columns: int) -> Floats | None:
    """The same as `quick_table`, three times as fast, for plain decimals such as -1.25. Blank lines are skipped.

    NumPy parses integers far faster than floats, and an integer over a power of ten rounds exactly as its text would.
    """
    start, blocks = 0, []
    while start < len(text):
        end = text.find("\n", start + _CHARACTERS_IN_CACHE) + 1 or len(text)
        if (block := _decimal_block(f" {text[start:end]}\n".encode(), columns)) is None:
            return None
        blocks.append(block)
        start = end
    return np.concatenate(blocks).reshape(-1, columns) if blocks else None


def _decimal_block(data: bytes, columns: int) -> Floats | None:
    if data.isspace():
        return np.zeros(0)
    if data.translate(None, b"0123456789.- \t\n"):
        return None
    codes = np.frombuffer(data, np.uint8)
    inked = codes > ord(" ")
    ends, points = np.flatnonzero(inked[:-1] > inked[1:]), np.flatnonzero(codes == ord("."))
    widths = np.diff(np.searchsorted(ends, np.flatnonzero(codes == ord("\n"))), prepend=0)
    sign_inside = (codes[1:] == ord("-")) & inked[:-1]
    if ((widths != columns) & (widths != 0)).any() or sign_inside.any() or codes[ends].min() < ord("0"):
        return None
    if len(points) == len(ends) and (points < ends).all() and (points[1:] > ends[:-1]).all():
        decimals = ends - points
    else:
        owners, decimals = np.searchsorted(ends, points), np.zeros_like(ends)
        decimals[owners] = ends[owners] - points
        if (owners[1:] == owners[:-1]).any():
            return None
    digits = np.fromstring(data.translate(None, b"."), dtype=np.int64, sep=" ")
    if decimals.max() >= len(_POWERS_OF_TEN) or not -LARGEST_NUMBER < digits.min() <= digits.max() < LARGEST_NUMBER:
        return None
    return np.asarray(digits / _POWERS_OF_TEN[decimals])


def quick_table(lines: list[str], columns: int) -> Floats | None:
    """(len(lines), columns) numbers, or None if anything is wrong: `parse_number` can then say what and where."""
    if not lines:
        return np.zeros((0, columns))
    try:
        rows = np.loadtxt(lines, ndmin=2, comments=None)
    except ValueError:
        return None
    return (
        rows
        if rows.shape == (len(lines), columns) and -LARGEST_NUMBER < rows.min() <= rows.max() < LARGEST_NUMBER
        else None
    )


def ends_mid_number(rows: list[str]) -> bool:
    """Whether the last row stops inside a number: "1e-", or "12.3" where every other number has six decimals."""
    if rows[-1][-1].isspace():
        return False
    *others, last = (word for row in rows[-20:] for word in row.split())
    if last[-1] in "+-eE":
        return True
    decimals = {len(word.partition(".")[2]) for word in others}
    return len(others) > 8 and len(decimals) == 1 and len(last.partition(".")[2]) < min(decimals)


def quoted(word: str) -> str:
    """A word of the file, fit to be shown in a message."""
    shown = "".join(letter if letter.isprintable() else "?" for letter in word[:40])
    return f'"{shown}{"..." if len(word) > 40 else ""}"'
