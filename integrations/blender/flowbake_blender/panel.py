"""The panel in the 3D view's sidebar."""

import textwrap
from typing import Any

import bpy

from .operators import AddSources, Bake, Baking, ExportJob, RemoveSource
from .settings import kind_of

ICONS = {"Curve": "CURVE_DATA", "Terrain": "MESH_GRID", "Fluid domain": "MOD_FLUIDSIM", "": "QUESTION"}
CONTROLS = {"Curve": ("speed", "width", "direction"), "Terrain": ("method", "samples", "rain", "carve"),
            "Fluid domain": ("skip",), "": ("object",)}
PIXELS_PER_LETTER = 7


class SourceList(bpy.types.UIList):
    bl_idname = "FLOWBAKE_UL_sources"

    def draw_item(self, _context: Any, layout: Any, _data: Any, source: Any, _icon: int, _active: Any,
                  _property: str) -> None:
        layout.label(text=source.object.name if source.object else "", icon=ICONS[kind_of(source.object)])


def draw_message(layout: Any, context: Any, text: str, is_error: bool) -> None:
    """A label does not wrap by itself."""
    letters = max(20, int(context.region.width / context.preferences.system.ui_scale / PIXELS_PER_LETTER) - 6)
    for message in text.splitlines():
        column = layout.box().column(align=True)
        column.alert = is_error
        for line in textwrap.wrap(message, letters):
            column.label(text=line)


class Panel(bpy.types.Panel):
    bl_idname = "FLOWBAKE_PT_panel"
    bl_label = bl_category = "flowbake"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, context.scene.flowbake
        layout.use_property_split, layout.use_property_decorate = True, False
        row = layout.row()
        row.template_list(SourceList.bl_idname, "", settings, "sources", settings, "chosen", rows=3)
        buttons = row.column(align=True)
        buttons.operator(AddSources.bl_idname, text="", icon="ADD")
        buttons.operator(RemoveSource.bl_idname, text="", icon="REMOVE")
        if 0 <= settings.chosen < len(settings.sources):
            source, column = settings.sources[settings.chosen], layout.box().column()
            for control in CONTROLS[kind_of(source.object)]:
                column.prop(source, control)
        column = layout.column()
        column.prop(settings, "rocks")
        column.prop(settings, "target")
        if settings.target:
            column.prop_search(settings, "uv_map", settings.target.data, "uv_layers")
        for control in ("size", "look", "pattern", "stem", "folder"):
            column.prop(settings, control)
        if Baking.running:
            layout.box().label(text=f"{Baking.running.status} (Esc stops)", icon="TIME")
        else:
            row = layout.row()
            row.operator(Bake.bl_idname, icon="MOD_OCEAN")
            row.operator(ExportJob.bl_idname, icon="EXPORT")
        draw_message(layout, context, settings.error, is_error=True)
        draw_message(layout, context, settings.remarks, is_error=False)


CLASSES = (SourceList, Panel)
