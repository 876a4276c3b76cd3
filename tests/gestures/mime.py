"""A stick figure whose every angle is known, and the packets that a tracker would send for it."""

import numpy as np
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import OscMessageBuilder
from scipy.spatial.transform import Rotation

import amble

EASE = {"left": 0, "right": 0, "left_out": 0, "right_out": 0, "squat": 0}
"""Degrees that each arm is raised forwards and outwards, and that the thighs are."""
LOW, HIGH = {"right": 60}, {"right": 170}
MARKERS = (0.1, 0.6, 1.4)


def body(**angles):
    """(16, 3), facing +Z."""
    a = {name: np.radians(value) for name, value in (EASE | angles).items()}
    thigh = 0.42 * np.array([0, -np.cos(a["squat"]), np.sin(a["squat"])])
    hips = np.array([0, 0.5 - thigh[1], 0.0])
    joints = [hips + np.array([0, height, 0]) for height in (0, 0.25, 0.5, 0.7)]
    for side, sign in (("left", 1), ("right", -1)):
        forward, out = a[side], a[f"{side}_out"]
        arm = np.array([sign * np.sin(out), -np.cos(out) * np.cos(forward), np.cos(out) * np.sin(forward)])
        joints += [joints[2] + [sign * 0.18, 0, 0] + arm * length for length in (0, 0.28, 0.54)]
    for sign in (1, -1):
        hip = hips + np.array([sign * 0.09, 0, 0])
        joints += [hip, hip + thigh, hip + thigh - [0, 0.42, 0]]
    return np.array(joints)


def act(*keys, fps=30):
    """Times and bodies through keys of (seconds, angles), evenly between them."""
    times = np.arange(round(keys[-1][0] * fps) + 1) / fps
    angles = {name: np.interp(times, [t for t, _ in keys], [own.get(name, 0) for _, own in keys]) for name in EASE}
    return times, np.array([body(**{name: values[at] for name, values in angles.items()}) for at in range(len(times))])


def gesture(start=LOW, end=HIGH, *, hold=1.0, fps=30):
    """At ease until 1 s, at `start` from 1.5 s for `hold`, and at `end` from 0.6 s later."""
    leaves = 1.5 + hold
    return act((0, {}), (1, {}), (1.5, start), (leaves, start), (leaves + 0.6, end), (leaves + 2.5, end), fps=fps)


def authored(method="paths", **options):
    """A set whose one gesture, "lift", raises the right arm from low to high and makes the actor punch."""
    gestures = amble.Gestures(method)
    gestures.add("lift", gesture(), start=2.5, end=3.1, **({"move": "punch", "markers": MARKERS} | options))
    if method == "paper":
        gestures.configure("lift", p1=0.99, p2=0.99)
    return gestures


def kinds(events):
    return [event.event for event in events]


def fires(events):
    return [(event.gesture, event.t) for event in events if event.event == "fire"]


def osc(address, *values):
    message = OscMessageBuilder(address)
    for value in values:
        message.add_arg(value)
    return message.build()


# Each Unity bone, its parent, and the joint that it sits at.
_BONES = [("Hips", "root", 0), ("Spine", "Hips", 1), ("Neck", "Spine", 2), ("Head", "Neck", 3)]
for _side, _arm, _leg in (("Left", 4, 10), ("Right", 7, 13)):
    for _first, _names in ((_arm, ("UpperArm", "LowerArm", "Hand")), (_leg, ("UpperLeg", "LowerLeg", "Foot"))):
        _chain = ["Spine" if _first == _arm else "Hips", *(_side + name for name in _names)]
        _BONES += [(_chain[link + 1], _chain[link], _first + link) for link in range(3)]
_TURNS = dict(zip(["root", *(bone for bone, _, _ in _BONES)], Rotation.random(17, random_state=1), strict=True))
_LOCAL_TURNS = {bone: (_TURNS[parent].inv() * _TURNS[bone]).as_quat().tolist() for bone, parent, _ in _BONES}
_MATRICES = {bone: turn.as_matrix() for bone, turn in _TURNS.items()}


def vmc_messages(joints, time=None):
    """A body in Unity's left-handed axes. Every bone is turned at random, so only whole transforms give it back."""
    places = {"root": np.array([0.5, 0, -1])} | {bone: joints[joint] * [-1, 1, 1] for bone, _, joint in _BONES}
    root = osc("/VMC/Ext/Root/Pos", "root", *places["root"].tolist(), *_TURNS["root"].as_quat().tolist())
    messages = [osc("/VMC/Ext/OK", 1), root]
    for bone, parent, _ in _BONES:
        offset = (places[bone] - places[parent]) @ _MATRICES[parent]
        messages.append(osc("/VMC/Ext/Bone/Pos", bone, *offset.tolist(), *_LOCAL_TURNS[bone]))
    return messages if time is None else [*messages, osc("/VMC/Ext/T", float(time))]


def vmc_packet(joints, time=None):
    bundle = OscBundleBuilder(IMMEDIATELY)
    for message in vmc_messages(joints, time):
        bundle.add_content(message)
    return bundle.build().dgram
