import numpy as np
import pytest

import amble
from amble.errors import AmbleWarning, FileError
from amble.formats.loading import read_file
from tests.oracles.acclaim import amc_positions

ASF = """:units
  length 0.0254
  angle deg
:root
  order TX TY TZ RX RY RZ
  axis XYZ
  position 0 0 0
  orientation 0 0 0
:bonedata
  begin
    name arm
    direction 1 0 0
    length 2
    axis 0 90 0 XYZ
    dof rx ry
    limits (-10 10)
           (-10 10)
  end
  begin
    name hand
    direction 0 1 0
    length 1
    axis 0 0 0 XYZ
  end
:hierarchy
  begin
    root arm
    arm hand
  end
"""
AMC = ":FULLY-SPECIFIED\n:DEGREES\n1\nroot 0 5 0 0 0 0\narm 0 0\n2\nroot 1 5 0 0 0 0\narm 90 0\n"
# The arm's own x axis is the world's -z, so a quarter turn about it takes +x to -y.
HAND = [[2, 5, 0], [1, 3, 0]]


def pair(folder, asf=ASF, amc=AMC):
    (folder / "07.asf").write_text(asf)
    (folder / "07_01.amc").write_text(amc)
    return folder / "07_01.amc"


def test_real_motion_agrees_with_the_definition(data):
    file = data / "cmu" / "16" / "16_35.amc"
    clip, expected = amble.load(file), amc_positions(data / "cmu" / "16" / "16.asf", file)
    assert clip.fps == 120
    np.testing.assert_allclose(clip.world_positions, np.stack([expected[n] for n in clip.skeleton.names], 1), atol=1e-9)


@pytest.mark.parametrize(
    "amc", [AMC, AMC.replace("DEGREES", "RADIANS").replace("90", "1,5707963268"), AMC.replace("\n", "\r\n\r\n").strip()]
)
def test_a_bone_turns_about_its_own_axes(tmp_path, amc):
    clip = amble.load(pair(tmp_path, amc=amc), up="y")
    np.testing.assert_allclose(clip.world_positions[:, 2], HAND, atol=1e-9)
    np.testing.assert_allclose(clip.skeleton.tips[2], [0, 1, 0])


def test_a_stated_rate_is_used_and_a_bone_left_out_holds_still(tmp_path):
    clip = amble.load(
        pair(tmp_path, amc=f":SAMPLES-PER-SECOND 60\n{AMC}3\nroot 1 5 0 0 0 0\n4\nroot 1 5 0 0 0 0\narm 0 0\n")
    )
    assert clip.fps == 60
    np.testing.assert_array_equal(clip.rotations[2], clip.rotations[1])


def test_the_skeleton_is_found_by_name_and_listed_among_the_files(tmp_path):
    for other in ("0.asf", "08.asf"):
        (tmp_path / other).write_text("not this one")
    assert read_file(pair(tmp_path)).files == (tmp_path / "07_01.amc", tmp_path / "07.asf")
    (tmp_path / "07.asf").unlink()
    with pytest.raises(FileError, match=r"skeleton was not found.*07\.asf"):
        amble.load(tmp_path / "07_01.amc")


def test_a_cut_off_frame_is_refused_or_dropped(tmp_path):
    file = pair(tmp_path, amc=AMC.removesuffix("arm 90 0\n"))
    with pytest.raises(FileError, match=r"(?s)cut off.*--keep-partial"):
        amble.load(file)
    with pytest.warns(AmbleWarning, match="cut off"):
        assert len(amble.load(file, keep_partial=True)) == 1


@pytest.mark.parametrize(
    ("asf", "amc", "message"),
    [
        (ASF.replace("root arm", "hand arm"), AMC, "has a cycle"),
        (ASF.replace("arm hand", "arm hand\nhand arm"), AMC, '"arm" has two parents'),
        (ASF, AMC.replace("arm 0 0", "leg 0 0"), 'line 5: "leg" is not a bone of 07.asf'),
        (ASF, AMC.replace("arm 0 0", "arm 0 0 0"), 'line 5: "arm" has 3 numbers'),
        (ASF, AMC.replace("arm 0 0", "arm 0 x"), 'line 5: "x" is not a usable number'),
    ],
    ids=range(5),
)
def test_a_bad_pair_gets_its_cause(tmp_path, asf, amc, message):
    with pytest.raises(FileError, match=message):
        amble.load(pair(tmp_path, asf, amc))
