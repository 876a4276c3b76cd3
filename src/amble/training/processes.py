"""The device that a training runs on, and the other processes that `torchrun` started beside it."""

from collections.abc import Iterable

import torch
from torch import Tensor, distributed

from amble.errors import AmbleError
from amble.training.launch import launch_number


class Processes:
    """Data parallelism: each process draws its own batch, and all take the same step. Alone, it does nothing."""

    def __init__(self, device: str) -> None:
        self.count, self.rank = launch_number("WORLD_SIZE", 1), launch_number("RANK", 0)
        self.device = _usable_device(device, launch_number("LOCAL_RANK", 0))
        self._joined = self.count > 1 and not distributed.is_initialized()
        if self._joined:
            distributed.init_process_group("nccl" if self.device.type == "cuda" else "gloo")

    def leave(self) -> None:
        if self._joined:
            distributed.destroy_process_group()

    def average(self, tensors: list[Tensor]) -> None:
        """Replace each tensor by its mean over the processes, in one message."""
        if self.count == 1:
            return
        together = torch.cat([tensor.flatten() for tensor in tensors])
        distributed.all_reduce(together)
        for tensor, total in zip(tensors, torch.split(together, [tensor.numel() for tensor in tensors]), strict=True):
            tensor.copy_(total.view_as(tensor) / self.count)

    def follow_first(self, tensors: Iterable[Tensor]) -> None:
        """Replace each tensor by the first process's."""
        for tensor in tensors if self.count > 1 else ():
            distributed.broadcast(tensor, 0)

    def bytes_of_first(self, data: bytes) -> bytes:
        """The first process's `data`: machines need not share a disk."""
        size = torch.tensor(len(data), device=self.device)
        self.follow_first([size])
        if self.count == 1 or size == 0:
            return data
        content = torch.frombuffer(bytearray(data.ljust(int(size))), dtype=torch.uint8).to(self.device)
        self.follow_first([content])
        return content.cpu().numpy().tobytes()


def _usable_device(name: str, local_rank: int) -> torch.device:
    try:
        device = torch.device(name)
        if device.type == "cuda":
            device = torch.device("cuda", local_rank if device.index is None else device.index)
        torch.ones(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).partition("\n")[0].partition(". ")[0][:200].rstrip(".")
        raise AmbleError(f'PyTorch cannot use the device "{name}": {cause}. Try "cpu", "cuda" or "mps".') from None
    if device.type == "cuda":
        torch.cuda.set_device(device)
    return device
