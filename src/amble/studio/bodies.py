"""Characters and motion in the form that the page draws. web/src/view has the other side."""

from pathlib import Path
from typing import Any

import numpy as np

from amble.formats.gltf.writer import glb_bytes
from amble.motion.clip import Clip

# The simple body takes its proportions from a clip, and needs no more of it than this.
_SAMPLE_FRAMES = 30


def body(clip: Clip, mesh: Path | None = None) -> dict[str, Any]:
    """The character that performs `clip`: the skinned mesh of the file `mesh`, or else the simple body."""
    sample = clip[:: max(1, len(clip) // _SAMPLE_FRAMES)]
    return {
        "names": clip.skeleton.names,
        "parents": clip.skeleton.parents.tolist(),
        "height": float(np.ptp(sample.world_positions, axis=1).max()),
        "glb": glb_bytes([sample], mesh=mesh),
    }


def motion(clip: Clip) -> dict[str, Any]:
    return {"frames": len(clip), "fps": clip.fps, "positions": clip.world_positions, "rotations": clip.world_rotations}
