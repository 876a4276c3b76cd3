"""The ctypes binding says again what amble.h says. A C compiler and the header's own text check it."""

import ctypes
import re
import shutil
import subprocess
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

import amble
from amble.gestures import body, recogniser
from amble.learned.packing import networks_in
from amble.model.model import database_of, loaded_model
from amble.native import gestures, library, partners, playing, posing, puppet
from amble.playing.goals import GoalArrays
from amble.playing.pose import Layout
from amble.training.inference import RuntimeNetwork
from tests.compatibility.surface import HEADER

STORED = Path(__file__).parent / "stored" / "0.1"
STRUCTS = {
    "amble_error": library._Error,
    "amble_load_options": library.LoadOptions,
    "amble_model_info": playing.ModelInfo,
    "amble_search": playing.Search,
    "amble_settings": playing.Settings,
    "amble_ground": playing.GroundRequest,
    "amble_goals": playing.Goals,
    "amble_obstacles": playing.ObstaclesRequest,
    "amble_poses": playing.Poses,
    "amble_start": playing.Start,
    "amble_action": playing.Action,
    "amble_report": playing.Report,
    "amble_layer_report": playing.LayerReport,
    "amble_solved_pose": posing._SolvedPose,
    "amble_recogniser_options": gestures._Options,
    "amble_gesture_event": gestures.RawEvent,
    "amble_recogniser_report": gestures.Report,
    "amble_prediction": partners.PredictionArrays,
}
SCALARS = {
    "void": None,
    "char": ctypes.c_char,
    "uint8_t": ctypes.c_uint8,
    "int32_t": ctypes.c_int32,
    "amble_status": ctypes.c_int32,
    "uint32_t": ctypes.c_uint32,
    "uint64_t": ctypes.c_uint64,
    "size_t": ctypes.c_size_t,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
}


def code_of(*files):
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    return " ".join(re.sub(r"/\*.*?\*/|//.*?$|^#.*?$", " ", text, flags=re.S | re.M).replace("const", " ").split())


CODE = code_of(HEADER)


def declared(text):
    """Of "float* name[3]": its name, its type and its length or None."""
    kind, name, length = re.fullmatch(r"(.*?[ *])(\w+)(?:\[(\d+)\])?", text.strip()).groups()
    return name, kind.replace(" ", ""), length and int(length)


def parameter_types(text):
    return [kind + "*" * bool(length) for _, kind, length in map(declared, text.split(","))] if text != "void" else []


def fields_of(struct):
    """Each name, type and length. A callback's type is a list: its result's, and then its parameters'."""
    for line in re.search(rf"struct {struct} \{{(.*?); \}}", CODE)[1].split(";"):
        if callback := re.fullmatch(r" *(\S+) \(\*(\w+)\)\((.*)\)", line):
            yield callback[2], [callback[1], *parameter_types(callback[3])], None
        else:
            first, *others = line.split(",")
            yield from (declared(first), *(declared(f"{declared(first)[1]} {other}") for other in others))


def fits(ours, theirs, length=None):
    """Whether a ctypes type passes as a C one."""
    if isinstance(theirs, list):
        own = [ours._restype_, *ours._argtypes_]
        return len(own) == len(theirs) and all(map(fits, own, theirs))
    if length:
        return ours._length_ == length and fits(ours._type_, theirs)
    if not theirs.endswith("*"):
        return ours is (SCALARS | STRUCTS)[theirs]
    if ours is ctypes.c_char_p:
        return theirs in ("char*", "void*")
    return ours is ctypes.c_void_p or (issubclass(ours, ctypes._Pointer) and fits(ours._type_, theirs[:-1]))


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    """Each struct's size, and each field's offset and size, by the compiler."""
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler")
    lines = []
    for struct in (*STRUCTS, "amble_target"):
        lines.append(f'printf("{struct} 0 %zu\\n", sizeof({struct}));')
        for name, _, _ in fields_of(struct):
            place = f"offsetof({struct}, {name}), sizeof((({struct}*)0)->{name})"
            lines.append(f'printf("{struct}.{name} %zu %zu\\n", {place});')
    program = tmp_path_factory.mktemp("binding") / "layout"
    source = f'#include <stdio.h>\n#include "amble.h"\nint main(void) {{ {" ".join(lines)} }}'
    subprocess.run(["cc", "-x", "c", "-", "-I", HEADER.parent, "-o", program], input=source, text=True, check=True)
    rows = subprocess.run([program], capture_output=True, text=True, check=True).stdout.splitlines()
    return {name: (int(offset), int(size)) for name, offset, size in map(str.split, rows)}


def test_every_struct_of_the_binding_is_checked():
    assert set(library.SizedStruct.__subclasses__()) == set(STRUCTS.values())


@pytest.mark.parametrize("struct", STRUCTS)
def test_a_struct_has_the_headers_fields(compiled, struct):
    ours = STRUCTS[struct]
    assert (0, ctypes.sizeof(ours)) == compiled[struct]
    for (name, kind), (theirs, *c_type) in zip(ours._fields_, fields_of(struct), strict=True):
        assert name == {"from": "start_from"}.get(theirs, theirs)
        assert fits(kind, *c_type), name
        assert (getattr(ours, name).offset, getattr(ours, name).size) == compiled[f"{struct}.{theirs}"], name


