"""However a file is damaged, reading it gives a message or true frames, and nothing else."""

import copy
import json
import os

import numpy as np
import pytest

import amble
from amble.errors import FileError
from amble.formats.acclaim.amc import read_amc
from amble.formats.bvh.reader import read_bvh
from amble.formats.gltf.reader import read_gltf
from amble.formats.gltf.writer import glb_bytes
from amble.formats.npz import npz_bytes, read_npz
from tests.formats.bvh_text import SMALL
from tests.formats.gltf_files import chain
from tests.formats.test_acclaim import AMC, ASF

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::amble.AmbleWarning")
READERS = {"a.bvh": read_bvh, "a.amc": read_amc, "a.asf": lambda path: read_amc(path.with_suffix(".amc"))}
READERS |= {"a.gltf": read_gltf, "a.glb": read_gltf, "a.npz": read_npz}


@pytest.fixture
def folder(tmp_path):
    for name, text in {"a.bvh": SMALL, "a.amc": AMC, "a.asf": ASF}.items():
        (tmp_path / name).write_text(text)
    clip = amble.load(chain().write(tmp_path / "a.gltf"))[:2]
    (tmp_path / "a.npz").write_bytes(npz_bytes(clip))
    (tmp_path / "a.glb").write_bytes(glb_bytes([clip]))
    return tmp_path


def clips_or_refusal(path, content=None):
    if content is not None:
        # Writing in place is many times as fast as writing a new file.
        with path.open("r+b") as stream:
            stream.write(content)
            stream.truncate()
    try:
        return READERS[path.name](path).clips
    except FileError:
        return []


@pytest.mark.parametrize("name", READERS)
def test_a_file_cut_at_any_byte_is_never_padded(folder, name):
    (whole,) = clips_or_refusal(folder / name)
    for length in reversed(range((folder / name).stat().st_size)):
        os.truncate(folder / name, length)
        for clip in clips_or_refusal(folder / name):
            np.testing.assert_array_equal(clip.rotations, whole.rotations[: len(clip)], f"cut at {length}")
            np.testing.assert_array_equal(clip.translations, whole.translations[: len(clip)], f"cut at {length}")


@pytest.mark.parametrize("name", READERS)
def test_a_changed_byte_gives_a_message_or_finite_motion(folder, name):
    content, random = (folder / name).read_bytes(), np.random.default_rng(0)
    for place in random.integers(len(content), size=200):
        changed = bytearray(content)
        changed[place] = random.choice([*b"09-.e {}\n\0", random.integers(256)])
        assert all(np.isfinite(clip.world_positions).all() for clip in clips_or_refusal(folder / name, changed))


def places(value):
    """The path of keys to everything inside a JSON value."""
    inside = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, inner in inside:
        yield from ((key, *rest) for rest in [(), *places(inner)])


def test_any_value_of_a_gltf_may_be_of_the_wrong_kind(folder):
    document = json.loads((folder / "a.gltf").read_text())
    for *way, last in places(document):
        for wrong in (None, -1, 1e300, 10**30, "x", [], {}, [[]]):
            holder = spoiled = copy.deepcopy(document)
            for key in way:
                holder = holder[key]
            holder[last] = wrong
            clips = clips_or_refusal(folder / "a.gltf", json.dumps(spoiled).encode())
            assert all(np.isfinite(clip.world_positions).all() for clip in clips)


@pytest.mark.parametrize("name", ["huge.bvh", "huge.glb", "huge.fbx", "huge.npz", "huge.amc"])
def test_a_file_past_the_size_limit_is_refused_unread(tmp_path, name):
    with (tmp_path / name).open("wb") as stream:
        stream.truncate(2_000_000_001)
    with pytest.raises(FileError, match="the limit is 2,000 MB"):
        amble.load(tmp_path / name)
