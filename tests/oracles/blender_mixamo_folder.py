"""Run by Blender: turns a glTF character into a folder of FBX files, shaped like downloads from Mixamo.

That is one skinned file and an animation-only file for each action, with every take named "mixamo.com", bones
prefixed "mixamorig:", no root bone above the hips, and centimetres. Arguments: the glTF file, the folder, the actions.
"""

import re
import sys
from pathlib import Path

import bpy
import numpy as np

np.bool = bool  # Debian's Blender 3.4 predates NumPy 1.24, which dropped it.

NAMES = {"hips": "Hips", "spine.001": "Spine", "spine.002": "Spine1", "spine.003": "Spine2", "neck": "Neck"}
NAMES |= {"head": "Head", "shoulder": "Shoulder", "upper_arm": "Arm", "forearm": "ForeArm", "hand": "Hand"}
NAMES |= {"thigh": "UpLeg", "shin": "Leg", "foot": "Foot", "toe": "ToeBase"}


def mixamo_name(name):
    part, side = re.fullmatch(r"(?:DEF-)?(.*?)(?:\.([LR]))?", name).groups()
    if finger := re.fullmatch(r"(?:f_)?(thumb|index|middle|ring|pinky)\.0(\d)", part):
        part = f"Hand{finger[1].title()}{finger[2]}"
    return "mixamorig:" + {"L": "Left", "R": "Right", None: ""}[side] + NAMES.get(part, part)


def export(file, kinds, *, animated):
    options = {"add_leaf_bones": True, "bake_anim": animated, "bake_anim_simplify_factor": 0}
    options |= {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False}
    bpy.ops.export_scene.fbx(filepath=str(file), object_types=kinds, **options)


source, folder, *wanted = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=source)
scene = bpy.context.scene
scene.name = "mixamo.com"
armature = next(item for item in scene.objects if item.type == "ARMATURE")
armature.name = "Armature"
bpy.context.view_layer.objects.active = armature
bpy.ops.object.mode_set(mode="EDIT")
armature.data.edit_bones.remove(armature.data.edit_bones["root"])
bpy.ops.object.mode_set(mode="OBJECT")
for bone in armature.data.bones:
    bone.name = mixamo_name(bone.name)

for name in wanted:
    action = next(action for action in bpy.data.actions if action.name.rpartition("_")[0] == name)
    for curve in action.fcurves:
        curve.data_path = re.sub(r'"(DEF-.*?)"', lambda found: f'"{mixamo_name(found[1])}"', curve.data_path)
    armature.animation_data.action = action
    scene.frame_start, scene.frame_end = (round(frame) for frame in action.frame_range)
    export(Path(folder) / f"{name.replace('_', ' ')}.fbx", {"ARMATURE"}, animated=True)
export(Path(folder) / "Character.fbx", {"ARMATURE", "MESH"}, animated=False)
