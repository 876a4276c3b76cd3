"""The structs and functions of `amble.h` that load and play a partner."""

from ctypes import POINTER, c_char_p, c_double, c_float, c_int32, c_size_t, c_uint32, c_void_p
from functools import cache

from amble.native.library import LoadOptions, SizedStruct, checked, function
from amble.native.playing import Poses


class PredictionArrays(SizedStruct):
    _fields_ = (
        ("size", c_uint32),
        *((name, c_void_p) for name in ("capsule", "trajectory_positions", "trajectory_facings", "points")),
    )


class PartnerCalls:
    def __init__(self) -> None:
        handle, array, made = c_void_p, c_void_p, POINTER(c_void_p)
        self.model_load = checked("amble_partner_model_load", c_char_p, c_size_t, POINTER(LoadOptions), made)
        self.model_destroy = function("amble_partner_model_destroy", None, handle)
        self.create = checked("amble_partner_create", handle, c_int32, c_void_p, made)
        self.destroy = function("amble_partner_destroy", None, handle)
        self.reset = function("amble_partner_reset", None, handle)
        self.step = checked("amble_partner_step", handle, c_double, array, POINTER(Poses))
        self.prediction = checked("amble_partner_prediction", handle, POINTER(PredictionArrays))
        self.senses = checked(
            "amble_private_partner_senses", c_char_p, c_size_t, array, c_size_t, c_float, array, array
        )


partner_calls = cache(PartnerCalls)
