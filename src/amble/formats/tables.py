"""Tables with named columns, as spreadsheets, scripts and people write CSV."""

import csv
import difflib
import io
import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from amble.errors import FileError, warn
from amble.files import PathLike, read_text
from amble.formats.text_numbers import parse_number, quoted
from amble.motion.arrays import Floats

MAX_TABLE_BYTES = 200_000_000
_HEADER_WITHIN = 50
_SEPARATORS = (",", ";", "\t", "|", " ")
_UNIT = re.compile(r"\s*[(\[](.*)[)\]]$")
_OWN_UNITS = {"", "s", "sec", "secs", "seconds", "m", "metres", "meters", "m/s", "mps", "-", "unit", "units", "text"}
_OTHER_UNITS = re.compile(r"[ckmu]m(/[sh])?|ms|ft(/s)?|in|mph|kph|frames?|min|feet|inches")
_SYNONYMS = {"time": "t", "seconds": "t", "tag": "tags", "actions": "action"}

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Table:
    path: PathLike
    columns: dict[str, list[str]]
    """The cells of each column, by its name."""
    lines: list[int]
    """The line of the file that each row begins on."""

    def __len__(self) -> int:
        return len(self.lines)

    def texts(self, name: str) -> list[str]:
        """Empty where the cell is, or the whole column is missing."""
        return self.columns.get(name, [""] * len(self))

    def has_numbers(self, name: str) -> bool:
        return any(map(_is_number, self.texts(name)))

    def numbers(self, name: str, *, blanks: bool = False) -> Floats:
        """Finite numbers. With `blanks`, an empty cell or a missing column gives NaN, and is otherwise an error."""
        cells = [_plain_number(cell) for cell in self.texts(name)]
        decimal = self._decimal_mark() if any("," in cell for cell in cells) else "."
        values = np.full(len(self), np.nan)
        for row, (cell, line) in enumerate(zip(cells, self.lines, strict=True)):
            if not cell and not blanks:
                raise FileError(self.path, f'the column "{name}" is empty here. Fill in a number.', line)
            if cell:
                values[row] = parse_number(self.path, self._ungrouped(cell, decimal, line), line)
        return values

    def _decimal_mark(self) -> str | None:
        """The one that any cell proves: 1,234 alone could be either."""
        cells = [_plain_number(cell) for column in self.columns.values() for cell in column]
        for mark, other in ((",", r"\."), (r"\.", ",")):
            proof = re.compile(
                rf"[-+]?(0?{mark}\d+|\d+{mark}(\d\d?|\d{{4,}})|\d{{4,}}{mark}\d+|\d+({other}\d{{3}})+{mark}\d+)(e.*)?"
            )
            if any(proof.fullmatch(cell.lower()) for cell in cells):
                return mark[-1]
        return None

    def _ungrouped(self, cell: str, decimal: str | None, line: int) -> str:
        if decimal is None and re.fullmatch(r"[-+]?\d+,\d+", cell):
            problem = f"the comma in {quoted(cell)} could mark decimals or thousands. Write numbers such as 1234.5."
            raise FileError(self.path, problem, line)
        group = "." if decimal == "," else ","
        grouped = re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}([{group}]\d{{3}})+([^{group}\d]\d*)?", cell)
        return cell.replace(group, "") if grouped else cell


def read_table(path: PathLike, required: Sequence[str] = (), optional: Sequence[str] | None = None) -> Table:
    """The rows below the header, which is the first line that names every `required` column.

    Names match in any letter case. With `optional`, other columns are dropped; without it, all are kept. A table of
    bare numbers needs no header if it has just the required columns.
    """
    text = re.sub(r"(?m)^(```|sep=.$).*", "", read_text(path, limit=MAX_TABLE_BYTES).replace("\0", "").rstrip("\x1a"))
    # NumPy's savetxt puts a # before the header. On any later line it begins a comment, unless it is as in #DIV/0!.
    text = re.sub(r"(?m)^#(?![A-Z/]+\d?[!?]?\W).*", "", re.sub(r"\A# *", "", text))
    if not text.strip():
        raise FileError(path, "this file is empty.")
    separator, at, names = _find_header(path, text, required)
    rows = list(_rows(path, text, separator))
    header, rows = rows[at] if at >= 0 else (1, []), rows[at + 1 :]
    units = [found[1] for cell in header[1] if (found := _UNIT.search(cell))]
    if rows and at >= 0 and all(_is_unit(cell) for cell in rows[0][1]):
        units += rows.pop(0)[1]
    if wrong := [unit for unit in units if required and _OTHER_UNITS.fullmatch(_unit(unit))]:
        raise FileError(path, f"a column is in {quoted(wrong[0])}. Give metres and seconds.", header[0])
    if not rows:
        raise FileError(path, "it has a header but no rows.")
    for line, cells in rows:
        if any(cells[len(names) :]):
            problem = f"this row has {len(cells)} cells, but there are {len(names)} columns."
            raise FileError(path, f'{problem} Write decimals with a point, and put "a,b" in quotes.', line)
    kept = _kept_columns(path, names, required, optional, header)
    columns = {name: [cells[at] if at < len(cells) else "" for _, cells in rows] for name, at in kept.items()}
    return Table(path, columns, [line for line, _ in rows])


