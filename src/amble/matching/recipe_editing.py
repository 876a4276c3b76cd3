"""Changing a recipe file while keeping its comments and layout."""

import hashlib
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT, Comment, Table, Whitespace

from amble.errors import FileError
from amble.files import PathLike, read_bytes, write_text
from amble.matching.recipe import Recipe
from amble.matching.recipe_reading import check_recipe, parse_recipe, plain_key, read_recipe_text

_NAMED_BY_USER = ("roles", "mirror_pairs", "weights", "tags", "events")


class RecipeChangedError(FileError):
    """The file is no longer what was opened."""


@dataclass(frozen=True)
class RecipeFile:
    """A recipe as it was on disk when it was opened. The file need not exist yet."""

    path: Path
    text: str
    digest: str | None

    @classmethod
    def open(cls, path: PathLike) -> "RecipeFile":
        digest = _digest(Path(path))
        return cls(Path(path), "" if digest is None else read_recipe_text(path), digest)

    @property
    def settings(self) -> dict[str, Any]:
        """The keys that the file sets, checked, as plain data to change and pass to `save`."""
        return parse_recipe(self.text, self.path).model_dump(exclude_unset=True)

    def save(self, settings: Mapping[str, Any], *, overwrite: bool = False) -> "RecipeFile":
        """Write `settings`, unless the file has changed on disk meanwhile. Returns the file as it now is."""
        if not overwrite and _digest(self.path) != self.digest:
            raise RecipeChangedError(
                self.path, "it has changed on disk since it was opened. Reload it, or overwrite it."
            )
        text = edit_recipe(self.text, settings)
        windows = self.path.is_file() and b"\r\n" in read_bytes(self.path)
        write_text(self.path, text.replace("\n", "\r\n") if windows else text)
        return RecipeFile(self.path, text, _digest(self.path))


def edit_recipe(text: str, settings: Mapping[str, Any]) -> str:
    """The recipe `text` changed to say `settings`. What stays the same stays as it was written."""
    wanted = check_recipe(settings)
    document = tomlkit.parse(text if text.endswith("\n") or not text else text + "\n")
    orphans: list[str] = []
    _update(document, parse_recipe(text, "The recipe").model_dump(exclude_unset=True), _plain(wanted), orphans)
    edited = tomlkit.dumps(document)
    if check_recipe(tomllib.loads(edited)) != wanted:
        # tomlkit cannot change some layouts in place, such as a list of tables that others interrupt.
        orphans = [line for line in text.split("\n") if line.lstrip().startswith("#")]
        edited = tomlkit.dumps(_plain(wanted))
    return edited + "".join(f"{comment}\n" for comment in orphans)


def _plain(recipe: Recipe) -> dict[str, Any]:
    return recipe.model_dump(exclude_unset=True, exclude_none=True)


def _update(
    table: Any, old: Mapping[str, Any], new: Mapping[str, Any], orphans: list[str], own_keys: bool = False
) -> None:
    written = {key.strip() if own_keys else plain_key(key): key for key in table}
    for key in [key for key in old if key not in new and key in written]:
        orphans += _comments(table[written[key]])
        del table[written[key]]
    for key, value in new.items():
        if key in old and old[key] == value:
            continue
        item = table[written[key]] if key in written else None
        if isinstance(item, AoT) and value:
            _update_tables(item, old[key], value, orphans)
        elif isinstance(item, Mapping) and isinstance(value, Mapping):
            _update(item, old[key], value, orphans, own_keys=key in _NAMED_BY_USER and not own_keys)
        else:
            orphans += _comments(item)
            table[written.get(key, key)] = value


def _update_tables(tables: AoT, old: list[Any], new: list[Any], orphans: list[str]) -> None:
    changes = SequenceMatcher(a=list(map(repr, old)), b=list(map(repr, new)), autojunk=False).get_opcodes()
    for _, start, stop, new_start, new_stop in reversed(changes):
        pairs = list(zip_longest(old[start:stop], new[new_start:new_stop]))
        for index in reversed(range(start + new_stop - new_start, stop)):
            comments = _comments(tables[index])
            del tables[index]
            # tomlkit counts the comments above a table as the end of the one before.
            for comment in comments if index else ():
                tables[index - 1].add(tomlkit.comment(comment.removeprefix("#").strip()))
            orphans += [] if index else comments
        for index, (before, after) in enumerate(pairs, start):
            if before is None:
                tables.insert(index, tomlkit.item(after))
            elif after is not None:
                _update(tables[index], before, after, orphans)


def _comments(item: object) -> list[str]:
    """Those on lines of their own."""
    if isinstance(item, AoT):
        return [comment for table in item for comment in _comments(table)]
    if isinstance(item, Table):
        return [
            comment for _, inner in item.value.body if not isinstance(inner, Whitespace) for comment in _comments(inner)
        ]
    return [item.as_string().strip()] if isinstance(item, Comment) else []


def _digest(path: Path) -> str | None:
    return hashlib.sha256(read_bytes(path)).hexdigest() if path.exists() else None
