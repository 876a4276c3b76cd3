"""The one training loop: budgets, seeds, progress, checkpoints, devices and data parallelism.

with Training(Budget(minutes=10), seed=0, checkpoint=path, identity=hash_of_the_data) as training:
    network = Network(...).to(training.device)
    training.fit("Learning poses", network, lambda step: ..., share=1.0)
"""

import json
import math
import signal
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple, Self

import torch
from torch import Tensor, nn

from amble import files
from amble.errors import AmbleError
from amble.progress import Progress, silent
from amble.training.budget import Budget, StageRecord
from amble.training.checkpoint import claim, optimiser_tensors, restore_optimiser, resume
from amble.training.processes import Processes
from amble.training.soap import Soap

_SECONDS_BETWEEN_CHECKPOINTS = 30.0
_WARM_UP = 0.02
_ROUNDING = 1e-6
_OPTIMISER = "\0optimiser"


class Step(NamedTuple):
    number: int
    done: float
    """How much of this stage is over, from 0 to 1."""


class Training:
    """One budget, spent on one or more stages. Its clock starts on entering, so preparing data counts.

    Inside it, PyTorch's global random numbers are seeded: on entering, at each step, and after each stage. A loss that
    draws its batch with them resumes exactly, and gets a different batch in each process of `torchrun`.
    `checkpoint` is resumed, under any budget, if it has the same seed and `identity` (any text that stands for the data
    and settings). The caller removes it once the result is saved.
    """

    def __init__(
        self,
        budget: Budget,
        *,
        seed: int = 0,
        device: str = "cpu",
        checkpoint: files.PathLike | None = None,
        identity: str = "",
        progress: Progress = silent,
    ) -> None:
        self._budget, self._seed, self._device_name, self._progress = budget, seed, device, progress
        self._path = None if checkpoint is None else Path(checkpoint)
        self._identity = f"{identity}, seed {seed}"
        self._stages_begun: set[str] = set()
        self._shares_spent = 0.0

    def __enter__(self) -> Self:
        self._origin = self._budget.clock()
        with ExitStack() as stack:
            self._processes = Processes(self._device_name)
            stack.callback(self._processes.leave)
            self.device = self._processes.device
            self.is_first = self._processes.rank == 0
            """Whether this is the process that should write files and print."""
            stored = claim(self._path, self._identity) if self._path and self.is_first else b""
            self._state = resume(self._processes.bytes_of_first(stored), self._path, self._identity)
            self._origin -= self._state.seconds
            stack.enter_context(torch.random.fork_rng(devices=[]))
            self._reseed("start")
            # The moments of a dead unit decay into denormal numbers, which are many times slower.
            torch.set_flush_denormal(True)
            stack.callback(torch.set_flush_denormal, False)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        # The checkpoint stays: until the caller has saved the result, it is the only copy of the work.
        self._cleanup.close()

    @property
    def seconds(self) -> float:
        """How much of the budget's time has gone, earlier runs of a resumed training included."""
        return self._budget.clock() - self._origin

    def has_begun(self, stage: str) -> bool:
        """In this run, or in the one that it resumes."""
        return stage in self._state.stages

    def settled(self, name: str, choose: Callable[[], list[tuple[int, ...]]]) -> list[list[int]]:
        """A choice that shapes the modules. It is made once, for every process and every resumed run."""
        if name not in self._state.groups:
            chosen = self._processes.bytes_of_first(json.dumps(choose()).encode() if self.is_first else b"")
            self._state.groups[name] = {"choice": torch.tensor(json.loads(chosen), dtype=torch.int64)}
        return list(self._state.groups[name]["choice"].tolist())

    def fit(
        self,
        stage: str,
        module: nn.Module,
        loss: Callable[[Step], Tensor],
        *,
        share: float = 1.0,
        optimiser: Literal["soap", "adamw"] = "soap",
        learning_rate: float = 3e-3,
        weight_decay: float = 0.0,
        squares_decay: float = 0.999,
        decay: bool = True,
        after_step: Callable[[Step], None] | None = None,
    ) -> StageRecord:
        """Train `module`, which is on `self.device`, for `share` of the budget. The shares of all stages sum to 1.

        `stage` is shown as progress, and differs from every other stage's name. The rate warms up and then falls
        linearly to zero, unless `decay` is off. A stage that has used its share already only restores `module`.
        `squares_decay` is AdamW's second beta.
        """
        parameters = [parameter for parameter in module.parameters() if parameter.requires_grad]
        descent: torch.optim.Optimizer = (
            Soap(parameters, learning_rate, weight_decay)
            if optimiser == "soap"
            else torch.optim.AdamW(parameters, learning_rate, (0.9, squares_decay), weight_decay=weight_decay)
        )
        record = self._begin(stage, module, descent, share)
        saved = self.seconds
        began = saved - record.seconds
        module.train()
        with _deferred_stop() as stop_asked:
            while record.done < 1:
                step = Step(record.steps, record.done)
                descent.param_groups[0]["lr"] = learning_rate * (_schedule(step) if decay else 1)
                self._reseed(stage, step.number, self._processes.rank)
                descent.zero_grad()
                stopping = self._descend(stage, loss(step), descent, began, stop_asked.is_set())
                if after_step:
                    after_step(step)
                if self.is_first:
                    self._progress(stage, record.done, 1.0)
                if stopping or record.done >= 1 or self.seconds - saved > _SECONDS_BETWEEN_CHECKPOINTS:
                    self._save(stage, module, descent)
                    saved = self.seconds
                if stopping:
                    raise KeyboardInterrupt
        self._processes.follow_first(module.state_dict().values())
        self._reseed(stage, "over")
        module.eval()
        return record

    def _begin(self, stage: str, module: nn.Module, descent: torch.optim.Optimizer, share: float) -> StageRecord:
        stages = self._state.stages
        if stage in stages:
            module.load_state_dict(self._state.groups.get(stage, {}))
            restore_optimiser(descent, self._state.groups.get(stage + _OPTIMISER, {}))
        record = stages.setdefault(stage, StageRecord())
        spent_ahead = sum(other.seconds for name, other in stages.items() if name not in self._stages_begun)
        record.plan(self._budget, share, max(1 - self._shares_spent, share), self.seconds - spent_ahead)
        self._stages_begun.add(stage)
        self._shares_spent += share
        # Clocks differ, and every process must agree on whether a step is left.
        is_over = torch.tensor([record.done >= 1], dtype=torch.float32, device=self.device)
        self._processes.follow_first([is_over, *module.state_dict().values()])
        record.done = 1.0 if is_over.item() else min(record.done, 1 - _ROUNDING)
        return record

    def _descend(self, stage: str, loss: Tensor, descent: torch.optim.Optimizer, began: float, stop: bool) -> bool:
        """Take one step. Every process agrees on it, on how far the stage is, and on the result: whether to stop."""
        record = self._state.stages[stage]
        torch.autograd.backward(loss)
        gradients = [parameter.grad for parameter in descent.param_groups[0]["params"] if parameter.grad is not None]
        record.seconds = self.seconds - began
        overrun = min(record.fraction_at(record.steps + 1), 2.0)
        news = torch.tensor([loss.item(), overrun, stop], dtype=torch.float32, device=self.device)
        self._processes.average([news, *gradients])
        value, done, stopping = news.tolist()
        if not math.isfinite(value + sum(gradient.sum() for gradient in gradients)):
            raise AmbleError(self._divergence_message(stage, record.steps))
        descent.step()
        record.steps += 1
        record.done = 1.0 if done > 1 - _ROUNDING else done
        record.loss += (value - record.loss) / min(record.steps, 100)
        return bool(stopping)

    def _save(self, stage: str, module: nn.Module, descent: torch.optim.Optimizer) -> None:
        state = {name: tensor.clone() for name, tensor in module.state_dict().items()}
        if not all(parameter.isfinite().all() for parameter in module.parameters()):
            raise AmbleError(self._divergence_message(stage, self._state.stages[stage].steps))
        if self._path and self.is_first:
            self._state.groups |= {stage: state, stage + _OPTIMISER: optimiser_tensors(descent)}
            self._state.seconds = self.seconds
            self._state.save(self._path)

    def _divergence_message(self, stage: str, step: int) -> str:
        problem = f"{stage}: the loss or its gradient stopped being a number at step {step + 1:,}, so training stopped."
        kept = f" The last good checkpoint is {self._path}." if self._path and self._path.exists() else ""
        return f"{problem}{kept} Look for wild values in the clips, or try another seed."

    def _reseed(self, *place: object) -> None:
        seed = zlib.crc32(repr((self._seed, *place)).encode())
        # torch.manual_seed visits every kind of device, which is too slow for each step of a small network.
        seeder = torch.default_generator.manual_seed if self.device.type == "cpu" else torch.manual_seed
        seeder(seed)


def _schedule(step: Step) -> float:
    warmed = max(step.done / _WARM_UP, (step.number + 1) / 200)
    return min(warmed, 1.0) * (1 - step.done)


@contextmanager
def _deferred_stop() -> Iterator[threading.Event]:
    """Turns Ctrl-C or a polite kill into a flag, so that the step can finish. A second one acts at once."""
    asked = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield asked
        return

    def ask(*_: object) -> None:
        if asked.is_set():
            raise KeyboardInterrupt
        asked.set()

    earlier = {number: signal.signal(number, ask) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield asked
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
    if asked.is_set():
        raise KeyboardInterrupt