def test_the_table_of_targets_has_the_headers_fields(compiled):
    assert (0, posing._TARGET.itemsize) == compiled["amble_target"]
    for (name, (dtype, offset)), field in zip(posing._TARGET.fields.items(), fields_of("amble_target"), strict=True):
        assert (name, dtype.base) == (field[0], np.dtype(SCALARS[field[1]]))
        assert (offset, dtype.itemsize) == compiled[f"amble_target.{name}"]


def test_goals_and_results_hold_the_numbers_that_the_header_points_at():
    model = amble.Model.load(STORED / "exact.amble")
    layout = Layout(model, (), convention="gltf", selection_only=False)
    goals = {name: array.dtype for name, array in GoalArrays(model, 1, "gltf")._arrays.items()}
    goals["trajectory_positions"] = goals.pop("trajectory")
    for struct, dtypes in {"amble_goals": goals, "amble_poses": {k: v[1] for k, v in layout.fields.items()}}.items():
        theirs = {name: kind for name, kind, _ in fields_of(struct)}
        for name, dtype in dtypes.items():
            assert np.dtype(SCALARS[theirs[name][:-1]]) == (np.uint8 if dtype == np.bool_ else dtype), name


def test_every_call_has_the_headers_signature():
    bound, prototype = {}, ctypes.CFUNCTYPE

    def noting(result, *arguments):
        def bind(where):
            bound[where[0]] = prototype(result, *arguments)
            return bound[where[0]](where)

        return bind

    with patch("ctypes.CFUNCTYPE", noting):
        playing.Calls()
        partners.PartnerCalls()
        gestures._calls.__wrapped__()
        puppet._calls.__wrapped__()
        posing.NativePoser((STORED / "poser.amble").read_bytes())
        library.vector_paths()
        exact = amble.Model.load(STORED / "exact.amble")
        playing.gait_bits(loaded_model(exact).handle)
        playing.frame_gaits(loaded_model(exact).handle, len(database_of(exact)))
        playing.match_costs(loaded_model(exact).handle, exact.features[:0], [])
        RuntimeNetwork(networks_in(database_of(amble.Model.load(STORED / "learned.amble")))["stepper"])

    sources = "".join(file.read_text(encoding="utf-8") for file in Path(amble.__file__).parent.rglob("*.py"))
    assert set(re.findall(r'(?:checked|function)\(\s*"(amble_\w+)"', sources)) <= set(bound)
    code = code_of(HEADER, *HEADER.parents[1].glob("src/**/for_python.cpp"))
    for name, ours in bound.items():
        result, parameters = re.search(rf"AMBLE_API ([\w*]+) {name}\((.*?)\)", code).groups()
        assert fits(ours, [result, *parameter_types(parameters)]), name


def numbered(prefix, names):
    return {f"{prefix}{name}".upper(): number for number, name in enumerate(names)}


def named(module, names, prefix=""):
    return {prefix + name: getattr(module, name) for name in names.split()}


@pytest.mark.parametrize(
    "ours",
    [
        numbered("VECTOR_", library._VECTOR_PATHS),
        numbered("", playing.CONVENTIONS),
        numbered("", playing.NAME_LISTS),
        numbered("", playing.SEARCH_METHODS),
        numbered("BLEND_", playing.BLENDS),
        numbered("ERRAND_", playing.ERRANDS),
        numbered("PLAYER_", [*body.JOINTS, "joints"]),
        numbered("GESTURE_", recogniser._KINDS),
        numbered("MOVE_", recogniser._PHASES),
        named(playing, "START_STANDING START_AT_POSE START_AT_RANDOM"),
        named(playing, "HOLD_AS_BAKED HOLD_NEVER HOLD HOLD_AT"),
        named(playing, "BODY LAYER UNNAMED_LAYER"),
        named(posing, "POSITION ROTATION LOCKED LEADING", "TARGET_"),
    ],
    ids=lambda ours: next(iter(ours)),
)
def test_a_copied_enum_is_the_whole_of_one_in_the_header(ours):
    enums = [re.findall(r"AMBLE_(\w+) = (\d+)", values) for values in re.findall(r"enum \{(.*?)\}", CODE)]
    assert ours in [{name: int(value) for name, value in enum} for enum in enums]


def test_single_constants_are_the_headers():
    text = HEADER.read_text(encoding="utf-8")
    ours = {"ABI_VERSION": library.ABI_VERSION, "OUT_OF_MEMORY": library._OUT_OF_MEMORY, "GLTF": posing._GLTF}
    assert ours == {name: int(re.search(rf"AMBLE_{name} (?:= )?(\d+)", text)[1]) for name in ours}
    assert set(playing.Z_UP) == {name.lower() for name in re.findall(r"AMBLE_(\w+) = .*Z up", text)}
