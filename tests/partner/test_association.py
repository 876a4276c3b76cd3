import json
import math

import numpy as np
import pytest
import torch

from amble.partner.association import association_loss, round_trip_target, walker_and_visit_losses
from amble.partner.plane.model import Losses, PlaneModel, train_plane
from amble.partner.plane.moves import draw_moves


def test_the_target_is_equation_2_with_rows_that_sum_to_1():
    # Squared distances 1, 9 and 4. The paper's rows are (1, 0.9, 0.1), (0.8, 1, 0.2) and (4/13, 9/13, 1).
    target = round_trip_target(torch.tensor([[0.0], [1.0], [3.0]]))
    np.testing.assert_allclose(target, [[0.5, 0.45, 0.05], [0.4, 0.5, 0.1], [2 / 13, 4.5 / 13, 0.5]], atol=1e-6)


def test_equal_answers_give_an_even_target():
    np.testing.assert_allclose(round_trip_target(torch.ones(4, 2)), 0.25)


def test_walker_and_visit_losses_match_a_hand_calculation():
    # exp(M) is [[1, 3, 4], [1, 1, 2]]. There: (1, 3, 4) / 8 and (1, 1, 2) / 4. Back: 1:1, 3:1 and 2:1.
    solo = torch.tensor([[1.0, 1.0], [3.0, 1.0], [4.0, 2.0]]).log()
    first, second = 1 / 16 + 9 / 32 + 1 / 3, 1 / 8 + 3 / 16 + 1 / 3
    walker, visit = walker_and_visit_losses(torch.eye(2), solo, torch.tensor([[0.75, 0.25], [0.0, 1.0]]))
    expected = -(0.75 * math.log(first) + 0.25 * math.log(1 - first) + math.log(1 - second)) / 2
    assert walker.item() == pytest.approx(expected, abs=1e-5)
    assert visit.item() == pytest.approx(-math.log(3 / 16 * 5 / 16 * 8 / 16) / 3, abs=1e-5)


def test_association_has_finite_gradients_and_none_for_the_answers():
    paired, solo, answers = (1e3 * torch.randn(5, 3, generator=torch.Generator().manual_seed(n)) for n in range(3))
    association_loss(paired.requires_grad_(), solo, answers.requires_grad_()).backward()
    assert paired.grad.isfinite().all()
    assert answers.grad is None


def test_a_pair_is_a_half_circle_and_its_diameter():
    moves = draw_moves(4000, np.random.default_rng(0))
    np.testing.assert_allclose(moves.leads[:, [0, -1]], moves.answers[:, [0, -1]], atol=1e-5)
    centres = moves.leads[:, [0, -1]].mean(axis=1, keepdims=True)
    lead, answer = (np.linalg.norm(move - centres, axis=-1) for move in (moves.leads, moves.answers))
    circle_leads = np.ptp(lead, axis=1) < 1e-4
    assert (circle_leads != (np.ptp(answer, axis=1) < 1e-4)).all()
    figures = circle_leads.mean(), centres.mean(), centres.std(), lead[:, 0].mean(), lead[:, 0].std()
    assert figures == pytest.approx((0.5, 0, 1, 4, 1), abs=0.05)


@pytest.mark.parametrize("reconstruction", [True, False])
def test_only_the_reconstruction_loss_trains_the_answering_decoder(reconstruction):
    model = PlaneModel()
    model.loss(*torch.linspace(-3, 3, 3 * 8 * 40).sin().view(3, 8, 40), Losses(1.0, reconstruction)).backward()
    assert (model.answerer.decoder.layers[0].weight.grad is not None) == reconstruction
    assert model.answerer.encoder.layers[0].weight.grad.any()
    assert model.restorer.decoder.layers[0].weight.grad.any()


def test_the_model_learns_new_pairs():
    random = np.random.default_rng(0)
    model = train_plane(draw_moves(2000, random), 200, Losses(1.0), steps=150, seed=0)
    # Copying the input is 3 off.
    assert model.error(draw_moves(200, random)) < 0.4


def test_the_experiment_writes_its_figures_and_chooses_on_validation(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("amble.partner.plane.experiment.MOVES", 1000)
    monkeypatch.setattr("amble.partner.plane.experiment.PAPER_PAIRS", 400)
    status, out, _ = cli("partner", "experiment", "-o", tmp_path, "--epochs=1", "--pairs=20", "--steps=3", "--seeds=2")
    assert status == 0
    assert "without reconstruction" in out
    for name in ("figure-1", "ablation", "error-by-pairs"):
        assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    (row,) = json.loads((tmp_path / "results.json").read_text())["by_pairs"]
    best = min((one for one in row["tries"] if not one["association"]), key=lambda one: one["validation_error"])
    assert row["supervised"]["chosen"]["weight_decay"] == best["weight_decay"]
    assert len(set(row["association"]["errors"])) == 2


@pytest.mark.parametrize("option", ["--pairs=1", "--pairs=many", "--epochs=0"])
def test_a_senseless_experiment_is_refused(cli, tmp_path, option):
    assert cli("partner", "experiment", "-o", tmp_path, option)[0] == 2
