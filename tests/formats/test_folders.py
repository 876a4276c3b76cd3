import numpy as np
import pytest

from amble.errors import AmbleWarning, FileError
from amble.formats.folders import clip_name, find_motion_files


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def names(*paths):
    return [found.name for found in find_motion_files(paths)]


def test_clips_are_named_by_relative_path_in_one_order(tmp_path):
    make(tmp_path, "b.BVH", "C.fbx", "a/run.v2.glb", "a/e\u0301.amc", "a/e.asf", "notes.txt")
    assert names(tmp_path) == ["a/run.v2", "a/é", "b", "C"]


def test_hidden_files_and_other_programs_archives_are_skipped(tmp_path):
    make(tmp_path, "a.bvh", "._a.bvh", ".git/b.bvh", "__MACOSX/a.bvh")
    np.savez(tmp_path / "statistics.npz", mean=1)
    assert names(tmp_path) == ["a"]


def test_equal_names_are_told_apart(tmp_path):
    make(tmp_path, "ann/walk.bvh", "bob/walk.bvh", "bob/run.bvh", "bob/run.fbx", "bob/hop.bvh")
    assert names(tmp_path / "ann", tmp_path / "bob") == ["ann/walk", "hop", "run.bvh", "run.fbx", "bob/walk"]


def test_a_file_counts_once_however_it_is_reached(tmp_path):
    make(tmp_path, "a/walk.bvh")
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    assert names(tmp_path, tmp_path / "a" / "walk.bvh") == ["a/walk"]


def test_a_take_is_added_only_where_a_file_has_several(tmp_path):
    make(tmp_path, "hero.glb")
    (found,) = find_motion_files(str(tmp_path))
    assert (clip_name(found, "mixamo.com", 1), clip_name(found, "Run", 2)) == ("hero", "hero/Run")


def test_an_empty_folder_and_a_missing_path_are_explained(tmp_path):
    with pytest.raises(FileError, match=r"no motion files.*\.bvh"):
        names(tmp_path)
    with pytest.raises(FileError, match="no such file or folder"):
        names(tmp_path / "gone")


def test_files_of_other_formats_are_named_unless_they_have_been_exported(tmp_path):
    make(tmp_path, "walk.bvh", "walk.dae", "run.dae", "hero.vrm")
    with pytest.warns(AmbleWarning, match=r"does not read run\.dae\. Export"):
        assert names(tmp_path) == ["hero", "walk"]
