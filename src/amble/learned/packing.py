"""Puts networks into a model, and takes out what they replace. docs/learning.md lays the result out."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from amble.formats.container import Tensors
from amble.learned.plan import NETWORKS
from amble.model.database import Database, PoseFlag
from amble.motion.arrays import Floats, Mask
from amble.training.weights import Weights

# How far beyond the data a state may go, as a share of the data's range.
_SLACK = 0.1


def learned_database(
    exact: Database, networks: Mapping[str, Weights], states: Floats, search: Tensors, *, floats: bool
) -> Database:
    """`states` has a row for each frame. `search` is a codebook, or what a projector needs beside its weights."""
    usable = ~exact.flagged(PoseFlag.DO_NOT_USE)
    action_clips = clips_of_actions(exact)
    if search:
        tensors = exact.keeping(action_clips).tensors | search
        # The gaits in `search` take the place of this.
        tensors.pop("tags.speeds", None)
    else:
        tensors = exact.tensors | _poses_of_only(exact, action_clips)
        tensors |= _extra_features(states[:, exact.features().shape[1] :], usable)
    tensors |= _ranges("curves", exact.curves()[usable], slack=0)
    if "stepper" in networks:
        tensors |= _ranges("states", states[usable], slack=_SLACK)
    for name, weights in networks.items():
        tensors |= weights.to_tensors(name, floats=floats)
    codebook = ("codebook",) if "codebook.keys" in search else ()
    return replace(exact, tensors=tensors, requires=(*exact.requires, *networks, *codebook))


def networks_in(database: Database) -> dict[str, Weights]:
    return {name: Weights.from_tensors(database.tensors, name) for name in NETWORKS if name in database.requires}


def clips_of_actions(database: Database) -> list[int]:
    """These, and those of its jump, stay stored in every learned model."""
    firsts = np.concatenate([database.tensors["actions.table"][:, 0], database.jump_frames])
    return sorted(set(database.clip_of(firsts).tolist()))


def _poses_of_only(database: Database, clips: list[int]) -> Tensors:
    kept = database.keeping(clips).tensors
    first_rows = np.full(len(database.clips), -1, dtype=np.int32)
    first_rows[clips] = kept["clips.starts"][:-1]
    return {"clips.first_rows": first_rows} | {name: kept[name] for name in ("poses.rotations", "poses.translations")}


def _extra_features(extras: Floats, usable: Mask) -> Tensors:
    if not extras.shape[1]:
        return {}
    least, greatest = extras[usable].min(axis=0), extras[usable].max(axis=0)
    centres, steps = (least + greatest) / 2, np.maximum(greatest - least, 1e-6) / 65534
    return {
        "poses.extra_features": np.rint((extras - centres) / steps).clip(-32767, 32767).astype(np.int16),
        "extra_features.centres": centres,
        "extra_features.steps": steps,
    }


def _ranges(name: str, rows: Floats, *, slack: float) -> Tensors:
    margin = slack * np.ptp(rows, axis=0)
    return {f"{name}.least": rows.min(axis=0) - margin, f"{name}.greatest": rows.max(axis=0) + margin}
