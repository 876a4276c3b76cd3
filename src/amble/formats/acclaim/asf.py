"""The skeleton of an Acclaim pair."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from amble.errors import FileError
from amble.files import read_text
from amble.formats.euler import from_euler
from amble.formats.limits import check_joints
from amble.formats.text_numbers import parse_number, quoted
from amble.motion import rotations as quat
from amble.motion.arrays import Floats
from amble.motion.skeleton import Skeleton

_MAX_BYTES = 50_000_000
_INCH = 0.0254
_FREEDOMS = ("tx", "ty", "tz", "rx", "ry", "rz", "l")

Line = tuple[int, list[str]]
"""A line's number and its words."""


@dataclass
class Bone:
    name: str = ""
    direction: Floats = field(default_factory=lambda: np.zeros(3))
    length: float = 0.0
    axes: Floats = field(default_factory=quat.identity)
    """Turns the axes that the bone's freedoms are about into the world's, at rest."""
    freedoms: tuple[str, ...] = ()


@dataclass(frozen=True)
class Asf:
    skeleton: Skeleton
    """A joint sits where its bone begins."""
    bones: list[Bone]
    unit: float
    in_degrees: bool


def read_asf(path: Path) -> Asf:
    sections = _sections(read_text(path, limit=_MAX_BYTES))
    for needed in ("root", "bonedata", "hierarchy"):
        if needed not in sections:
            raise FileError(path, f"it has no :{needed} section. It is cut off, or it is not an ASF skeleton.")
    units = {words[0].lower(): (line, words[1]) for line, words in sections["units"] if len(words) > 1}
    in_degrees = not units.get("angle", (0, "deg"))[1].lower().startswith("rad")
    line, multiplier = units.get("length", (0, "1"))
    if (per_inch := parse_number(path, multiplier, line)) < 1e-9:
        raise FileError(path, f"the unit of length must be positive, not {multiplier}.", line)

    root, position = _root(path, sections["root"], in_degrees)
    bones, parents = _ordered(path, sections["hierarchy"], root, _bones(path, sections["bonedata"], in_degrees))
    spans = np.array([bone.direction * bone.length for bone in bones])
    offsets, tips = spans[parents], spans.copy()
    offsets[0], tips[parents[1:]] = position, 0
    return Asf(
        Skeleton([bone.name for bone in bones], parents, offsets, tips=tips), bones, _INCH / per_inch, in_degrees
    )


def _sections(text: str) -> dict[str, list[Line]]:
    sections: dict[str, list[Line]] = defaultdict(list)
    lines: list[Line] = []
    for number, line in enumerate(text.split("\n"), 1):
        words = line.partition("#")[0].split()
        if words and words[0].startswith(":"):
            lines = sections[words[0][1:].lower()]
        elif words:
            lines.append((number, words))
    return sections


def _numbers(path: Path, line: Line, count: int) -> Floats:
    number, (keyword, *words) = line
    if len(words) < count:
        raise FileError(path, f"{quoted(keyword)} needs {count} numbers. Correct it, or export it again.", number)
    return np.array([parse_number(path, word, number) for word in words[:count]])


def _axes(path: Path, line: Line, order: str, in_degrees: bool) -> Floats:
    """The angles are about x, y and z; `order` says which is applied first."""
    if sorted(order.lower()) != ["x", "y", "z"]:
        raise FileError(path, f"an axis order is such as XYZ, not {quoted(order)}.", line[0])
    outermost_first = order.lower()[::-1]
    angles = _numbers(path, line, 3)[["xyz".index(axis) for axis in outermost_first]]
    return from_euler(np.radians(angles) if in_degrees else angles, outermost_first)


def _freedoms(path: Path, line: Line) -> tuple[str, ...]:
    freedoms = tuple(word.lower() for word in line[1][1:])
    if not set(freedoms) <= set(_FREEDOMS):
        raise FileError(path, f"the freedoms of a bone are among {', '.join(_FREEDOMS)}.", line[0])
    return freedoms


def _root(path: Path, lines: list[Line], in_degrees: bool) -> tuple[Bone, Floats]:
    fields = {line[1][0].lower(): line for line in lines}
    root = Bone("root", freedoms=_freedoms(path, fields["order"]) if "order" in fields else _FREEDOMS[:6])
    if "orientation" in fields:
        order = fields["axis"][1][-1] if "axis" in fields else "xyz"
        root.axes = _axes(path, fields["orientation"], order, in_degrees)
    return root, _numbers(path, fields["position"], 3) if "position" in fields else np.zeros(3)


def _bones(path: Path, lines: list[Line], in_degrees: bool) -> dict[str, Bone]:
    bones: dict[str, Bone] = {}
    bone = Bone()
    for line in lines:
        number, words = line
        match words[0].lower():
            case "begin":
                bone = Bone()
            case "name":
                bone.name = " ".join(words[1:])
                if bone.name in bones or bone.name in ("", "root"):
                    raise FileError(path, f"each bone needs a name of its own, and {quoted(bone.name)} is not.", number)
                bones[bone.name] = bone
                check_joints(path, len(bones), line=number)
            case "direction":
                bone.direction = _numbers(path, line, 3)
            case "length":
                bone.length = float(_numbers(path, line, 1)[0])
            case "axis":
                bone.axes = _axes(path, line, words[4] if len(words) > 4 else "xyz", in_degrees)
            case "dof":
                bone.freedoms = _freedoms(path, line)
    return bones


def _ordered(path: Path, lines: list[Line], root: Bone, bones: dict[str, Bone]) -> tuple[list[Bone], list[int]]:
    """The bones with parents first, and each one's parent."""
    children: dict[str, list[str]] = defaultdict(list)
    placed = set()
    for number, (parent, *below) in lines:
        for name in below:
            if name not in bones or name in placed:
                cause = "has two parents" if name in placed else "is not a bone, or the file is cut off"
                raise FileError(path, f"{quoted(name)} {cause}. Correct the hierarchy.", number)
            placed.add(name)
        children["root" if parent.lower() == "root" else parent] += below
    ordered: list[Bone] = []
    parents: list[int] = []
    pending = [(root, -1, 1)]
    while pending:
        bone, above, depth = pending.pop()
        check_joints(path, len(ordered), depth)
        pending += [(bones[name], len(ordered), depth + 1) for name in reversed(children[bone.name])]
        ordered.append(bone)
        parents.append(above)
    if adrift := sorted(bones.keys() - {bone.name for bone in ordered}):
        raise FileError(path, f"{quoted(adrift[0])} is not below the root: the hierarchy is cut off or has a cycle.")
    return ordered, parents


def find_asf(motion: Path, header: str) -> Path:
    """The skeleton beside an AMC file or one folder up: by its own name, by the header's, or as the only one."""
    stem = motion.stem.lower()
    named = {name.lower() for name in re.findall(r"([^\\/\s]+)\.asf", header, re.IGNORECASE)}
    for folder in (motion.parent, motion.absolute().parent.parent):
        skeletons = [file for file in sorted(folder.glob("[!.]*.[aA][sS][fF]")) if file.is_file()]
        begins = [file for file in skeletons if re.match(rf"{re.escape(file.stem.lower())}(?!(?<=\d)\d)", stem)]
        if begins:
            return max(begins, key=lambda file: len(file.stem))
        if mentioned := [file for file in skeletons if file.stem.lower() in named]:
            return mentioned[0]
        if len(skeletons) == 1:
            return skeletons[0]
    example = f"{motion.stem.partition('_')[0]}.asf"
    raise FileError(motion, f"its skeleton was not found. Put the ASF file in the same folder, named {example}.")
