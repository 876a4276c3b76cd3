"""ASF/AMC read straight from its definition, with matrices, for files laid out as CMU's are."""

import re

import numpy as np
from scipy.spatial.transform import Rotation


def amc_positions(asf, amc):
    """Where each bone begins, (frames, 3) in metres, by name."""
    text = asf.read_text()
    metres = 0.0254 / float(re.search(r"length\s+(\S+)", text)[1])
    rows = {}
    for name, *values in (line.split() for line in amc.read_text().splitlines() if line[:1].isalpha()):
        rows.setdefault(name, []).append([float(value) for value in values])
    root = np.array(rows["root"])
    turns = {"root": _matrix(root[:, 3:])}
    starts, ends = {"root": root[:, :3] * metres}, {"root": root[:, :3] * metres}

    bonedata, hierarchy = text.split(":bonedata")[1].split(":hierarchy")
    blocks = [block.strip().splitlines() for block in bonedata.split("begin")[1:]]
    bones = {bone["name"][0]: bone for bone in ({w[0]: w[1:] for w in map(str.split, block)} for block in blocks)}
    for parent, *children in map(str.split, hierarchy.strip().splitlines()):
        for name in children:
            bone, angles = bones[name], np.zeros((len(root), 3))
            if "dof" in bone:
                angles[:, ["xyz".index(freedom[1]) for freedom in bone["dof"]]] = rows[name]
            axes = _matrix(np.array(bone["axis"][:3], float))
            turns[name] = turns[parent] @ axes @ _matrix(angles) @ axes.T
            starts[name] = ends[parent]
            ends[name] = (
                starts[name] + turns[name] @ np.array(bone["direction"], float) * float(bone["length"][0]) * metres
            )
    return starts


def _matrix(degrees):
    return Rotation.from_euler("xyz", degrees, degrees=True).as_matrix()
