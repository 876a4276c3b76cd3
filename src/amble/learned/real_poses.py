"""Finds the pose of a database that a played pose looks most like."""

import numpy as np

from amble.model.database import Database
from amble.motion.arrays import Floats, Integers, Mask
from amble.quality.measures import joint_errors
from amble.rigging.mirroring import mirror_positions

# Joint error is no Euclidean distance, so it is taken for this many of the poses that are nearest by one.
_CANDIDATES = 32
_ROWS_AT_ONCE = 64


class RealPoses:
    def __init__(self, database: Database) -> None:
        self._database, positions = database, []
        for clip in database.clips:
            positions.append(database.skeleton.to_world(*database.local_pose(clip.frames))[1].astype(np.float32))
        if database.mirrored:
            positions += [mirror_positions(database.rig, own).astype(np.float32) for own in positions]
        self._rows = np.concatenate(positions).reshape(-1, 3 * len(database.skeleton))
        self._squares = np.einsum("ij,ij->i", self._rows, self._rows)

    def nearest(
        self, local_rotations: Floats, local_translations: Floats, among: Mask | None = None
    ) -> tuple[Integers, Floats]:
        """For each of n local poses, the real one with the least mean joint error in root space, and that error."""
        chosen = slice(None) if among is None else among
        numbers, rows, squares = np.arange(len(self._rows))[chosen], self._rows[chosen], self._squares[chosen]
        rotations, positions = self._database.skeleton.to_world(local_rotations, local_translations)
        played, count = positions.reshape(len(positions), -1).astype(np.float32), min(_CANDIDATES, len(rows))
        distances = (squares - 2 * part @ rows.T for part in np.array_split(played, len(played) // _ROWS_AT_ONCE + 1))
        poses = np.stack([numbers[row.argpartition(count - 1)[:count]] for part in distances for row in part])
        errors = self._errors(poses, rotations, positions)
        return poses[np.arange(len(poses)), errors.argmin(axis=1)], errors.min(axis=1)

    def _errors(self, poses: Integers, rotations: Floats, positions: Floats) -> Floats:
        database, count = self._database, poses.shape[1]
        mirrored, frames = np.divmod(poses.ravel(), len(database))
        sides = zip(database.local_pose(frames), database.local_pose(frames, mirrored=database.mirrored), strict=True)
        real = database.skeleton.to_world(*(np.where(mirrored[:, None, None], image, plain) for plain, image in sides))
        played = np.repeat(rotations, count, axis=0), np.repeat(positions, count, axis=0)
        return np.asarray(joint_errors(*played, *real).reshape(*poses.shape, -1).mean(axis=2))
