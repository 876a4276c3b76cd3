"""The paper's two auto-encoders, and one training of them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from amble.partner.association import association_loss
from amble.partner.plane.moves import SAMPLES, Moves, point_error
from amble.progress import Progress, silent
from amble.training.budget import Budget
from amble.training.loop import Step, Training
from amble.training.network import Network

BATCH = 200
_HIDDEN, _EMBEDDING = (128, 128), 32
_SPREAD = 3.0


@dataclass(frozen=True)
class Losses:
    association: float = 0.0
    """Its weight. With 0 the solo moves are not used, which is the supervised-only baseline."""
    reconstruction: bool = True
    weight_decay: float = 0.0


class AutoEncoder(nn.Module):
    """Three layers each way."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Network(2 * SAMPLES, _HIDDEN, _EMBEDDING, activation="elu")
        self.decoder = Network(_EMBEDDING, _HIDDEN, 2 * SAMPLES, activation="elu")
        self.encoder.normalise_inputs(0.0, _SPREAD)
        self.decoder.normalise_outputs(0.0, _SPREAD)

    def predict(self, moves: NDArray[np.float32]) -> NDArray[np.float32]:
        with torch.no_grad():
            return np.asarray(self.decoder(self.encoder(_rows(moves))).numpy()).reshape(moves.shape)


class PlaneModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.answerer = AutoEncoder()
        """The paper's AE_A: from a move to its counterpart."""
        self.restorer = AutoEncoder()
        """AE_B: from the counterpart to itself."""

    def error(self, moves: Moves) -> float:
        return point_error(self.answerer.predict(moves.leads), moves.answers)

    def loss(self, leads: Tensor, answers: Tensor, solo: Tensor, losses: Losses) -> Tensor:
        if not losses.association:
            return nn.functional.mse_loss(self.answerer.decoder(self.answerer.encoder(leads)), answers)
        paired, unpaired = self.answerer.encoder(torch.cat([leads, solo])).split([len(leads), len(solo)])
        restored = self.restorer.encoder(answers)
        total = nn.functional.mse_loss(self.restorer.decoder(restored), answers)
        if losses.reconstruction:
            total = total + nn.functional.mse_loss(self.answerer.decoder(paired), answers)
        return total + losses.association * association_loss(paired, unpaired, restored)


def steps_per_epoch(pairs: int) -> int:
    return math.ceil(pairs / BATCH)


def train_plane(
    moves: Moves,
    pairs: int,
    losses: Losses,
    *,
    steps: int,
    seed: int,
    stage: str = "Training",
    watch: Callable[[int, PlaneModel], None] = lambda steps, model: None,
    progress: Progress = silent,
) -> PlaneModel:
    """Train on the first `pairs` of the moves, and the leads of the rest. `watch` is told of each step taken."""
    leads, answers, solo = _rows(moves.leads[:pairs]), _rows(moves.answers[:pairs]), _rows(moves.leads[pairs:])
    with Training(Budget(steps=steps), seed=seed, progress=progress) as training:
        model = PlaneModel()

        def loss(_: Step) -> Tensor:
            rows = torch.randint(pairs, (BATCH,)) if pairs > BATCH else torch.arange(pairs)
            return model.loss(leads[rows], answers[rows], solo[torch.randint(len(solo), (BATCH,))], losses)

        # SOAP fits many pairs in the fewest steps, but learns a few by heart. The walker's gradients come in bursts,
        # which make AdamW diverge unless it forgets quickly.
        training.fit(
            stage,
            model,
            loss,
            optimiser="soap" if pairs > BATCH else "adamw",
            learning_rate=5e-3 if pairs > BATCH else 2e-2,
            squares_decay=0.95,
            weight_decay=losses.weight_decay,
            after_step=lambda step: watch(step.number + 1, model),
        )
    return model


def _rows(moves: NDArray[np.float32]) -> Tensor:
    return torch.from_numpy(moves).flatten(1)
