import numpy as np
import pytest

import amble
from amble.formats.loading import read_file
from tests.formats.gltf_files import chain


@pytest.fixture
def source(tmp_path, walk):
    amble.save(tmp_path / "walk.bvh", walk)
    return tmp_path / "walk.bvh"


def test_fps_resamples_and_keeps_the_speed(cli, source, walk, tmp_path):
    status, out, _ = cli("convert", source, tmp_path / "new" / "a.npz", "--fps", 60)
    assert (status, "59 frames at 60 Hz" in out) == (0, True)
    np.testing.assert_allclose(
        amble.load(tmp_path / "new" / "a.npz").world_positions[::2], walk.world_positions, atol=1e-5
    )


def test_source_fps_corrects_the_rate(cli, source, tmp_path):
    assert "30 frames at 15 Hz" in cli("convert", source, tmp_path / "a.bvh", "--source-fps", 15)[1]


def test_onto_puts_the_motion_on_the_characters_skeleton_and_mesh(cli, source, mannequin, tmp_path):
    assert cli("convert", source, tmp_path / "a.glb", "--onto", mannequin)[0] == 0
    file = read_file(tmp_path / "a.glb")
    assert (len(file.skeleton), b"Mannequin" in file.path.read_bytes()) == (53, True)
    hips = file.clips[0].world_positions[:, file.skeleton.index("DEF-hips")]
    assert np.linalg.norm(hips[-1] - hips[0]) > 0.8


def test_several_takes_go_into_a_glb_or_need_a_choice(cli, tmp_path):
    gltf = chain().animate("rise", [0, 2], (0, "translation", np.eye(2, 3), "LINEAR")).write(tmp_path / "a.gltf")
    assert cli("convert", gltf, tmp_path / "a.glb")[0] == 0
    assert [clip.name for clip in read_file(tmp_path / "a.glb").clips] == ["slide", "rise"]
    status, _, err = cli("convert", gltf, tmp_path / "a.bvh")
    assert (status, "--clip: slide, rise" in err) == (2, True)
    assert "61 frames" in cli("convert", gltf, tmp_path / "a.bvh", "--clip", "rise")[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["walk.bvh", "walk.bvh"], "also an input"),
        (["gone.bvh", "old.bvh"], "no such file"),
        (["walk.bvh", "a.mp4"], "does not write"),
        (["walk.c3d", "old.bvh"], "does not read"),
        (["walk.bvh", "old.bvh", "--fps", "0"], "positive"),
        (["walk.bvh", "old.bvh", "--fps", "1e12"], "the limit"),
        (["walk.bvh", "old.bvh", "--unit", "cubit"], 'no unit "cubit"'),
    ],
)
def test_bad_input_exits_2_and_changes_nothing(cli, source, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.bvh").write_text("old")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    status, _, err = cli("convert", *arguments)
    assert (status, message in err) == (2, True), err
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_take_is_found_without_its_armatures_name(tmp_path):
    file = chain().animate("Armature|Walk", [0, 2], (0, "translation", [[0, 0, 0], [0, 0, 1]], "LINEAR"))
    assert amble.load(file.write(tmp_path / "a.gltf"), clip="walk").duration == pytest.approx(2)


@pytest.mark.parametrize("name", ["a.fbx", "a.glb", "a.bvh"])
def test_a_file_that_git_lfs_has_not_fetched_says_so(tmp_path, name):
    (tmp_path / name).write_text("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n")
    with pytest.raises(amble.AmbleError, match="git lfs pull"):
        amble.load(tmp_path / name)
