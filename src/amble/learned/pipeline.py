"""Trains the networks of a stage, one after another."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass

from amble.formats.container import Tensors
from amble.learned.combinations import Combinations
from amble.learned.decompressor import train_decompressor
from amble.learned.frames import Frames
from amble.learned.keys import KEYS_STAGE, train_codebook
from amble.learned.plan import Sizes, Stage, choose_sizes
from amble.learned.projector import train_projector
from amble.learned.queries import Queries
from amble.learned.recording import record_queries
from amble.learned.stepper import train_stepper
from amble.learned.stretches import Stretch, StretchChooser, with_only
from amble.model.database import Database, PoseFlag
from amble.model.model import Model, database_of
from amble.motion.arrays import Floats, Integers
from amble.training.budget import Budget
from amble.training.loop import Training
from amble.training.weights import Weights

# Of the budget: the decompressor's, the stepper's and the projector's.
_SHARES = {
    Stage.DECOMPRESSOR: (1.0, 0.0, 0.0),
    Stage.EXTRA_FEATURES: (1.0, 0.0, 0.0),
    Stage.STEPPER: (0.45, 0.55, 0.0),
    Stage.PROJECTOR: (0.17, 0.37, 0.46),
}
# With a codebook: the auto-encoder's, whose states the keys begin from.
_SHARE_BEFORE_KEYS = 0.3
# Beyond these, the decompressor's steps cost more, and the projector has more to learn.
_USUAL_JOINTS, _USUAL_COMBINATIONS = 25, 12
# Recording takes about a twentieth of the budget.
_QUERIES_PER_MINUTE, _QUERIES_PER_STEP, _MOST_QUERIES = 25_000, 10, 600_000


@dataclass(frozen=True)
class Trained:
    networks: dict[str, Weights]
    states: Floats
    """(frames, features + extra features)."""
    search: Tensors
    """A codebook, or what a projector needs beside its weights."""
    kept: Database
    """The exact one, in which what was not learned is do-not-use."""


def train_networks(
    training: Training,
    budget: Budget,
    model: Model,
    stage: Stage,
    combinations: Combinations,
    earlier: Mapping[str, Weights],
    seed: int,
) -> Trained:
    database = database_of(model)
    usable = int((~database.flagged(PoseFlag.DO_NOT_USE)).sum())
    sizes = choose_sizes(
        stage, usable, len(database.tensors["features.mean"]), len(combinations.names), earlier.get("decompressor")
    )
    if stage == Stage.CODEBOOK:
        recording = record_queries(model, combinations, _queries_to_record(budget, usable), seed)
        return _with_codebook(training, model, sizes, recording.frames, earlier.get("decompressor"))
    frames, shares = Frames(database, training.device), _shares(stage, len(model.skeleton), len(combinations.names))
    if stage == Stage.PROJECTOR:
        recording = record_queries(model, combinations, _queries_to_record(budget, usable), seed)
        # Runs, turns and short styles are little of the data, and much of what a player sees.
        frames.favour(recording.frames)
    decompression = train_decompressor(
        training,
        frames,
        sizes,
        extras=0 if stage == Stage.DECOMPRESSOR else sizes.extra_features,
        foresight=stage.has_stepper,
        share=shares[0],
        earlier=earlier.get("decompressor"),
    )
    states, networks, search = decompression.states, {"decompressor": decompression.network}, {}
    if stage.has_stepper:
        networks["stepper"] = train_stepper(
            training, frames, states, sizes, share=shares[1], earlier=earlier.get("stepper")
        )
    if stage == Stage.PROJECTOR:
        queries = Queries(database, frames, combinations, recording)
        projection = train_projector(
            training, frames, states, queries, sizes, share=shares[2], earlier=earlier.get("projector")
        )
        networks["projector"] = projection.network
        search = combinations.tensors() | {
            "queries.least": projection.least_query.cpu().numpy(),
            "queries.greatest": projection.greatest_query.cpu().numpy(),
        }
    weights = {name: network.weights() for name, network in networks.items()}
    return Trained(weights, states.cpu().numpy(), search, database)


def _with_codebook(
    training: Training, model: Model, sizes: Sizes, played: Integers, earlier: Weights | None
) -> Trained:
    database = database_of(model)
    width = len(database.tensors["features.mean"]) + sizes.extra_features
    rows = training.settled(
        "stretches",
        lambda: [astuple(own) for own in StretchChooser(database).choose(played, sizes.codebook_bytes // width)],
    )
    stretches = [
        Stretch(start, stop, segments, bool(loop), bool(mirrored)) for start, stop, segments, loop, mirrored in rows
    ]
    # A longer budget cannot change what the keys began from.
    share = 1e-6 if training.has_begun(KEYS_STAGE) else _SHARE_BEFORE_KEYS
    frames = Frames(kept := with_only(database, stretches), training.device)
    frames.favour(played)
    coded = train_decompressor(
        training, frames, sizes, extras=sizes.extra_features, foresight=False, share=share, earlier=earlier
    )
    codebook = train_codebook(training, frames, stretches, coded.network, coded.states, sizes, share=1 - share)
    networks = {"decompressor": coded.network.weights()}
    return Trained(networks, codebook.states(len(database)), codebook.tensors(model), kept)


def _queries_to_record(budget: Budget, frames: int) -> int:
    affordable = _QUERIES_PER_STEP * budget.steps if budget.steps else _QUERIES_PER_MINUTE * (budget.minutes or 0)
    return 500 + int(min(affordable, 3 * frames, _MOST_QUERIES))


def _shares(stage: Stage, joints: int, combinations: int) -> list[float]:
    loads = (joints / _USUAL_JOINTS, 1, combinations / _USUAL_COMBINATIONS)
    shares = [share * min(max(load, 1), 2) for share, load in zip(_SHARES[stage], loads, strict=True)]
    return [share / sum(shares) for share in shares]
