"""Reads and writes the TOML file of a set. Writing keeps the comments and the order of the text that was read."""

import re
import tomllib
from collections.abc import MutableMapping
from typing import Any

import tomlkit

from amble.errors import AmbleError, FileError
from amble.files import PathLike, parse_toml
from amble.gestures.body import JOINTS
from amble.gestures.editing import checked_set, variants
from amble.gestures.schema import VERSION, GestureSet

MAX_SET_BYTES = 200_000_000

_NEW_FILE = f"""# Gestures for amble. A row of `frames` is a time in seconds, then x y z in millimetres for each of:
# {", ".join(JOINTS[:10])},
# {", ".join(JOINTS[10:])}.
"""
_FRAMES = re.compile(r'(?m)^([ \t]*frames[ \t]*=[ \t]*)"""\n?([-+.\w\s]*)"""')
_FRAMES_STAND_IN = re.compile(r'(?m)^([ \t]*frames[ \t]*=[ \t]*)"(\d+)"')


def parse_set(text: str, path: PathLike) -> GestureSet:
    # TOML parsers crawl through long text, so the frames are taken out first.
    frames: dict[str, str] = {}
    lifted = _FRAMES.sub(lambda found: _lift(found, frames) + "\n" * found[0].count("\n"), text)
    try:
        fields = parse_toml(lifted)
    except (ValueError, RecursionError) as error:
        found = re.fullmatch(r"(.*) \(at line (\d+).*", str(error))
        problem, line = (found[1], int(found[2])) if found else (str(error), None)
        raise FileError(path, f"this is not a gesture file in valid TOML ({problem}). Correct it.", line) from None
    if isinstance(version := fields.get("version"), int) and version > VERSION:
        raise FileError(path, f"it has version {version}, and this amble reads up to {VERSION}. Upgrade amble.")
    try:
        return checked_set(_swap_frames(fields, {number: text for text, number in frames.items()}))
    except AmbleError as error:
        raise FileError(path, str(error)) from None


def format_set(gestures: GestureSet, old_text: str = "") -> str:
    frames: dict[str, str] = {}
    document = tomlkit.parse(_FRAMES.sub(lambda found: _lift(found, frames), old_text or _NEW_FILE))
    fields = {"version": VERSION} | gestures.model_dump(mode="json", exclude_defaults=True)
    for _, _, variant in variants(gestures):
        for demonstration in variant.demonstrations:
            frames.setdefault(demonstration.frames, str(len(frames)))
    _merge(document, _swap_frames(fields, frames), _swap_frames(gestures.model_dump(mode="json"), frames))
    texts = list(frames)
    return _FRAMES_STAND_IN.sub(lambda found: f'{found[1]}"""\n{texts[int(found[2])]}"""', tomlkit.dumps(document))


def holds_more(old_text: str, new_text: str) -> bool:
    """Whether a set has a comment, a gesture, a demonstration or a setting that another one lacks."""
    try:
        old, new = (tomllib.loads(_FRAMES.sub(r'\1""', text)) for text in (old_text, new_text))
    except (ValueError, RecursionError):
        return True
    old_comments, new_comments = (set(re.findall(r"#.*", text)) for text in (old_text, new_text))
    return bool(old) and not (old_comments <= new_comments and _keys(old) <= _keys(new))


def _keys(value: Any) -> set[tuple[object, ...]]:
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return {(key, *below) for key, item in items for below in ((), *_keys(item))}


def _lift(found: re.Match[str], frames: dict[str, str]) -> str:
    return f'{found[1]}"{frames.setdefault(found[2], str(len(frames)))}"'


def _swap_frames(value: Any, swaps: dict[str, str]) -> Any:
    if isinstance(value, list):
        return [_swap_frames(item, swaps) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: swaps.get(item, item) if key == "frames" and isinstance(item, str) else _swap_frames(item, swaps)
        for key, item in value.items()
    }


def _merge(table: MutableMapping[str, Any], wanted: dict[str, Any], in_full: dict[str, Any]) -> None:
    """`in_full` also has the values that are defaults. Those stay if the file spells them out."""
    for key in [key for key in table if key not in wanted and table[key] != in_full.get(key)]:
        del table[key]
    for key, value in wanted.items():
        old = table.get(key)
        if isinstance(value, dict) and isinstance(old, dict):
            _merge(old, value, in_full[key])
        elif key == "demonstrations" and isinstance(old, list):
            kept = [item["frames"] for item in value]
            for index in reversed(range(len(old))):
                if old[index]["frames"] not in kept or index >= len(value):
                    del old[index]
            for stored, item, full_item in zip(old, value, in_full[key], strict=False):
                _merge(stored, item, full_item)
            for item in value[len(old) :]:
                old.append(item)
        elif old != value:
            table[key] = value
