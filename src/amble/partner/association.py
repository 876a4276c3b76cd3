"""The association loss of Park and Lee, after Haeusser et al. (2017).

A walker goes from a paired example to a solo one and back, by the similarity of their embeddings. It should return to
examples whose answers are alike, and visit every solo example on the way.
"""

import torch
from torch import Tensor

_TINY = 1e-8
# Smaller probabilities change nothing, and their products are denormal numbers, which are very slow.
_LEAST_LOGIT = -30.0


def round_trip_target(answers: Tensor) -> Tensor:
    """(n, width) embeddings of the answers to (n, n): where each walk should end. Equations 1 and 2.

    The paper's rows sum to n - 1. These sum to 1, as a cross-entropy needs.
    """
    distances = torch.cdist(answers, answers).square()
    target = 1 - distances / distances.sum(dim=1, keepdim=True).clamp_min(_TINY)
    return target / target.sum(dim=1, keepdim=True)


def walker_and_visit_losses(paired: Tensor, solo: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
    """From (n, width) and (m, width) embeddings and the (n, n) target. Equations 3 to 7.

    The paper takes the transpose of the way there as the way back, but its rows are not probabilities.
    """
    similarities = paired @ solo.T
    there, back = _softmax(similarities), _softmax(similarities.T)
    walker = -(target * (there @ back + _TINY).log()).sum(dim=1).mean()
    visit = -(there.mean(dim=0) + _TINY).log().mean()
    return walker, visit


def association_loss(paired: Tensor, solo: Tensor, answers: Tensor) -> Tensor:
    """Equation 8. No gradient reaches `answers`, which only the restoration loss shapes."""
    walker, visit = walker_and_visit_losses(paired, solo, round_trip_target(answers.detach()))
    return walker + visit


def _softmax(logits: Tensor) -> Tensor:
    return (logits - logits.detach().amax(dim=1, keepdim=True)).clamp_min(_LEAST_LOGIT).softmax(dim=1)
