"""The structs and functions of `amble.h` that load, search and play a model."""

from ctypes import CFUNCTYPE, POINTER, c_char_p, c_double, c_float, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from amble.native.library import Handle, LoadOptions, SizedStruct, checked, function

CONVENTIONS = ("gltf", "unity", "unreal", "mujoco", "source")
SEARCH_METHODS = ("tree", "layered", "brute")
BLENDS = ("inertial", "cross_fade", "none")
PRESETS = ("default", "player")
NAME_LISTS = ("joints", "curves", "events", "clips", "actions", "tags", "channels")
START_STANDING, START_AT_POSE, START_AT_RANDOM = range(3)
HOLD_AS_BAKED, HOLD_NEVER, HOLD, HOLD_AT = range(4)
BODY, LAYER, UNNAMED_LAYER = 1, 2, 4
JUMPS = (None, "take_off", "fall", "land")
ERRANDS = (None, "walking", "acting", "blocked")
JOURNEYS = (None, "travelling", "arrived", "blocked")
DETAIL_ROOT = 4
Z_UP = ("unreal", "mujoco")
GAIT_ROWS = 17
"""Of 64 bits, for each group of tags."""

Heights = CFUNCTYPE(None, c_void_p, c_void_p, c_int32, c_void_p)


def _fields(*groups: tuple[Any, str]) -> list[tuple[str, Any]]:
    """A struct's size, and then each group's space-separated names with its type."""
    return [("size", c_uint32), *((name, kind) for kind, names in groups for name in names.split())]


class ModelInfo(SizedStruct):
    _fields_ = _fields(
        (c_int32, "joints legs curves events clips actions tags channels features trajectory_times poses vector_path"),
        (c_size_t, "memory"),
    )


class Search(SizedStruct):
    _fields_ = _fields(
        (c_int32, "method"), (c_char_p, "tags"), (c_int32, "count"), (c_void_p, "queries poses costs work")
    )


class Settings(SizedStruct):
    _fields_ = _fields(
        (c_int32, "convention selection_only blend foot_locking standing"),
        (c_float, "blend_time search_interval continuing_bias velocity_halflife facing_halflife"),
        (c_float, "heading_correction rate_limit stride_limit capsule_distance"),
        (c_int32, "avoidance"),
        (c_float, "radius variety"),
    )


class Goals(SizedStruct):
    _fields_ = _fields(
        (c_void_p, "velocity facing path speed trajectory_positions trajectory_facings capsule grounded"),
        (c_void_p, "platform_move platform_turn platform_pivot aim channels partner"),
        (c_void_p, "partner_positions partner_velocities partner_heading partner_watched"),
        (c_int32, "partner_joint_count"),
        (c_void_p, "look_at look_weight destination has_destination detail"),
    )


class GroundRequest(SizedStruct):
    _fields_ = _fields(
        (Heights, "heights"),
        (c_void_p, "user field"),
        (c_int32, "rows columns"),
        (c_double, "cell"),
        (c_double * 3, "centre"),
    )


class ObstaclesRequest(SizedStruct):
    _fields_ = _fields((c_int32, "circle_count wall_count"), (c_void_p, "circles walls"))


class Poses(SizedStruct):
    _fields_ = _fields(
        (c_void_p, "root_position root_rotation root_heading root_delta root_turn local_rotations local_translations"),
        (c_void_p, "world_rotations world_positions world_positions_f32 velocities curves events clip time mirrored"),
        (c_void_p, "angular_velocities"),
    )


class Start(SizedStruct):
    _fields_ = _fields(
        (c_int32, "start_from"),
        (c_uint64, "pose_or_seed"),
        (c_double * 3, "position"),
        (c_double, "heading"),
        (c_float, "scale search_phase"),
    )


class Action(SizedStruct):
    _fields_ = _fields(
        (c_int32, "mirrored"),
        (c_char_p, "name"),
        (c_float, "rate blend_time"),
        (c_int32, "hold"),
        (c_float, "hold_at"),
        (POINTER(c_float), "start end mask aim_axis"),
        (c_int32, "aim_joint any_height"),
        (POINTER(c_double), "at heading"),
        (c_float, "speed"),
        (c_char_p, "layer"),
        (POINTER(c_float), "weight"),
        (c_int32, "additive"),
    )


class Report(SizedStruct):
    _fields_ = _fields(
        (c_int32, "standing"),
        (c_void_p, "query features"),
        (c_int32, "pose action_clip layer_clip action_held layer_held"),
        (c_float, "action_time layer_time rate stride search_phase"),
        (c_uint32, "searches switches"),
        (c_int32, "winner continuing"),
        (c_float, "winner_cost continuing_cost"),
        (c_int32, "poses_allowed boxes_tested poses_tested"),
        (c_double * 3, "search_position"),
        (c_double, "search_heading"),
        (c_int32, "errand"),
        (c_float, "ground_correction"),
        (c_int32, "jump journey"),
    )


class LayerReport(SizedStruct):
    _fields_ = _fields((c_int32, "clip"), (c_char_p, "name"), (c_int32, "held additive"), (c_float, "time weight"))


