import numpy as np
import pytest

from amble.generated.couple import APART, couple_takes
from amble.generated.props import HIPS_ABOVE_SEAT, SEAT_HEIGHT, prop_actions, prop_take
from amble.generated.terrain import GROUNDS, terrain_take
from tests.generated.test_generated_motion import pair


def every_take():
    return [*map(terrain_take, GROUNDS), prop_take("sit"), prop_take("reach"), *couple_takes(0, 12)]


def test_planted_toes_are_still_and_nothing_jerks():
    for take in every_take():
        held = take.contacts[1:] & take.contacts[:-1]
        assert np.abs(np.diff(pair(take, "ToeBase"), axis=0))[held].max() < 1e-9, take.clip.name
        assert np.linalg.norm(np.diff(take.clip.world_positions, 2, axis=0), axis=-1).max() * 3600 < 100, take.clip.name


@pytest.mark.parametrize("name", GROUNDS)
def test_planted_toes_stand_on_the_stated_ground(name):
    take = terrain_take(name)
    toes = pair(take, "ToeBase")[take.contacts]
    assert toes[:, 1] - GROUNDS[name][0](toes[:, 2]) == pytest.approx(0.02)
    assert toes[:, 1].max() > 0.45


def test_the_hips_rest_on_the_seat_from_the_contact_through_the_hold():
    sit = prop_actions()[0]
    hips = prop_take("sit").clip.world_positions[round(60 * sit["contact"]) : round(60 * sit["hold"][1]), 0]
    assert hips[:, 1] == pytest.approx(SEAT_HEIGHT + HIPS_ABOVE_SEAT)
    assert np.ptp(hips, axis=0).max() < 1e-3


def test_a_couple_keeps_its_distance():
    leader, partner = couple_takes(3)
    assert np.linalg.norm(leader.root_positions - partner.root_positions, axis=-1) == pytest.approx(APART, abs=0.002)
    assert np.ptp(leader.root_positions, axis=0).max() > 1
