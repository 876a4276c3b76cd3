"""amble's own NumPy archive of one clip. It holds plain arrays and strings, never a pickle."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from amble.errors import AmbleError, FileError
from amble.formats.limits import LARGEST_NUMBER, check_frames, check_joints, check_rate
from amble.formats.npy import Arrays, read_archive
from amble.formats.raw_motion import RawMotion
from amble.motion.clip import Clip
from amble.motion.gaps import bridged_clip
from amble.motion.skeleton import Skeleton, finite_array, rotation_array
from amble.motion.source_space import SourceSpace, source_arrays, source_from, source_shapes

VERSION = 1
_CONVENTIONS = (
    "Metres and seconds. Right-handed, Y up; a character at rest faces +Z. Quaternions are x y z w. "
    "Arrays are (frames, joints, ...), and parents come before children. local_rotations and local_translations are "
    "relative to the parent joint, and the top joint's to the world. curves is (frames, len(curve_names))."
)
_REQUIRED = ("amble_version", "fps", "joint_names", "parents", "offsets", "local_rotations", "local_translations")
_OPTIONAL = ("name", "rest_rotations", "tips", "curve_names", "curves", "roles", *source_shapes(0, "source_"))
_TEXTS = ("name", "joint_names", "curve_names", "roles")
_MOST_CURVES = 10_000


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
        **source_arrays(source, "source_"),
        **({"roles": list(source.roles.items())} if source.roles else {}),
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


def read_npz(path: Path, *, fps: float | None = None) -> RawMotion:
    arrays = read_archive(path, _REQUIRED + _OPTIONAL)
    if "amble_version" not in arrays:
        raise FileError(
            path,
            'amble did not write this archive, and it has neither SMPL "poses" nor "joints" in a known order. '
            "Load it with NumPy, and pass it to amble.Clip or amble.Clip.from_positions.",
        )
    try:
        if np.real(arrays["amble_version"]) > VERSION:
            raise AmbleError("a newer amble wrote this file. Upgrade amble to read it.")
        _check_values(arrays)
        check_joints(path, len(arrays["joint_names"]))
        check_frames(path, len(arrays["local_rotations"]), max(len(arrays["joint_names"]), 1))
        check_rate(path, fps or float(arrays["fps"]))
        clip = _clip(path, arrays, fps)
    except FileError:
        raise
    except AmbleError as error:
        raise FileError(path, str(error)) from None
    except (LookupError, TypeError, ValueError, SystemError) as error:  # The last is NumPy's, for text beyond Unicode.
        raise FileError(path, f"an array is missing or has the wrong form ({error}). Write it again.") from None
    return RawMotion(clip.skeleton, [clip], unit=1.0, up="y")


def _check_values(arrays: Arrays) -> None:
    for key, array in arrays.items():
        if key in _TEXTS:
            if array.size > _MOST_CURVES or array.ndim > 2:
                raise ValueError(f"{key} is too long")
        elif array.dtype.kind not in "fiub":
            raise ValueError(f"{key} holds {array.dtype}")
        elif array.size and float(np.abs(array).max()) > LARGEST_NUMBER:
            raise AmbleError(f"{key} holds an infinity or an endless value.")
    if not (np.abs(arrays["parents"]) <= len(arrays["joint_names"])).all():
        raise ValueError("parents holds no joints' indices")


def _source(arrays: Arrays, names: list[str]) -> SourceSpace:
    shapes = source_shapes(len(names), "source_")
    checked = {key: finite_array(key, arrays[key], shape) for key, shape in shapes.items() if key in arrays}
    checked["source_rotation"] = rotation_array("source_rotation", checked["source_rotation"], (4,))
    return source_from(checked, "source_", {str(role): str(name) for role, name in arrays.get("roles", [])})


def _clip(path: Path, arrays: Arrays, fps: float | None) -> Clip:
    names = [str(joint) for joint in arrays["joint_names"]]
    source = _source(arrays, names) if "source_scales" in arrays else None
    rest, tips = arrays.get("rest_rotations"), arrays.get("tips")
    return bridged_clip(
        path,
        Skeleton(names, arrays["parents"], arrays["offsets"], rest, tips, source),
        arrays["local_rotations"],
        arrays["local_translations"],
        fps=fps or float(arrays["fps"]),
        name=str(arrays.get("name", path.stem)),
        curves={str(key): arrays["curves"].T[index] for index, key in enumerate(arrays.get("curve_names", []))},
    )
