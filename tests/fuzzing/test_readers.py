"""What fuzzing the Python readers found. `attempt` raises anything but an `AmbleError`."""

import io
import zipfile
import zlib
from dataclasses import replace

import numpy as np
import pytest

from amble.formats.container import container_kind, read_container
from tests.fuzzing.readers import READERS, STORED, attempt, npy_bytes, seeds_of

ENDLESS = "9" * 5000
GONE = object()


@pytest.mark.parametrize("name", READERS)
def test_the_fuzzer_starts_from_files_that_are_read(tmp_path, name):
    seeds = seeds_of(name, tmp_path)
    assert seeds
    assert all(attempt(name, seed, tmp_path) for seed in seeds)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("recipe.toml", f"version = {ENDLESS}".encode()),
        ("gestures.toml", f"version = {ENDLESS}".encode()),
        ("recipe.toml", f"version = 0x{ENDLESS}".encode()),
        ("recipe.toml", f"unit = 0x{ENDLESS}".encode()),
        ("gestures.toml", f"version = 0x{ENDLESS}".encode()),
        ("keys.json", f"[{ENDLESS}]".encode()),
        ("player.npy", npy_bytes(np.ones((3, 33, 3))).replace(b"3)", b"3 ")),
        ("player.npy", npy_bytes(np.ones((3, 33, 3))).replace(b"3), }" + b" " * 30, b"9" * 31 + b"), }")),
        ("player.npy", npy_bytes(np.ones((3, 33, 3), complex))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_gets_a_message(tmp_path, name, content):
    assert not attempt(name, content, tmp_path)


@pytest.mark.parametrize("length", [2**63, 10**30, -1])
def test_an_empty_array_of_an_archive_may_claim_any_other_length(tmp_path, length):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive, archive.open("curves.npy", "w") as member:
        np.lib.format.write_array_header_1_0(member, {"descr": "<f8", "fortran_order": False, "shape": (length, 0)})
    assert not attempt("motion.npz", stream.getvalue(), tmp_path)


@pytest.mark.parametrize(
    "odd",
    [
        {"offsets": np.full((3, 3), 1j)},
        {"amble_version": np.array(complex("nan"))},
        {"joint_names": np.uint32([2**31, 98, 99]).view("U1")},
    ],
)
def test_an_archive_may_hold_complex_numbers_or_text_beyond_unicode(tmp_path, odd):
    arrays, stream = dict(np.load(io.BytesIO(seeds_of("motion.npz", tmp_path)[0]))), io.BytesIO()
    np.savez(stream, **arrays | odd)
    assert not attempt("motion.npz", stream.getvalue(), tmp_path)


def test_a_tiny_picture_may_claim_millions_of_rows(tmp_path):
    picture = bytearray(seeds_of("terrain.png", tmp_path)[0])
    picture[20:24] = (30_000_000).to_bytes(4)
    picture[29:33] = zlib.crc32(picture[12:29]).to_bytes(4)
    assert not attempt("terrain.png", bytes(picture), tmp_path)


def with_value(holder, keys, value):
    first, *rest = keys
    changed = {**holder, first: with_value(holder[first], rest, value) if rest else value}
    return {key: item for key, item in changed.items() if item is not GONE}


@pytest.mark.parametrize(
    ("stored", "place", "value"),
    [
        ("exact", "metadata rig", GONE),
        ("exact", "metadata rig roles", {"hips": 500}),
        ("exact", "metadata sources", ["x"]),
        ("exact", "metadata recipe", "x"),
        ("exact", "metadata decisions", "x"),
        ("exact", "tensors skeleton.tips", GONE),
        ("poser", "metadata training", GONE),
        ("poser", "metadata training poses", {}),
        ("poser", "tensors points.main", np.int32([500])),
        ("partner", "metadata watched", GONE),
        # The runtime would read and write past the ends of arrays of these lengths.
        ("partner", "metadata watched joints", ["Hips"]),
        ("partner", "metadata predicted joints", ["Hips"]),
        ("partner", "metadata leader_joints", []),
    ],
)
def test_damage_under_a_right_checksum_gets_a_message(tmp_path, stored, place, value):
    data = (STORED / f"{stored}.amble").read_bytes()
    file = read_container(data, stored, kind=container_kind(data, stored), version=1, supports=None)
    damaged = replace(file, **with_value(vars(file), place.split(), value))
    assert not attempt(f"{file.kind}.amble", damaged.to_bytes(), tmp_path)
