"""Writing an answer: the partner alone where a file holds one character, and otherwise the pair."""

from pathlib import Path

from amble.errors import FileError
from amble.formats.saving import check_output, save
from amble.motion.clip import Clip
from amble.progress import Progress, silent


def check_target(output: Path, leader: Path) -> None:
    check_output(output)
    if output.exists() and leader.exists() and output.samefile(leader):
        raise FileError(output, "this is the leader's own file, which would be lost. Write to another.")


def save_pair(output: Path, leader: Clip, partner: Clip, leader_file: Path | None, progress: Progress = silent) -> None:
    """Where both have one skeleton, a GLB dresses both in the skinned mesh of the leader's file."""
    if output.suffix.lower() in (".bvh", ".npz"):
        save(output, partner)
    else:
        mesh = leader_file if leader.skeleton.names == partner.skeleton.names else None
        save(output, [leader, partner], mesh=mesh, progress=progress)
