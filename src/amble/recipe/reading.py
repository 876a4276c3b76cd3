"""From a TOML file or a mapping to a checked `Recipe`, with messages that say what to change."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from amble.errors import AmbleError, FileError, unknown_name
from amble.files import PathLike, parse_toml, read_text, system_name
from amble.recipe.schema import (
    RECIPE_VERSION,
    ActionRule,
    ChannelRule,
    ClipRule,
    FileRule,
    PairRule,
    Recipe,
    Table,
    TagRule,
)

MAX_RECIPE_BYTES = 16_000_000

_TABLES: dict[str, type[Table]] = {
    "files": FileRule,
    "clips": ClipRule,
    "channels": ChannelRule,
    "actions": ActionRule,
    "pairs": PairRule,
    "tags": TagRule,
}


def load_recipe(source: PathLike | Mapping[str, Any] | None) -> tuple[Recipe, Path]:
    """The recipe, and the folder that its paths are relative to."""
    if source is None or isinstance(source, Mapping):
        return check_recipe(source or {}), Path()
    if not isinstance(source, str | os.PathLike):
        raise AmbleError(f"A recipe is the path of a TOML file or a mapping, not {type(source).__name__}.")
    return parse_recipe(read_recipe_text(source), source), Path(source).parent


def read_recipe_text(path: PathLike) -> str:
    """The file as TOML, with what editors and word processors do to it undone."""
    text = read_text(path, limit=MAX_RECIPE_BYTES).rstrip("\x1a\0")
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        text = "\n".join(map(_retyped, text.split("\n")))
    # A Windows path in double quotes is either an error or, with \t or \n in it, silently another path.
    return re.sub(r'(?m)^[ \t]*#.*|"[^"\n]*"', _without_escapes, text)


def parse_recipe(text: str, origin: object) -> Recipe:
    try:
        data = parse_toml(text)
    except RecursionError:
        raise FileError(origin, "its lists or tables are nested too deeply.") from None
    except tomllib.TOMLDecodeError as error:
        problem, _, place = str(error).partition(" (at ")
        line = int(found[1]) if (found := re.match(r"line (\d+)", place)) else text.rstrip().count("\n") + 1
        shown = text.split("\n")[line - 1].strip()[:120]
        cure = "Put text in quotes, and write numbers as 0.5 and switches as true or false."
        cure = "Give each key and [table] once." if re.search("twice|overwrite", problem) else cure
        raise FileError(origin, f"this is not valid TOML ({problem}): {shown}\n{cure}", line) from None
    except ValueError:
        raise FileError(origin, "a number in it has thousands of digits. Correct it.") from None
    return check_recipe(data, origin, text)


def check_recipe(data: Mapping[str, Any], origin: object = "The recipe", text: str = "") -> Recipe:
    settings = _plain_keys(_plain(data), Recipe, origin)
    if isinstance(version := settings.get("version"), int) and version > RECIPE_VERSION:
        raise FileError(origin, f"it has version {version}, and this amble reads {RECIPE_VERSION}. Upgrade amble.")
    for key, table in _TABLES.items():
        value = settings.get(key)
        if isinstance(value, list):
            settings[key] = [_plain_keys(item, table, origin) for item in value]
        elif key == "tags" and isinstance(value, dict):
            settings[key] = {name: _plain_keys(item, table, origin) for name, item in value.items()}
        elif isinstance(value, dict):
            settings[key] = [_plain_keys(value, table, origin)]
    try:
        return Recipe.model_validate(settings)
    except ValidationError as error:
        problems = sorted(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        message = "\n".join(dict.fromkeys(map(_explain, problems)))
        raise FileError(origin, message, _line_of(problems[0]["loc"], text)) from None


def recipe_path(folder: Path, written: str) -> Path:
    """A path as a recipe gives it, on any system."""
    return folder / os.path.expanduser(system_name(written.replace("\\", "/")))  # noqa: PTH111 (Path's raises for "~$lock.bvh")


def plain_key(key: str) -> str:
    return re.sub(r"[-\s]+", "_", key.strip().lower())


def _plain(value: Any) -> Any:
    """Python callers pass paths, tuples and arrays where TOML has text and lists."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _plain_keys(table: Any, schema: type[Table], origin: object) -> Any:
    """Keys may be in any letter case, with hyphens or spaces for underscores."""
    if not isinstance(table, dict):
        return table
    plain: dict[str, Any] = {}
    for key, value in table.items():
        name = plain_key(key) if plain_key(key) in schema.model_fields else key
        if name in plain:
            raise FileError(origin, f'the key "{name}" is given twice, spelled in two ways. Remove one.')
        plain[name] = value
    return plain


