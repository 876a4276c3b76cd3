"""How long a training may take."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from amble.errors import AmbleError


@dataclass(frozen=True)
class Budget:
    """Minutes, optimiser steps, or whichever runs out first. Only a budget of steps alone repeats exactly."""

    minutes: float | None = None
    steps: int | None = None
    clock: Callable[[], float] = time.monotonic
    """Seconds. `time.process_time` budgets processor time instead, which other programs do not disturb."""

    def __post_init__(self) -> None:
        if self.minutes is None and self.steps is None:
            raise AmbleError("Training needs a budget: give minutes or steps.")
        if self.minutes is not None and not 0 < self.minutes < math.inf:
            raise AmbleError(f"Training cannot take {self.minutes:g} minutes. Give a number above 0.")
        if self.steps is not None and self.steps < 1:
            raise AmbleError(f"Training cannot take {self.steps} steps. Give at least 1.")
