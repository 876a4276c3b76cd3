import numpy as np
import pytest

import amble
from tests.gestures.mime import HIGH, LOW, act, authored, fires, gesture

SEATED = {"squat": 90}


def with_profile(gestures, tmp_path, table):
    gestures.save(file := tmp_path / "set.toml")
    file.write_text(f"{file.read_text()}\n[profiles.guest]\n{table}\n")
    return amble.Gestures.load(file)


def counts(gestures, recording):
    return [len(fires(gestures.play(recording, profile=profile))) for profile in (None, "guest")]


def test_a_seated_player_needs_no_legs(tmp_path):
    seated = act((0, LOW | SEATED), (1, LOW | SEATED), (1.6, HIGH | SEATED), (3, HIGH | SEATED))
    gestures = with_profile(authored(), tmp_path, 'ignore = ["legs"]')
    assert counts(gestures, seated)[1] == 1
    standing, sitting = (
        gestures.play(own, profile="guest") for own in (act((0, LOW), (1, LOW), (1.6, HIGH), (3, HIGH)), seated)
    )
    assert standing == sitting


@pytest.mark.parametrize("arm", ["left", "right"])
def test_a_one_armed_player_makes_a_two_armed_gesture(tmp_path, arm):
    gestures, other = amble.Gestures(), {"left": "right", "right": "left"}[arm]
    gestures.add("cheer", gesture({"left": 60, "right": 60}, {"left": 170, "right": 170}), start=2.5, end=3.1)
    gestures = with_profile(gestures, tmp_path, f'ignore = ["{other}_arm"]')
    assert counts(gestures, gesture({arm: 60}, {arm: 170})) == [0, 1]


def test_less_reach_is_enough(tmp_path):
    assert counts(with_profile(authored(), tmp_path, "reach = 0.3"), gesture(LOW, {"right": 92})) == [0, 1]


def test_a_profile_can_have_its_own_gesture_for_the_same_move():
    gestures, dip = authored(), gesture({}, {"squat": 60})
    gestures.add("lift", dip, start=2.5, end=3.1, profile="guest")
    assert (counts(gestures, dip), counts(gestures, gesture())) == ([0, 1], [1, 0])


def test_calibration_fits_a_few_tries():
    def tries(*ends):
        laps = ((0, LOW), (1, LOW), (1.7, None), (2, None))
        return act(*[(3 * lap + at, own or {"right": end}) for lap, end in enumerate(ends) for at, own in laps])

    gestures = authored()
    gestures.calibrate("lift", tries(90, 96, 88), profile="guest", tries=3)
    assert counts(gestures, tries(93, 89)) == [0, 2]
    assert counts(gestures, tries(63, 62)) == [0, 0]
    with pytest.raises(amble.AmbleError, match="at most 0 of 3 tries"):
        gestures.calibrate("lift", (np.arange(90) / 30, gesture()[1][[0] * 90]), profile="guest")


def test_an_unknown_profile_is_named():
    with pytest.raises(amble.AmbleError, match=r'profile "gest".*guest'):
        (gestures := authored()).configure("lift", profile="guest", p2=0.3) or gestures.recogniser(profile="gest")