def _find_header(path: PathLike, text: str, required: Sequence[str]) -> tuple[str, int, list[str]]:
    """The separator, the header's place among the rows (-1 for none), and the names in it."""
    start = "\n".join(text.split("\n", 2 * _HEADER_WITHIN)[: 2 * _HEADER_WITHIN])
    found = []
    for separator in _SEPARATORS:
        rows = [cells for _, cells in itertools.islice(_rows(path, start, separator), _HEADER_WITHIN)]
        if (at := _named_header(rows, required) if required else _any_header(rows)) is not None:
            found.append((separator, at, rows[at] if at >= 0 else list(required)))
    if not found:
        wanted = f"the columns {', '.join(required)}" if required else "its columns above the rows of numbers"
        raise FileError(path, f"no line names {wanted}. It begins with {quoted(text.strip().partition(chr(10))[0])}.")
    return max(found, key=lambda header: (header[1] >= 0, header[0] != " ", len(header[2])))


def _named_header(rows: list[list[str]], required: Sequence[str]) -> int | None:
    first = [cell for cell in rows[0] if cell] if rows else []
    bare = -1 if len(first) == len(required) and all(map(_is_number, first)) else None
    return next((at for at, cells in enumerate(rows) if set(required) <= set(map(_key, cells))), bare)


def _any_header(rows: list[list[str]]) -> int | None:
    """The first row of words that rows of numbers follow."""
    kept = [at for at, cells in enumerate(rows) if not all(map(_is_unit, cells))]
    numeric = [any(map(_is_number, rows[at])) for at in kept]
    return next((at for nth, at in enumerate(kept) if not numeric[nth] and all(numeric[nth + 1 : nth + 4])), None)


def _rows(path: PathLike, text: str, separator: str) -> Iterator[Row]:
    reader, line = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), 1
    try:
        for row in reader:
            cells = [unicodedata.normalize("NFC", cell).strip() for cell in row]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise FileError(path, f"this is not a table that amble can read: {error}.", line) from None


def _kept_columns(
    path: PathLike, names: list[str], required: Sequence[str], optional: Sequence[str] | None, header: Row
) -> dict[str, int]:
    known, kept = [*required, *(optional or ())], {}
    for at, written in enumerate(names):
        name = _key(written) if _key(written) in known or optional is not None else written
        if name in kept:
            raise FileError(path, f"two columns are named {quoted(name)}. Remove one.", header[0])
        if name in known or (name and optional is None):
            kept[name] = at
        elif close := difflib.get_close_matches(name, set(known) - set(map(_key, names)), n=1, cutoff=0.75):
            warn(f'{path}: the column {quoted(written)} is ignored. Did you mean "{close[0]}"?')
    return kept


def _key(cell: str) -> str:
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", _UNIT.sub("", unicodedata.normalize("NFKC", cell)).strip(" ."))
    key = re.sub(r"[-\s.]+", "_", words.lower())
    return _SYNONYMS.get(key, key)


def _unit(cell: str) -> str:
    return cell.lower().strip("()[] ")


def _is_unit(cell: str) -> bool:
    return _unit(cell) in _OWN_UNITS or bool(_OTHER_UNITS.fullmatch(_unit(cell)))


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?", _plain_number(cell)))


def _plain_number(cell: str) -> str:
    """Without full-width digits, typographic or accountants' minus signs, or spaces between thousands."""
    if cell.isascii() and cell[-1:].isdigit() and " " not in cell:
        return cell
    plain = re.sub("[\u2212\u2013]", "-", unicodedata.normalize("NFKC", cell))
    plain = re.sub(r"(?<=\d)[ '\u2019](?=\d{3}(\D|$))", "", plain)
    return re.sub(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2", plain)
