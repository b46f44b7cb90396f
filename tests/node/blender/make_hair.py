"""A creator's steps in Blender: add a spring chain to a base body's armature, weight a ponytail to it, export.

Arguments: BODY.glb FIRST.glb SECOND.glb HASTY.glb. The second export follows a small change to the mesh. The hasty
one has a bone still posed, and the body in it.
"""
import sys

import bpy
import numpy
from mathutils import Vector

# The glTF importer of Blender 3.4 uses a name that NumPy 1.24 lacks.
vars(numpy).setdefault("bool", bool)

body, first, second, hasty = sys.argv[sys.argv.index("--") + 1 :]
names = ["Hair_springBone_1", "Hair_springBone_2", "Hair_springBone_3", "Hair_springBone_end"]

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=body)
armature = bpy.data.objects["Armature"]
for item in bpy.data.objects:
    item.hide_set(item is not armature)

head = armature.matrix_world @ armature.data.bones["Avatar_Head"].head_local
points = [head + Vector((0, 0.14 + 0.03 * i, 0.15 - 0.12 * i)) for i in range(len(names) + 1)]

bpy.context.view_layer.objects.active = armature
bpy.ops.object.mode_set(mode="EDIT")
parent = armature.data.edit_bones["Avatar_Head"]
to_armature = armature.matrix_world.inverted()
for i, name in enumerate(names):
    bone = armature.data.edit_bones.new(name)
    bone.head, bone.tail = to_armature @ points[i], to_armature @ points[i + 1]
    bone.parent = parent
    bone.use_connect = i > 0
    parent = bone
bpy.ops.object.mode_set(mode="OBJECT")

corners = [Vector((x, y, 0)) * 0.03 for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
mesh = bpy.data.meshes.new("Ponytail")
faces = [(4 * i + j, 4 * i + 4 + j, 4 * i + 4 + (j + 1) % 4, 4 * i + (j + 1) % 4) for i in range(3) for j in range(4)]
mesh.from_pydata([point + corner for point in points[:4] for corner in corners], [], faces)
hair = bpy.data.objects.new("Ponytail", mesh)
bpy.context.scene.collection.objects.link(hair)

hair.select_set(True)
armature.select_set(True)
bpy.ops.object.parent_set(type="ARMATURE_NAME")
for ring, name in enumerate(["Avatar_Head"] + names[:-1]):
    hair.vertex_groups[name].add(list(range(4 * ring, 4 * ring + 4)), 1, "REPLACE")
hair.vertex_groups.remove(hair.vertex_groups[names[-1]])

bpy.ops.export_scene.gltf(filepath=first, export_format="GLB", use_visible=True)
mesh.vertices[15].co.x += 0.01
mesh.update()
bpy.ops.export_scene.gltf(filepath=second, export_format="GLB", use_visible=True)

armature.pose.bones[names[1]].rotation_quaternion = (0.99, 0.14, 0, 0)
bpy.context.view_layer.update()
# Later versions of Blender have an option of its own for this.
options = bpy.ops.export_scene.gltf.get_rna_type().properties
posed = {"export_rest_position_armature": False} if "export_rest_position_armature" in options else {}
bpy.ops.export_scene.gltf(filepath=hasty, export_format="GLB", export_current_frame=True, **posed)
