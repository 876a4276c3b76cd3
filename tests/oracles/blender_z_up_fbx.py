"""Run by Blender: exports a textured glTF character as FBX in metres, Z up, with bones along X, as 3ds Max has them.

Arguments: the glTF file, and the FBX file to write. The texture is embedded.
"""

import sys
from pathlib import Path

import bpy
import numpy as np

np.bool = bool  # Debian's Blender 3.4 predates NumPy 1.24, which dropped it.

source, output = sys.argv[-2:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=source)
(image,) = bpy.data.images
image.filepath_raw = str(Path(output).with_name("skin.jpg"))
axes = {"axis_up": "Z", "axis_forward": "Y", "primary_bone_axis": "X", "secondary_bone_axis": "-Y"}
bpy.ops.export_scene.fbx(
    filepath=output, apply_scale_options="FBX_SCALE_ALL", path_mode="COPY", embed_textures=True, **axes
)
