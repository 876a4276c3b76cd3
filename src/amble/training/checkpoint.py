"""The state of a training on disk: an `.amble` container, never a pickle."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from amble import files
from amble.errors import FileError, warn
from amble.formats.container import Container, read_container

_KIND, _VERSION = "checkpoint", 1


@dataclass
class StageRecord:
    steps: int = 0
    done: float = 0.0
    """From 0 to 1."""
    began: float = 0.0
    """Seconds into the budget."""
    loss: float = 0.0
    """A running mean."""


@dataclass
class Checkpoint:
    identity: str
    seconds: float = 0.0
    stages: dict[str, StageRecord] = field(default_factory=dict)
    groups: dict[str, dict[str, Tensor]] = field(default_factory=dict)
    """Named tensors: each stage's module, and the optimiser of the stage that is under way."""

    def save(self, path: Path) -> None:
        named = [(group, name, tensor) for group, tensors in self.groups.items() for name, tensor in tensors.items()]
        metadata = {
            "identity": self.identity,
            "seconds": self.seconds,
            "stages": {name: vars(record) for name, record in self.stages.items()},
            "tensors": [(group, name, tensor.shape) for group, name, tensor in named],
        }
        arrays = {str(index): tensor.detach().cpu().numpy() for index, (*_, tensor) in enumerate(named)}
        files.write_bytes(path, Container(_KIND, _VERSION, arrays, metadata).to_bytes())


def resume(data: bytes, path: Path | None, identity: str) -> Checkpoint:
    """The checkpoint in `data` if it belongs to this very training, and otherwise a fresh one."""
    if not data:
        return Checkpoint(identity)
    try:
        stored = read_container(data, path, kind=_KIND, version=_VERSION)
    except FileError as error:
        raise FileError(path, f"training cannot resume: {error.problem} Remove it to start afresh.") from None
    if stored.metadata["identity"] != identity:
        warn(f"{path} is from a training with other data or settings, so this one starts afresh and replaces it.")
        return Checkpoint(identity)
    stages = {name: StageRecord(**record) for name, record in stored.metadata["stages"].items()}
    checkpoint = Checkpoint(identity, stored.metadata["seconds"], stages)
    for index, (group, name, shape) in enumerate(stored.metadata["tensors"]):
        checkpoint.groups.setdefault(group, {})[name] = torch.tensor(stored.tensors[str(index)]).reshape(shape)
    return checkpoint


def optimiser_tensors(optimiser: torch.optim.Optimizer) -> dict[str, Tensor]:
    state = optimiser.state_dict()["state"]
    return {f"{index}.{name}": tensor for index, tensors in state.items() for name, tensor in tensors.items()}


def restore_optimiser(optimiser: torch.optim.Optimizer, tensors: dict[str, Tensor]) -> None:
    state: dict[int, dict[str, Any]] = {}
    for key, tensor in tensors.items():
        index, name = key.split(".", 1)
        state.setdefault(int(index), {})[name] = tensor
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
