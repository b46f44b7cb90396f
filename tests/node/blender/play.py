"""Imports a GLB and writes where its bones are on each frame, at 60 a second, in glTF's axes.

Arguments: MODEL.glb OUT.json FRAMES
"""
import json
import sys

import bpy
import numpy

# The glTF importer of Blender 3.4 uses a name that NumPy 1.24 lacks.
vars(numpy).setdefault("bool", bool)

model, output, frame_count = sys.argv[sys.argv.index("--") + 1 :]

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps = 60
bpy.ops.import_scene.gltf(filepath=model)
armature = next(item for item in bpy.data.objects if item.type == "ARMATURE")

frames = []
for frame in range(int(frame_count)):
    scene.frame_set(frame)
    heads = {bone.name: armature.matrix_world @ bone.head for bone in armature.pose.bones}
    frames.append({name: [head.x, head.z, -head.y] for name, head in heads.items()})
with open(output, "w", encoding="utf-8") as file:
    json.dump(frames, file)