def _retyped(line: str) -> str:
    """A line with a code fence, curly quotes, odd spaces, `True` or a decimal comma as TOML has them."""
    if line.lstrip().startswith("```"):
        return ""
    if '"' not in line:
        line = re.sub("[\u201c\u201d\u201e]", '"', line)
    pieces = re.split(r"""("[^"]*"|'[^']*'|#.*)""", line)
    for index in range(0, len(pieces), 2):
        piece = re.sub("[\u2018\u2019]", "'", re.sub("[\u200b\ufeff]", "", pieces[index]))
        piece = re.sub(r"[^\S\t]", " ", piece).replace("\u2212", "-")
        piece = re.sub(r"(?i)(=\s*)(true|false)\b", lambda found: found[1] + found[2].lower(), piece)
        piece = re.sub(r"(?i)(=\s*)(yes|no|on|off)\s*$", r'\1"\2" ', piece)
        piece = re.sub(r"^([^{\[]*=\s*)(-?\d+,\d+)\s*$", r'\1"\2" ', piece)
        pieces[index] = re.sub(r"([=\[,]\s*-?)\.(?=\d)", r"\g<1>0.", piece)
    return "".join(pieces)


def _without_escapes(found: re.Match[str]) -> str:
    text = found[0]
    if not text.startswith('"') or not re.search(r"\\", re.sub(r"\\\\|\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8}", "", text)):
        return text
    return text if text.endswith('\\"') and "\\" not in text[:-2] else text.replace("\\", "/")


def _explain(problem: ErrorDetails) -> str:
    place = [part for part in problem["loc"] if part not in ("[key]", "float", "str")]
    if problem["type"] == "extra_forbidden":
        key, table = str(place[-1]), _TABLES[str(place[0])] if len(place) > 1 else Recipe
        where = f"{_place(place[:-1])}: " if len(place) > 1 else ""
        if table is not Recipe and key in Recipe.model_fields:
            return f'{where}"{key}" belongs at the top of the recipe, above the first table.'
        return f"{where}{unknown_name('recipe key', key, table.model_fields)}"
    if problem["type"] == "missing":
        return f'{_place(place[:-1])}: the key "{place[-1]}" is missing.'
    if len(place) > 1 and place[0] in ("weights", "roles", "mirror_pairs") and place[1] in Recipe.model_fields:
        return f'"{place[1]}" belongs at the top of the recipe, above the first table.'
    cause = re.sub(r"^Value error, ", "", problem["msg"]).replace("Input", "it")
    cause = re.sub(r"a valid dictionary.*", "a table", cause)
    value = "" if isinstance(problem["input"], dict) else f" is {problem['input']!r:.80}"
    return f"{_place(place)}{value}: {cause}."


def _place(parts: list[int | str]) -> str:
    return " ".join(f"number {part + 1}" if isinstance(part, int) else part for part in parts)


def _line_of(place: tuple[int | str, ...], text: str) -> int | None:
    """The line that sets the value at this place, as far as a search by key can follow it."""
    lines, at, found = text.split("\n"), 0, None
    for index, part in enumerate(place):
        if isinstance(part, str):
            pattern = re.compile(rf"""(?i)^[^#]*(?<![\w-]){re.escape(part)}["']?\s*[=\].]""")
            hits = [number for number in range(at, len(lines)) if pattern.search(lines[number])]
            nth = next((item for item in place[index + 1 : index + 2] if isinstance(item, int)), 0)
            if hits:
                at = hits[nth if nth < len(hits) and "[[" in lines[hits[0]] else 0]
                found = at + 1
    return found
