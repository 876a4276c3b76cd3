"""Run by Blender: imports each file of a JSON job list, and writes where its bones are at the given times."""

import builtins
import json
import sys
from pathlib import Path

import bpy
import numpy as np

# Debian's Blender 3.4 predates NumPy 1.24 and Python 3.11, which dropped these two things that its importers use.
np.bool = bool
strict_open = builtins.open
builtins.open = lambda file, mode="r", *rest, **named: strict_open(file, mode.replace("U", ""), *rest, **named)


def bones_at(job):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    first_frame = 0
    if job["file"].endswith(".bvh"):
        first_frame = 1
        bpy.ops.import_anim.bvh(filepath=job["file"], global_scale=0.01, update_scene_fps=True)
    else:
        bpy.ops.import_scene.gltf(filepath=job["file"])
    armature = next(item for item in scene.objects if item.type == "ARMATURE")
    for time in job["times"]:
        whole, part = divmod(time * scene.render.fps / scene.render.fps_base, 1)
        scene.frame_set(first_frame + int(whole), subframe=part)
        heads = {bone.name: armature.matrix_world @ bone.head for bone in armature.pose.bones}
        yield {name: [head.x, head.z, -head.y] for name, head in heads.items()}


jobs, answer = map(Path, sys.argv[-2:])
answer.write_text(json.dumps([list(bones_at(job)) for job in json.loads(jobs.read_text())]))
