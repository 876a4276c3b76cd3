"""Where a model's bytes go."""

from amble.learned.plan import NETWORKS
from amble.model.database import Database
from amble.model.model import Model, database_of

PARTS = ("animation", "features", "extra features", "codebook", "search index", *NETWORKS, "other")
_FRAME_PARTS = {
    "poses.features": "features",
    "poses.extra_features": "extra features",
    "poses.flags": "features",
    "poses.tag_set": "features",
}


def memory_by_part(model: Model) -> dict[str, int]:
    """Bytes in the runtime, which sum to `model.memory`. What no tensor accounts for is the index, or padding."""
    sizes = dict.fromkeys(PARTS, 0)
    for name, tensor in database_of(model).tensors.items():
        group = name.partition(".")[0]
        part = group if group in PARTS else _FRAME_PARTS.get(name, "animation") if group == "poses" else "other"
        sizes[part] += tensor.nbytes
    sizes["other" if sizes["projector"] else "search index"] += model.memory - sum(sizes.values())
    return sizes


def plain_size(database: Database) -> int:
    """Bytes for every pose, mirror images included, as float joint transforms and features."""
    poses = len(database) * (2 if database.mirrored else 1)
    return poses * (7 * len(database.skeleton) + len(database.tensors["features.mean"])) * 4
