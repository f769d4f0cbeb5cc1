"""What the panel sets, and what a bake has made. It is saved with the scene."""

from typing import Any

import bpy
from bpy.props import (BoolProperty, CollectionProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty,
                       StringProperty)

METHODS = [("drainage", "Rivers", "Rivers and lakes, from the rain and the curves"),
           ("simulate", "Rivers with Eddies", "The same with inertia, which takes longer"),
           ("slope", "Sheet", "A film that runs downhill everywhere"),
           ("none", "Only Ground", "No water of its own; the curves lie on it")]
DIRECTIONS = [("auto", "Downhill", "Downhill, and as drawn where the curve is level"),
              ("forward", "As Drawn", "From the first point to the last"),
              ("reverse", "Reversed", "From the last point to the first")]
LOOKS = [("water", "Water", ""), ("lava", "Lava", "")]


def domain_of(thing: Any) -> Any:
    fluids = (each for each in thing.modifiers if each.type == "FLUID" and each.fluid_type == "DOMAIN")
    return next((fluid.domain_settings for fluid in fluids), None)


def kind_of(thing: Any) -> str:
    """The word for it in messages, which is empty if it can be no source."""
    if thing is None or thing.type not in ("CURVE", "MESH"):
        return ""
    return "Curve" if thing.type == "CURVE" else "Fluid domain" if domain_of(thing) else "Terrain"


def declare(**properties: Any) -> dict[str, Any]:
    """Blender reads properties from a class's annotations, where a type checker would take them for types."""
    return properties


class Source(bpy.types.PropertyGroup):
    __annotations__ = declare(
        object=PointerProperty(name="Object", type=bpy.types.Object, poll=lambda _, thing: bool(kind_of(thing))),
        speed=FloatProperty(name="Speed (m/s)", description="The mean across the river. At 0 it follows from the width",
                            default=1.5, min=0, soft_max=10),
        width=FloatProperty(name="Width Factor", description="The river is twice each point's radius wide, times this",
                            default=1, min=0.001, soft_max=50),
        direction=EnumProperty(name="Direction", items=DIRECTIONS),
        method=EnumProperty(name="Water", items=METHODS),
        samples=IntProperty(name="Detail", description="Heights that are read along the longer side", default=513,
                            min=17, max=8193),
        rain=BoolProperty(name="Streams", description="Let rain make streams, besides the curves", default=True),
        carve=BoolProperty(name="Carved Copy", description="Add the terrain with its river beds as a new object"),
        skip=IntProperty(name="Skip Frames", description="Leave out the frames in which the flow settles", min=0))


class Settings(bpy.types.PropertyGroup):
    __annotations__ = declare(
        sources=CollectionProperty(type=Source),
        chosen=IntProperty(name="Source"),
        rocks=PointerProperty(name="Rocks", description="Meshes that the water flows round", type=bpy.types.Collection),
        target=PointerProperty(name="Target", description="A mesh with UVs. With none, the bake makes a surface",
                               type=bpy.types.Object, poll=lambda _, thing: thing.type == "MESH"),
        uv_map=StringProperty(name="UV Map", description="The default is the one that renders"),
        size=IntProperty(name="Size", description="Texels on the longer side", default=1024, min=16, max=16384),
        look=EnumProperty(name="Look", items=LOOKS),
        pattern=FloatProperty(name="Pattern (m)", description="The size of the ripples' pattern", default=8, min=0.01),
        stem=StringProperty(name="Name", description="Starts the names of files. The default is this file's"),
        folder=StringProperty(name="Folder", description="Where the textures go", subtype="DIR_PATH",
                              default="//flowbake/"),
        error=StringProperty(),
        remarks=StringProperty(),
        flow=PointerProperty(type=bpy.types.Image),
        aux=PointerProperty(type=bpy.types.Image),
        depth=PointerProperty(type=bpy.types.Image),
        group=PointerProperty(type=bpy.types.NodeTree),
        material=PointerProperty(type=bpy.types.Material),
        surface=PointerProperty(type=bpy.types.Object),
        carved=PointerProperty(type=bpy.types.Object),
        dressed=PointerProperty(type=bpy.types.Object))


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__
    __annotations__ = declare(
        program=StringProperty(name="Program", description="The default is FLOWBAKE, or flowbake on the path",
                               subtype="FILE_PATH"))

    def draw(self, _context: Any) -> None:
        self.layout.prop(self, "program")


CLASSES = (Source, Settings, Preferences)
