"""Bakes flowing water from a scene's curves, terrain and fluid caches, by driving the flowbake program."""

import bpy

from . import operators, panel, settings

bl_info = {  # for Blender before 4.2, which does not read blender_manifest.toml
    "name": "flowbake",
    "description": "Bake flowing water from curves, terrain and fluid caches",
    "author": "The flowbake authors",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > flowbake",
    "category": "Material",
}

CLASSES = (*settings.CLASSES, *operators.CLASSES, *panel.CLASSES)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.flowbake = bpy.props.PointerProperty(type=settings.Settings)


def unregister() -> None:
    operators.stop_baking()
    del bpy.types.Scene.flowbake
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
