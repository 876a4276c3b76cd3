"""`amble.learn`"""

import hashlib
from collections.abc import Iterable
from dataclasses import replace

from amble.errors import AmbleError, warn
from amble.files import PathLike
from amble.keywords import checks_keywords
from amble.learned.combinations import Combinations
from amble.learned.packing import learned_database, networks_in
from amble.learned.plan import Stage
from amble.model.database import PoseFlag
from amble.model.model import Model, database_of, model_from
from amble.progress import Progress, silent
from amble.training.budget import Budget
from amble.training.extras import require_torch
from amble.training.weights import Weights

_DEFAULT_MINUTES, _MINUTES_WITH_STEPPER = 5.0, 20.0


@checks_keywords("option")
def learn(
    model: Model,
    *,
    minutes: float | None = None,
    steps: int | None = None,
    stage: str = "codebook",
    tags: str | Iterable[str] = (),
    floats: bool = False,
    seed: int = 0,
    device: str = "cpu",
    start_from: Model | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress = silent,
) -> Model:
    """A small model that plays as `model` does. `amble.compare` says how well.

    It trains for `minutes` (5 by default, or 20 with a stepper), or for `steps`, which repeats exactly. The `stage`
    "codebook" keeps a fixed amount of real motion for a decompressor to play. The paper's are "decompressor",
    "extra-features", "stepper" and "projector", which leaves three networks alone. `tags` lists combinations to learn
    beyond the usual ones, such as "run,-injured". Weights are 16-bit unless `floats`. `start_from` is an earlier
    learned model. A training that was stopped resumes from the file `checkpoint`.
    """
    last = Stage.named(stage)
    if minutes is None and steps is None:
        minutes = _MINUTES_WITH_STEPPER if last.has_stepper else _DEFAULT_MINUTES
    budget = Budget(minutes, steps)
    _check_model(model, last)
    combinations = Combinations(database_of(model), [tags] if isinstance(tags, str) else tags)
    earlier = _earlier_networks(model, start_from)
    require_torch()
    from amble.learned.accuracy import measure_accuracy
    from amble.learned.pipeline import train_networks
    from amble.training.loop import Training

    digest = hashlib.sha256(bytes(model) + (bytes(start_from) if start_from else b"")).hexdigest()
    identity = f"learn {digest} {last.value} {combinations.names}"
    with Training(budget, seed=seed, device=device, checkpoint=checkpoint, identity=identity, progress=progress) as run:
        trained = train_networks(run, budget, model, last, combinations, earlier, seed)
        small = learned_database(database_of(model), trained.networks, trained.states, trained.search, floats=floats)
        accuracy = measure_accuracy(model, model_from(small), combinations, trained, floats=floats)
        about = {"stage": last.value, "accuracy": accuracy}
        return model_from(replace(small, metadata={**small.metadata, "learned": about}))


def _check_model(model: Model, stage: Stage) -> None:
    if not isinstance(model, Model):
        raise AmbleError("learn needs a Model. Use amble.bake or amble.Model.load.")
    database = database_of(model)
    if database.learned:
        raise AmbleError(
            "This model is learned already. Learn from the baked one, and give this one as the start to train on."
        )
    steered, contacts = ~database.flagged(PoseFlag.DO_NOT_USE), {action.contact for action in database.actions}
    marks = database.tensors["events.table"]
    lost = {model.events[name] for frame, name in marks if steered[frame] and frame not in contacts}
    if lost and stage == Stage.PROJECTOR:
        warn(
            f"With a projector, the events {', '.join(sorted(lost))} fire only in an action that is played, and not "
            'under steering. The default stage, "codebook", keeps them.'
        )


def _earlier_networks(model: Model, earlier: Model | None) -> dict[str, Weights]:
    if earlier is None:
        return {}
    networks = networks_in(database_of(earlier)) if isinstance(earlier, Model) else {}
    if not networks:
        raise AmbleError("The model to start from has no networks. Give one that amble learn made.")
    if earlier.skeleton.names != model.skeleton.names:
        raise AmbleError("The model to start from has another skeleton. Give one that was learned on this one.")
    return networks
