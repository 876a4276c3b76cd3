"""Trains the projector, which stands in for the search."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from amble.errors import AmbleError, warn
from amble.learned.frames import Frames, spread
from amble.learned.markers import mean_distance
from amble.learned.plan import Sizes
from amble.learned.queries import Queries
from amble.learned.states import StateMetric
from amble.learned.teacher import Teacher
from amble.learned.thrift import with_running_cost
from amble.training.loop import Step, Training
from amble.training.network import Network
from amble.training.weights import Weights

# The pose's error counts by its logarithm beyond this many metres, so that hitting one of several right answers is
# worth more than landing between them.
_NEAR_ENOUGH, _POSE_WEIGHT = 0.01, 0.5
# An average of several actors is a pose that nobody struck, so answers are also pulled to the nearest real pose. Pulled
# from the start, or much harder, they all fall onto one.
_PULL_FROM, _PULL = 0.25, 9.0


@dataclass(frozen=True)
class Projection:
    network: Network
    """A query and its pool, one-hot, to a state and the distance of the real pose that it stands for."""
    least_query: Tensor
    greatest_query: Tensor


def train_projector(
    training: Training,
    frames: Frames,
    states: Tensor,
    supply: Queries,
    sizes: Sizes,
    *,
    share: float,
    earlier: Weights | None,
) -> Projection:
    metric, dims = StateMetric(frames, states), frames.features.shape[1]
    teacher, pool_count = Teacher(frames.database, supply.pools, states, metric), len(supply.pools)
    sample = supply.draw(max(len(frames.sample()), 5000))[0].to(training.device)
    network = _new_network(sample, states[frames.usable], pool_count, sizes)
    if earlier:
        try:
            network.start_from(earlier)
        except AmbleError:
            warn("The earlier projector was for other tags, so this one starts afresh.")

    def loss(step: Step) -> Tensor:
        drawn, pools = supply.draw(sizes.batch)
        queries = drawn.to(training.device)
        inputs = torch.cat([queries, nn.functional.one_hot(pools, pool_count).to(queries)], dim=1)
        answers: Tensor = network(inputs)
        wanted = teacher.best_matches(queries, pools)
        distances: Tensor = metric.in_search(wanted[:, :dims] - queries).norm(dim=1)
        errors = answers[:, :-1] - wanted
        error = (
            mean_distance(metric.in_search(errors), axis=1)
            + _POSE_WEIGHT * (metric.at_joints(errors).norm(dim=1) / _NEAR_ENOUGH).log1p().mean()
            + 2 * (answers[:, -1] - distances).abs().mean()
        )
        if step.done > _PULL_FROM:
            some, their_pools = answers[step.number % 2 :: 2, :-1], pools[step.number % 2 :: 2]
            error = error + _PULL * mean_distance(
                metric.at_joints(some - teacher.lookalikes(some, their_pools)), axis=1
            )
        return with_running_cost(error, network, inputs)

    training.fit("Learning the projector", network, loss, share=share, learning_rate=1e-3 if earlier else 5e-3)
    return Projection(network, sample.amin(0), sample.amax(0))


def _new_network(queries: Tensor, states: Tensor, pools: int, sizes: Sizes) -> Network:
    inputs, outputs = queries.shape[1] + pools, states.shape[1] + 1
    network = Network(inputs, (sizes.projector_width,), outputs, blocks=sizes.projector_blocks, skip=True)
    # The pools' mean stays zero, so that the runtime skips all but one of them.
    (query_mean, query_scale), (state_mean, state_scale) = spread(queries), spread(states)
    pad = nn.functional.pad
    network.normalise_inputs(pad(query_mean, (0, pools)), pad(query_scale, (0, pools), value=0.3))
    network.normalise_outputs(pad(state_mean, (0, 1), value=2), pad(state_scale, (0, 1), value=1))
    return network.to(queries.device)
