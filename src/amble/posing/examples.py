"""What the networks are shown, and what they should answer. runtime/src/posing/predictor.cpp asks in the same terms.

An answer is (sensed + joints + 2, 3): the sensed points, each joint's angles, and the base's own X and Y axes.
"""

import numpy as np

from amble.motion import rotations as quat
from amble.motion.arrays import Floats, Mask
from amble.posing.body import Poses
from amble.posing.collecting import Collection
from amble.posing.points import with_roles
from amble.posing.variation import HIGHEST_LIFT, VariedPoses

# Points with less evidence than this in the mean pose, such as the pelvis and the head alone, cannot show a facing.
_LEAST_USUAL_EVIDENCE = 0.5
_CONCENTRATION = 3.0


def mean_pose(collection: Collection) -> tuple[Floats, Floats]:
    """Each sensed point's mean position, (sensed, 3), and one over its variance on the ground."""
    positions = collection.positions[:: len(collection.positions) // 20_000 + 1].astype(np.float64)
    variances = positions[..., ::2].var(axis=0).mean(axis=-1) + (0.1 * collection.size) ** 2
    return positions.mean(axis=0).astype(np.float32), (1 / variances).astype(np.float32)


class AnyPointsExamples:
    """The mean pose is moved and turned to fit the known points. The network sees, and gives, differences from it."""

    def __init__(self, collection: Collection, poses: VariedPoses) -> None:
        self._poses, self._size = poses, collection.size
        self._means, self._certainties = mean_pose(collection)
        rig, main = collection.rig, collection.points.main.tolist()
        self._main = collection.columns(main)
        headset = with_roles(rig, "head", "hand")
        bends = [*with_roles(rig, "forearm"), *(leg.knee for leg in rig.legs)]
        turned = [point for joint in headset for point in collection.points.beside(joint)]
        usual = [(main, 0.52), ([*main, *bends], 0.15), (headset, 0.09), (headset + turned, 0.04), ([], 0.2)]
        self._usual_sets = np.array([np.isin(collection.points.sensed, members) for members, _ in usual])
        self._usual_shares = [share for _, share in usual]

    def draw(self, count: int, random: np.random.Generator) -> tuple[Floats, Floats]:
        """Inputs, (count, 4 x sensed + 1), and answers."""
        known = self._draw_known(count, random)
        poses, positions = self._poses.draw(np.sum(~known[:, self._main], axis=1) <= 1, random)
        weights = known * self._certainties
        shares = weights / weights.sum(axis=1, keepdims=True)
        centres, mean_centres = shares[:, None] @ positions, (shares @ self._means)[:, None]
        given, usual = positions - centres, self._means - mean_centres
        evidence = np.sum(weights * _on_ground(given) * _on_ground(usual).conj(), axis=1)
        headings = np.angle(evidence) + random.vonmises(0, _CONCENTRATION * np.abs(evidence) ** 2 + 1e-6)
        blind = np.sum(weights * np.abs(_on_ground(usual)) ** 2, axis=1) < _LEAST_USUAL_EVIDENCE
        headings[blind] = random.normal(0, 0.3, blind.sum())
        answers = _answers(poses, given, -headings)
        answers[:, : len(self._means)] -= usual
        shown = answers[:, : len(self._means)] * known[..., None]
        heights = np.minimum((centres - mean_centres)[..., 1], HIGHEST_LIFT * self._size)
        return np.concatenate([shown.reshape(count, -1), known, heights], axis=1, dtype=np.float32), answers

    def _draw_known(self, count: int, random: np.random.Generator) -> Mask:
        """The sets that people use, often with a few points more, and any set at all."""
        known = self._usual_sets[random.choice(len(self._usual_sets), count, p=self._usual_shares)]
        extra = random.random(count) ** 2 * 0.8
        extra = np.where(known.any(axis=1), extra * (random.random(count) < 0.4), extra + 0.05)
        known |= random.random(known.shape) < extra[:, None]
        known[~known.any(axis=1), 0] = True
        return np.asarray(known)


class SchemeExamples:
    """The paper's: the clips' poses and their mirror images, each turned at random about the pelvis."""

    def __init__(self, collection: Collection, members: Mask) -> None:
        self._collection, self._members = collection, members

    def draw(self, count: int, random: np.random.Generator) -> tuple[Floats, Floats]:
        """Inputs, (count, 3 x members), and answers."""
        chosen = random.integers(len(self._collection.poses), size=count)
        headings = random.uniform(-np.pi, np.pi, count)
        answers = _answers(self._collection.poses.take(chosen), self._collection.positions[chosen], headings)
        return answers[:, np.flatnonzero(self._members)].reshape(count, -1), answers


def _on_ground(vectors: Floats) -> np.ndarray:
    """As complex numbers whose angle is the heading."""
    return vectors[..., 2] + 1j * vectors[..., 0]


def _answers(poses: Poses, positions: Floats, headings: Floats) -> Floats:
    turns = quat.to_matrix(quat.from_heading(headings).astype(np.float32)).transpose(0, 2, 1)
    axes = quat.rotate(poses.rotations[:, None], np.eye(3, dtype=np.float32)[:2])
    return np.concatenate([positions @ turns, poses.angles, axes @ turns], axis=1, dtype=np.float32)
