"""The panel's buttons."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Callable

import bpy

from .driver import Mistake, flowbake
from .job import SceneJob
from .results import bring_in
from .settings import declare, kind_of

SECONDS_BETWEEN_LOOKS = 0.1


class Baking:
    """One bake. The inputs are written, and the program runs, on a thread of its own."""

    running: "Baking | None" = None

    def __init__(self, context: Any) -> None:
        scene = context.scene
        self.scene = scene.name  # an undo makes the scene anew
        self.job = SceneJob(scene, share_caches=True)
        named = scene.flowbake.folder or "//"
        self.is_temporary = named.startswith("//") and not bpy.data.filepath
        self.folder = Path(bpy.app.tempdir if self.is_temporary else bpy.path.abspath(named)).resolve()
        self.program = bpy.path.abspath(context.preferences.addons[__package__].preferences.program)
        try:
            flowbake.find_program(self.program)
        except flowbake.FlowbakeError:
            raise Mistake("The flowbake program was not found. Name it in this add-on's preferences.") from None
        self.status = "Starting"
        self.cancel = threading.Event()
        worker = ThreadPoolExecutor(1)
        self.result = worker.submit(self.run)
        worker.shutdown(wait=False)

    def step(self, stage: str, done: float) -> None:
        if self.cancel.is_set():
            raise flowbake.Cancelled("The bake was cancelled.")
        self.status = stage[:1].upper() + stage[1:] + (f" {done:.0%}" if done else "")

    def run(self) -> flowbake.Result:
        return flowbake.bake(self.job.write(self.folder, self.step), program=self.program, cancel=self.cancel,
                             overrides={"output.preview": False}, progress=lambda now: self.step(now.stage, now.done))

    def finish(self) -> None:
        try:
            result = self.result.result()
        except flowbake.Cancelled:
            raise
        except flowbake.FlowbakeError as error:
            raise Mistake(self.job.in_scene_terms(str(error), self.folder)) from None
        scene = bpy.data.scenes.get(self.scene, bpy.context.scene)
        if any(made and made.mode == "EDIT" for made in (scene.flowbake.surface, scene.flowbake.carved)):
            raise Mistake("An object that the bake made is in Edit Mode. Leave that, and bake again.")
        bring_in(scene, result.outputs[0].parent, result.preset, self.job.uv_map, self.is_temporary)
        scene.flowbake.remarks = "\n".join(self.job.in_scene_terms(text, self.folder) for text in result.warnings)


def stop_baking() -> None:
    if Baking.running:
        Baking.running.cancel.set()
    Baking.running = None


def attempt(operator: Any, context: Any, work: Callable[[], object]) -> set[str]:
    """Shows in the panel what goes wrong."""
    settings = context.scene.flowbake
    settings.error = settings.remarks = ""
    try:
        work()
        return {"FINISHED"}
    except flowbake.Cancelled as stopped:
        settings.remarks = str(stopped)
    except Mistake as mistake:
        settings.error = str(mistake)
    except OSError as error:
        settings.error = f"{error.filename or 'A file'}: {error.strerror or error}. Check the folder and its disk."
    if settings.error:
        operator.report({"ERROR"}, settings.error)
    return {"CANCELLED"}


class Bake(bpy.types.Operator):
    """Bake the flow, and make or update its material. Esc stops it"""

    bl_idname = "flowbake.bake"
    bl_label = "Bake"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return Baking.running is None

    def execute(self, context: Any) -> set[str]:
        """For scripts, which want to wait."""
        return attempt(self, context, lambda: Baking(context).finish())

    def invoke(self, context: Any, _event: Any) -> set[str]:
        def start() -> None:
            self.baking = Baking.running = Baking(context)

        if attempt(self, context, start) == {"CANCELLED"}:
            return {"CANCELLED"}
        self.timer = context.window_manager.event_timer_add(SECONDS_BETWEEN_LOOKS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        if event.type == "ESC":
            self.baking.cancel.set()
            return {"RUNNING_MODAL"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        for area in context.screen.areas:
            for region in area.regions:
                if area.type == "VIEW_3D" and region.type == "UI":
                    region.tag_redraw()
        if not self.baking.result.done():
            return {"PASS_THROUGH"}
        self.cancel(context)
        return attempt(self, context, self.baking.finish)

    def cancel(self, context: Any) -> None:
        context.window_manager.event_timer_remove(self.timer)
        stop_baking()


class ExportJob(bpy.types.Operator):
    """Write a job file and its inputs, which flowbake bakes to the same textures without Blender"""

    bl_idname = "flowbake.export_job"
    bl_label = "Export Job"
    __annotations__ = declare(directory=bpy.props.StringProperty(subtype="DIR_PATH"))

    def invoke(self, context: Any, _event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Any) -> set[str]:
        def export() -> None:
            job = SceneJob(context.scene, share_caches=False)
            file = job.write(Path(bpy.path.abspath(self.directory)), lambda _stage, _done: None)
            self.report({"INFO"}, f"Wrote {file}")

        return attempt(self, context, export)


class AddSources(bpy.types.Operator):
    """Add the selected curves, terrain and fluid domains"""

    bl_idname = "flowbake.add_sources"
    bl_label = "Add Selected"
    bl_options = {"UNDO"}

    def execute(self, context: Any) -> set[str]:
        def add() -> None:
            settings = context.scene.flowbake
            fitting = [thing for thing in context.selected_objects if kind_of(thing)]
            if not fitting:
                raise Mistake("Select a curve, a terrain mesh or a fluid domain first.")
            for thing in fitting:
                if all(source.object != thing for source in settings.sources):
                    settings.sources.add().object = thing
            settings.chosen = len(settings.sources) - 1

        return attempt(self, context, add)


class RemoveSource(bpy.types.Operator):
    """Take the source out of the list"""

    bl_idname = "flowbake.remove_source"
    bl_label = "Remove Source"
    bl_options = {"UNDO"}

    def execute(self, context: Any) -> set[str]:
        settings = context.scene.flowbake
        settings.sources.remove(settings.chosen)
        settings.chosen = max(0, settings.chosen - 1)
        return {"FINISHED"}


CLASSES = (Bake, ExportJob, AddSources, RemoveSource)