class Calls:
    def __init__(self) -> None:
        handle, made, member = c_void_p, POINTER(c_void_p), (c_void_p, c_int32)
        self.model_load = checked("amble_model_load", c_char_p, c_size_t, POINTER(LoadOptions), made)
        self.model_destroy = function("amble_model_destroy", None, handle)
        self.model_describe = function("amble_model_describe", None, handle, POINTER(ModelInfo))
        self.model_name = function("amble_model_name", c_char_p, handle, c_int32, c_int32)
        self.model_skeleton = checked("amble_model_skeleton", handle, c_int32, c_void_p, c_void_p, c_void_p)
        self.model_mask = checked("amble_model_mask", handle, c_int32, c_float, c_void_p)
        self.prepare_search = checked("amble_model_prepare_search", handle, c_int32)
        self.search = checked("amble_model_search", handle, POINTER(Search))
        self.path_create = checked("amble_path_create", c_void_p, c_int32, c_int32, c_int32, c_void_p, made)
        self.path_destroy = function("amble_path_destroy", None, handle)
        self.apply_preset = checked("amble_apply_preset", POINTER(Settings), c_int32)
        self.default_settings = function("amble_default_settings", None, POINTER(Settings))
        self.crowd_create = checked("amble_crowd_create", handle, c_int32, c_int32, POINTER(Settings), c_void_p, made)
        self.crowd_destroy = function("amble_crowd_destroy", None, handle)
        self.set_settings = checked("amble_crowd_set_settings", handle, POINTER(Settings))
        self.set_model = checked("amble_crowd_set_model", handle, handle)
        self.set_ground = checked("amble_crowd_set_ground", handle, POINTER(GroundRequest))
        self.set_obstacles = checked("amble_crowd_set_obstacles", handle, POINTER(ObstaclesRequest))
        self.begin_step = checked("amble_crowd_begin_step", handle)
        self.set_tags = checked("amble_crowd_set_tags", *member, c_char_p)
        self.step = checked("amble_crowd_step", handle, *[c_int32] * 3, c_double, POINTER(Goals), POINTER(Poses))
        self.reset = checked("amble_crowd_reset", *member, POINTER(Start))
        self.teleport = checked("amble_crowd_teleport", *member, POINTER(c_double), POINTER(c_double))
        self.play = checked("amble_crowd_play", *member, POINTER(Action))
        self.release = checked("amble_crowd_release", *member, c_int32)
        self.stop = checked("amble_crowd_stop", *member, c_int32)
        self.set_rate = checked("amble_crowd_set_rate", *member, c_int32, c_float)
        self.set_weight = checked("amble_crowd_set_weight", *member, c_int32, c_float)
        self.find_layer = checked("amble_crowd_find_layer", *member, c_char_p, POINTER(c_int32))
        self.snapshot_size = function("amble_crowd_snapshot_size", c_size_t, handle)
        self.snapshot = checked("amble_crowd_snapshot", *member, c_void_p, c_size_t)
        self.restore = checked("amble_crowd_restore", *member, c_char_p, c_size_t)
        self.inspect = checked("amble_crowd_inspect", *member, POINTER(Report))
        self.inspect_layer = checked("amble_crowd_inspect_layer", *member, c_int32, POINTER(LayerReport))
        self.adopt_snapshot = function("amble_private_adopt_snapshot", None, handle, c_void_p)


calls = cache(Calls)


def gait_bits(model: Handle) -> NDArray[np.uint8]:
    """The directions and speeds at which the runtime found that a model's clips travel, as "tags.gaits" stores them."""
    copy = function("amble_private_model_gaits", c_size_t, c_void_p, c_void_p)
    bits = np.zeros(copy(model, None), np.uint8)
    copy(model, bits.ctypes.data)
    return bits


def frame_gaits(model: Handle, frames: int) -> NDArray[np.int16]:
    """(frames, 4) the gait that the runtime found at each, as the last columns of "codebook.runs"."""
    gaits = np.zeros((frames, 4), np.int16)
    function("amble_private_model_frame_gaits", None, c_void_p, c_void_p)(model, gaits.ctypes.data)
    return gaits


def match_costs(model: Handle, queries: NDArray[Any], allowed: NDArray[Any]) -> NDArray[np.float32]:
    """What the best pose costs for each normalised query, in a database or a codebook. `allowed` is by tag set."""
    rows, groups = np.ascontiguousarray(queries, np.float32), np.ascontiguousarray(allowed, np.uint8)
    costs = np.empty(len(rows), np.float32)
    match = function("amble_private_model_match", None, c_void_p, c_void_p, c_size_t, c_void_p, c_void_p)
    match(model, rows.ctypes.data, len(rows), groups.ctypes.data, costs.ctypes.data)
    return costs


def travelling_groups(model: Handle) -> NDArray[np.bool_]:
    """Which groups of tags have any gait. The model's tag sets are the first groups."""
    return np.asarray(gait_bits(model).reshape(-1, 8 * GAIT_ROWS).any(axis=1))
