"""How near each network comes to what it replaces, as the runtime runs it."""

import numpy as np

from amble.analysis.contacts import body_size
from amble.learned.combinations import Combinations
from amble.learned.frames import feature_weights, following_frames
from amble.learned.pipeline import Trained
from amble.learned.pool_search import PoolSearch
from amble.learned.pose_vectors import PoseLayout
from amble.learned.recording import last_searches
from amble.model.database import Database, PoseFlag
from amble.model.model import Model, database_of, loaded_model
from amble.motion.arrays import Floats, Integers
from amble.native.playing import match_costs
from amble.playing.crowd import Crowd
from amble.quality.courses import random_steering
from amble.quality.measures import joint_errors
from amble.training.inference import RuntimeNetwork

_FREE_FRAMES = 12
_MOST_FRAMES = 5000


def measure_accuracy(
    exact: Model, small: Model, combinations: Combinations, trained: Trained, *, floats: bool
) -> dict[str, float]:
    """Errors in metres, on an even sample of the frames that were learned."""
    database, networks, states = trained.kept, trained.networks, trained.states
    running = {name: RuntimeNetwork(weights, floats=floats) for name, weights in networks.items()}
    usable = np.flatnonzero(~database.flagged(PoseFlag.DO_NOT_USE))
    frames = usable[:: max(len(usable) // _MOST_FRAMES, min(len(usable) // 200, 7)) | 1]

    def pose_of(some_states: Floats, decompressor: RuntimeNetwork = running["decompressor"]) -> tuple[Floats, Floats]:
        return database.skeleton.to_world(*PoseLayout(database).local_pose(decompressor(some_states)))

    def true_pose(some_frames: Integers) -> tuple[Floats, Floats]:
        return database.skeleton.to_world(*database.local_pose(some_frames))

    pose = pose_of(states[frames])
    errors = joint_errors(*pose, *true_pose(frames))
    unrounded = pose_of(states[frames], RuntimeNetwork(networks["decompressor"], floats=True))
    figures = {
        "joint_error": errors.mean(),
        "joint_error_99": np.percentile(errors, 99),
        "rounding_error": joint_errors(*pose, *unrounded).mean(),
    }
    firsts, lasts = _whole_runs(database, frames)
    if "stepper" in running and len(firsts):
        played = _play_freely(running["stepper"], states[firsts])
        figures["stepper_error"] = joint_errors(*pose_of(played), *true_pose(lasts)).mean()
    if "projector" in running:
        figures["projector_ratio"] = _projector_ratio(exact, combinations, running["projector"])
    if "codebook.keys" in trained.search:
        figures["kept_share"] = len(usable) / np.sum(~database_of(exact).flagged(PoseFlag.DO_NOT_USE))
        figures["codebook_ratio"] = _codebook_ratio(exact, small, combinations)
    return {name: float(figure) for name, figure in figures.items()}


def _whole_runs(database: Database, frames: Integers) -> tuple[Integers, Integers]:
    """Those of `frames` that play on for long enough, and where each then is."""
    following, reached = following_frames(database), frames
    for _ in range(_FREE_FRAMES - 1):
        reached = following[reached]
    whole = following[reached] != reached
    return frames[whole], following[reached[whole]]


def _play_freely(stepper: RuntimeNetwork, states: Floats) -> Floats:
    played = [states]
    while len(played) <= _FREE_FRAMES:
        changes = stepper(played[-1]).reshape(len(states), -1, states.shape[1])
        played.extend(played[-1] + changes.swapaxes(0, 1))
    return played[_FREE_FRAMES]


def _codebook_ratio(exact: Model, small: Model, combinations: Combinations) -> float:
    """How much farther from a query the pose that the runtime finds in the codebook is than the best one."""
    queries, allowed = _steering_queries(exact), combinations.allowed_sets(combinations.names[0])
    ours, best = (np.sqrt(match_costs(loaded_model(own).handle, queries, allowed)).mean() for own in (small, exact))
    return float(ours / max(best, 1e-6))


def _projector_ratio(exact: Model, combinations: Combinations, projector: RuntimeNetwork) -> float:
    """How much farther from a query the real pose nearest to the projector's answer is than the best one."""
    database, queries = database_of(exact), _steering_queries(exact)
    search, weights = PoolSearch(database, combinations.pools), feature_weights(database)
    sides = {side: pool for side, pool in enumerate(combinations.table[0, 0]) if pool >= 0}

    def seen_from(side: int, features: Floats) -> Floats:
        counterparts, signs = database.tensors["features.mirror"], database.tensors["features.mirror_signs"]
        return features[:, counterparts] * signs if side else features

    def distance(first: Floats, second: Floats) -> Floats:
        return np.asarray(np.linalg.norm((first - second) * weights, axis=1))

    def cheapest(options: list[tuple[Floats, Floats]]) -> Floats:
        costs, features = map(np.array, zip(*options, strict=True))
        return np.asarray(features[costs.argmin(axis=0), np.arange(len(queries))])

    def nearest_real(points: Floats) -> Floats:
        options = []
        for side, pool in sides.items():
            frames = search.nearest(seen_from(side, points) * weights, np.full(len(points), pool))
            real = seen_from(side, database.features(frames))
            options.append((distance(real, points), real))
        return cheapest(options)

    answers = []
    for side, pool in sides.items():
        one_hot = np.tile(np.arange(len(combinations.pools)) == pool, (len(queries), 1))
        answer = projector(np.hstack([seen_from(side, queries), one_hot]))
        answers.append((answer[:, -1], seen_from(side, answer[:, : len(weights)])))
    best = distance(nearest_real(queries), queries).mean()
    return float(distance(nearest_real(cheapest(answers)), queries).mean() / max(best, 1e-6))


def _steering_queries(exact: Model) -> Floats:
    """Normalised, and not weighted: the exact character's under random steering, while it is asked to move."""
    members = int(np.clip(len(database_of(exact)) // 1000, 8, 100))
    crowd = Crowd(exact, members, selection_only=True, seed=1)
    size, queries = body_size(exact.skeleton, database_of(exact).rig), []
    for step, velocities in zip(range(1, 541), random_steering(members, seed=1), strict=False):
        crowd.step(1 / 60, velocities * size)
        if step % 13 == 0:
            queries.append(last_searches(crowd).queries[velocities.any(axis=1)])
    return np.concatenate(queries)
