"""Reading speed against pybvh, and how closely amble's files and readings agree with other programs."""

import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pybvh

import amble
from amble.formats.folders import find_motion_files
from amble.formats.loading import read_file
from benchmarks.report import best_seconds, data_folder, print_table
from tests.oracles.acclaim import amc_positions
from tests.oracles.programs import blender, gltf_problems, largest_gap, make_mixamo_folder, played, posed, three

# three.js reads no FBX 6, and holds a pivot still while its node turns.
_BEYOND_THREE = ("blender_279_sausage_6100_ascii.fbx", "maya_anim_pivot_rotate_7700_ascii.fbx")


def speed_row(folder: Path) -> list[str]:
    files = sorted(folder.glob("*.bvh"))
    readers = (pybvh.read_bvh_file, partial(amble.load, unit="cm", up="y"), amble.load)
    # File by file, so that a busy moment of the machine slows every reader alike.
    seconds = [[best_seconds(partial(read, file)) for read in readers] for file in files]
    theirs, given, guessed = np.sum(seconds, axis=0)
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    ratios = (f"{theirs / ours:.2f}" for ours in (given, guessed))
    return [
        f"`{folder.parent.name}/{folder.name}`, {len(files)} files, {megabytes:.0f} MB",
        f"{theirs:.2f} s",
        *ratios,
        "1",
    ]


def text_gaps(data: Path) -> tuple[list[float], list[float]]:
    """Loads every motion file, and compares the BVH and AMC ones. pybvh takes positions on the root alone."""
    bvh, amc = [], []
    for found in find_motion_files(data):
        try:
            file = read_file(found.path, up="y")
        except amble.AmbleError as error:
            print(f"\nNot loaded: {str(error).removeprefix(f'{data}/')}")
            continue
        ours = file.clips[0].world_positions
        if found.path.suffix == ".amc":
            theirs = amc_positions(file.files[1], found.path)
            amc.append(np.abs(np.stack([theirs[name] for name in file.skeleton.names], 1) - ours).max())
        elif found.path.suffix == ".bvh" and not found.name.startswith("bandai"):
            bvh.append(np.abs(pybvh.read_bvh_file(found.path).joint_positions() * file.space.unit - ours).max())
    return bvh, amc


def gaps(program, job, cases) -> list[float]:
    """Even frames only: one FBX has cubic keys on those, and three.js draws straight lines between keys."""
    frames = [list(range(0, len(clip), 2))[:60] for _, clip in cases]
    readings = program(*(job(file, clip, chosen) for (file, clip), chosen in zip(cases, frames, strict=True)))
    return [
        largest_gap(reading, case[1], chosen) for reading, case, chosen in zip(readings, cases, frames, strict=True)
    ]


def agreement_rows(data: Path, scratch: Path) -> list[list[object]]:
    make_mixamo_folder(data, scratch, ["Walk_Loop", "Sprint_Loop"])
    paths = [
        *(data / "mannequin").glob("*.gltf"),
        *(data / "formats").glob("gltf/[cr]*"),
        *(data / "formats").glob("fbx/*"),
    ]
    files = [read_file(path) for path in (*paths, *scratch.glob("* Loop.fbx"))]
    known = [file for file in files if file.path.name not in _BEYOND_THREE]
    poses = [(file.path, file.clips[-1]) for file in known]
    poses.append((scratch / "Character.fbx", files[-1].clips[0]))

    written = []
    others = ("cmu/16/16_35.amc", "salsa/01_a.bvh", "bandai/styles/dataset-1_dash_active_001.bvh")
    for file in (*files, *(read_file(data / name) for name in others)):
        for suffix in (".glb", ".bvh"):
            written.append((scratch / f"{file.path.stem}{suffix}", file.clips[-1][:40]))
            amble.save(*written[-1], mesh=file.path)
    bvh, amc = text_gaps(data)
    measured = {
        "BVH files against pybvh": (bvh, 0.01),
        "AMC files against the format's definition": (amc, 0.01),
        "glTF and FBX takes against three.js": (
            gaps(three, played, [(f.path, c) for f in known for c in f.clips]),
            0.01,
        ),
        "poses set on the original glTF or FBX in three.js": (gaps(three, posed, poses), 0.1),
        "written GLB and BVH files in Blender": (gaps(blender, played, written), 0.01),
    }
    rows = [
        [what, len(found), f"{100 * max(found):.4f} cm", f"{limit} cm"] for what, (found, limit) in measured.items()
    ]
    glbs = sorted(scratch.glob("*.glb"))
    return [*rows, ["written GLB files: gltf-validator's errors and warnings", len(glbs), len(gltf_problems(*glbs)), 0]]


def main() -> None:
    warnings.simplefilter("ignore")
    data = data_folder()
    header = ["files", "pybvh", "speed of `load`, unit and up given", "both guessed", "target"]
    print_table(
        "Reading BVH, as a multiple of pybvh's speed",
        header,
        [speed_row(data / name) for name in ("lafan1/locomotion", "lafan1/takes")],
    )
    with tempfile.TemporaryDirectory() as scratch:
        print_table(
            "Agreement with other programs",
            ["what", "count", "largest gap", "target"],
            agreement_rows(data, Path(scratch)),
        )


if __name__ == "__main__":
    main()
