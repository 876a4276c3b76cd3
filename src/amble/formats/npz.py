"""amble's own NumPy archive of one clip. It holds plain arrays and strings, never a pickle."""

import io
import math
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from amble.errors import AmbleError, FileError
from amble.files import read_bytes
from amble.formats.limits import MAX_FILE_BYTES, check_frames, check_joints
from amble.formats.raw_motion import RawMotion
from amble.motion.clip import Clip
from amble.motion.skeleton import Skeleton, SourceSpace, finite_array, rotation_array

VERSION = 1
_CONVENTIONS = (
    "Metres and seconds. Right-handed, Y up; a character at rest faces +Z. Quaternions are x y z w. "
    "Arrays are (frames, joints, ...), and parents come before children. local_rotations and local_translations are "
    "relative to the parent joint, and the top joint's to the world. curves is (frames, len(curve_names))."
)
_REQUIRED = ("amble_version", "fps", "joint_names", "parents", "offsets", "local_rotations", "local_translations")
_SOURCE = ("source_scales", "source_rotation", "source_translation")
_OPTIONAL = ("name", "rest_rotations", "tips", "curve_names", "curves", *_SOURCE)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, SyntaxError, TokenError)


def npz_bytes(clip: Clip, extra: Mapping[str, ArrayLike] | None = None) -> bytes:
    skeleton, source = clip.skeleton, clip.skeleton.source
    arrays: dict[str, ArrayLike] = {
        "amble_version": VERSION,
        "conventions": _CONVENTIONS,
        "name": clip.name,
        "fps": clip.fps,
        "joint_names": skeleton.names,
        "parents": skeleton.parents,
        "offsets": skeleton.offsets,
        "rest_rotations": skeleton.rest_rotations,
        "tips": skeleton.tips,
        **dict(zip(_SOURCE, (source.scales, source.rotation, source.translation), strict=True)),
        "local_rotations": clip.rotations,
        "local_translations": clip.translations,
        "world_rotations": clip.world_rotations,
        "world_positions": clip.world_positions,
        "curve_names": np.array(list(clip.curves), dtype=str),
        "curves": np.array(list(clip.curves.values())).reshape(len(clip.curves), len(clip)).T,
    }
    for key, values in (extra or {}).items():
        if key in arrays or np.asarray(values).dtype.hasobject:
            raise AmbleError(f'The extra array "{key}" needs a name that is not taken, and numbers or strings alone.')
        arrays[key] = values
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for key, values in arrays.items():
            # A bare ZipInfo has a fixed date, so the same clip gives the same bytes.
            with archive.open(zipfile.ZipInfo(f"{key}.npy"), "w", force_zip64=True) as member:
                np.save(member, np.asarray(values, order="C"), allow_pickle=False)
    return stream.getvalue()


def is_amble_npz(path: Path) -> bool:
    """False only for a sound archive that something else wrote, so that a damaged one is still reported."""
    try:
        with zipfile.ZipFile(path) as archive:
            return "amble_version.npy" in archive.namelist()
    except _DAMAGE:
        return True


def read_npz(path: Path, *, fps: float | None = None) -> RawMotion:
    arrays = _read_arrays(path)
    if "amble_version" not in arrays:
        raise FileError(path, "amble did not write this archive. Load it with NumPy and pass it to amble.Clip.")
    try:
        if arrays["amble_version"] > VERSION:
            raise AmbleError("a newer amble wrote this file. Upgrade amble to read it.")
        check_joints(path, len(arrays["joint_names"]))
        check_frames(path, len(arrays["local_rotations"]), max(len(arrays["joint_names"]), 1))
        clip = _clip(arrays, path.stem, fps)
    except FileError:
        raise
    except AmbleError as error:
        raise FileError(path, str(error)) from None
    except (KeyError, TypeError, ValueError, SystemError) as error:  # The last is NumPy's, for text beyond Unicode.
        raise FileError(path, f"an array is missing or has the wrong form ({error}). Write it again.") from None
    return RawMotion(clip.skeleton, [clip], unit=1.0, up="y")


def _clip(arrays: dict[str, NDArray[Any]], name: str, fps: float | None) -> Clip:
    names = [str(joint) for joint in arrays["joint_names"]]
    source = None
    if "source_scales" in arrays:
        source = SourceSpace(
            finite_array("source_scales", arrays["source_scales"], (len(names),)),
            rotation_array("source_rotation", arrays["source_rotation"], (4,)),
            finite_array("source_translation", arrays["source_translation"], (3,)),
        )
    rest, tips = arrays.get("rest_rotations"), arrays.get("tips")
    return Clip(
        Skeleton(names, arrays["parents"], arrays["offsets"], rest, tips, source),
        arrays["local_rotations"],
        arrays["local_translations"],
        fps=fps or float(arrays["fps"]),
        name=str(arrays.get("name", name)),
        curves={str(key): arrays["curves"].T[index] for index, key in enumerate(arrays.get("curve_names", []))},
    )


def _read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    content = io.BytesIO(read_bytes(path, limit=MAX_FILE_BYTES))
    try:
        with zipfile.ZipFile(content) as archive:
            members = {key: f"{key}.npy" for key in _REQUIRED + _OPTIONAL if f"{key}.npy" in archive.namelist()}
            if sum(archive.getinfo(member).file_size for member in members.values()) > MAX_FILE_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_FILE_BYTES // 10**6:,} MB, the limit")
            return {key: _read_array(archive, member) for key, member in members.items()}
    except _DAMAGE as error:
        raise FileError(path, f"this archive is damaged or cut off ({error}). Write it again.") from None


def _read_array(archive: zipfile.ZipFile, member: str) -> NDArray[Any]:
    """NumPy would allocate whatever the header claims, so the claim is checked first."""
    with archive.open(member) as stream:
        first_version = np.lib.format.read_magic(stream) == (1, 0)
        read_header = np.lib.format.read_array_header_1_0 if first_version else np.lib.format.read_array_header_2_0
        shape, _, dtype = read_header(stream)
        if dtype.kind == "c":
            raise ValueError(f"{member} holds complex numbers")
        if not all(0 <= length < 2**31 for length in shape):
            raise ValueError(f"{member} has an impossible shape")
        if math.prod(shape) * max(dtype.itemsize, 1) > archive.getinfo(member).file_size:
            raise ValueError(f"{member} is shorter than its header says")
        stream.seek(0)
        return np.lib.format.read_array(stream, allow_pickle=False)
