"""A rig for any skeleton, with no set-up."""

from collections.abc import Mapping, Sequence

from amble.motion.anatomy import Anatomy, find_anatomy
from amble.motion.body_axes import hips_axes
from amble.motion.clip import Clip
from amble.motion.mirror_corrections import find_corrections
from amble.motion.pose_sample import PoseSample
from amble.motion.rig import Rig


def infer_rig(
    clips: Sequence[Clip],
    *,
    roles: Mapping[str, str] | None = None,
    mirror_pairs: Sequence[tuple[str, str]] | None = None,
) -> Rig:
    """The rig of clips that share a skeleton. For a skeleton without motion, pass its `rest_clip`.

    `roles` (role to joint name) and `mirror_pairs` (joint names) override the guesses, and guide those that are left.
    """
    return rig_of(find_anatomy(PoseSample(clips), roles, mirror_pairs))


def rig_of(anatomy: Anatomy) -> Rig:
    left, up, forward = hips_axes(anatomy)
    corrections = find_corrections(anatomy, left)
    return Rig(anatomy.roles, anatomy.legs, forward, up, anatomy.mirror, corrections, anatomy.evidence)
