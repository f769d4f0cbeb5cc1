"""Turns the scene into a job and its inputs, and the program's messages back into the scene's terms."""

import json
import re
from functools import partial
from pathlib import Path
from typing import Any, Callable

import bpy
import numpy as np

from . import files, geometry
from .driver import Mistake
from .settings import domain_of, kind_of

DEEPEST = 5  # the metres that white stands for in the depth texture
NARROWEST = 0.001
SLOWEST = 0.001  # a speed up to this stands for none given
RIVER_METHODS = ("drainage", "simulate")

# The program's advice names job keys. These have a control in the panel.
CONTROLS = {"canvas.size": "Size", "uv_set": "UV Map"}


def label_of(thing: Any) -> str:
    return f'{kind_of(thing)} "{thing.name}"'


def uv_map_of(settings: Any) -> str:
    """Empty for the surface that the bake makes."""
    if not settings.target:
        return ""
    rendered = [layer.name for layer in settings.target.data.uv_layers if layer.active_render]
    return str(settings.uv_map or "".join(rendered[:1]) or "UVMap")


def stem_of(scene: Any) -> str:
    usual = Path(bpy.data.filepath).stem or "water"
    if scene != bpy.data.scenes[0]:
        usual += f"_{scene.name}"
    return re.sub(r"[^\w-]", "_", scene.flowbake.stem or usual)


class SceneJob:
    """Takes all that it needs from the scene at once. After that it may be used on any thread."""

    def __init__(self, scene: Any, share_caches: bool) -> None:
        settings = scene.flowbake
        self.name = stem_of(scene)
        self.writers: dict[str, Callable[[Path, files.Step], None]] = {}
        self.labels: dict[str, str] = {}  # by what the program calls it
        self.uv_map = uv_map_of(settings)
        self.keys: dict[str, Any] = {
            "version": 1, "name": self.name, "canvas": {"size": settings.size}, "sources": [],
            "material": {"look": settings.look, "tile_size": round(settings.pattern, 4)},
            "output": {"packs": [{"name": "depth", "channels": ["depth", "zero", "zero"], "max_depth": DEEPEST}]}}
        sources = [source for source in settings.sources if source.object and source.object.users_scene]
        if not sources:
            raise Mistake("There are no sources. Select curves, a terrain or a fluid domain, and press +.")
        for source in sources:
            if source.object in (settings.surface, settings.carved):
                raise Mistake(f'"{source.object.name}" was made by the bake. Take it out of the sources.')
        terrains, curves, domains = ([source for source in sources if kind_of(source.object) == kind]
                                     for kind in ("Terrain", "Curve", "Fluid domain"))
        if len(terrains) > 1:
            raise Mistake(f"{label_of(terrains[1].object)}: a bake has one terrain. Join it to "
                          f'"{terrains[0].object.name}", or put it among the Rocks.')
        terrain = self.add_terrain(terrains[0]) if terrains else None
        if curves:
            self.add_curves(curves, terrain)
        for source in domains:
            self.add_domain(source, scene, share_caches)
        if settings.rocks and (rocks := geometry.rocks_in(settings.rocks)):
            file = self.add_file("rocks.obj", f'Rocks "{settings.rocks.name}"', partial(files.write_obj, rocks))
            self.keys["obstacles"] = [{"path": file, "axes": "z-up"}]
            self.labels["obstacles.0"] = self.labels["obstacles"] = self.labels[file]
        if settings.target:
            self.add_target(settings.target)
        else:
            self.keys["output"]["surface"] = True

    def add_file(self, name: str, label: str, writer: Callable[[Path, files.Step], None]) -> str:
        path = f"{self.name}_inputs/{name}"
        self.writers[path], self.labels[path] = writer, label
        return path

    def add_source(self, label: str, keys: dict[str, Any]) -> dict[str, Any]:
        self.labels[f"sources.{len(self.keys['sources'])}"] = label
        self.keys["sources"].append(keys)
        return keys

    def add_terrain(self, source: Any) -> dict[str, Any]:
        label, ground = label_of(source.object), geometry.surface_of(source.object)
        extent = np.ptp(ground.points[:, :2], axis=0) if len(ground.corners) else np.zeros(2)
        if extent.min() <= 1e-4 * extent.max():
            raise Mistake(f"{label}: it has no faces that can be seen from above. A river must be a curve object.")
        cells = np.maximum(2, np.round(extent / extent.max() * (source.samples - 1))).astype(int)
        size = (cells + 1).tolist()
        if source.carve:
            self.keys["output"]["terrain"] = True
        return self.add_source(label, {
            "type": "terrain", "path": self.add_file("terrain.r32", label, partial(files.write_heights, ground, size)),
            "raw": {"size": size, "bits": 32, "type": "float", "endian": "little", "first_row": "south"},
            "registration": "vertex", "cell_size": (extent / cells).tolist(), "height_scale": 1, "nodata": "none",
            "seams": "keep", "origin": ground.points[:, :2].min(axis=0).tolist(), "method": source.method,
            **({"rain": 0} if not source.rain and source.method in RIVER_METHODS else {})})

    def add_curves(self, sources: list[Any], terrain: dict[str, Any] | None) -> None:
        lines: list[dict[str, Any]] = []
        rivers = {"curve": "straight", "lines": lines}
        label = ", ".join(label_of(source.object) for source in sources)
        if terrain and terrain["method"] in RIVER_METHODS:
            terrain["rivers"], key = rivers, "sources.0.rivers"
            self.labels[key] = label
        else:
            key = f"sources.{len(self.keys['sources'])}"
            self.add_source(label, {"type": "spline", **rivers})
        for source in sources:
            splines = geometry.rivers_of(source.object)
            if not splines:
                raise Mistake(f"{label_of(source.object)}: it has no spline of two points or more. Draw one.")
            for points, widths in splines:
                self.labels[f"{key}.lines.{len(lines)}"] = label_of(source.object)
                lines.append({"points": points[:, :2 if terrain else 3].round(5).tolist(),
                              "direction": source.direction,
                              "width": (widths * source.width).clip(NARROWEST).round(5).tolist(),
                              **({"speed": round(source.speed, 5)} if source.speed > SLOWEST else {})})

    def add_domain(self, source: Any, scene: Any, share: bool) -> None:
        label, domain = label_of(source.object), domain_of(source.object)
        folder = Path(bpy.path.abspath(domain.cache_directory, library=source.object.library))
        baked = {int(file.stem.rpartition("_")[2]): file for file in folder.glob("data/fluid_data_*[0-9].vdb")}
        if not baked:
            raise Mistake(f"{label}: it has no cache. Bake the fluid first, with Format Volumes at OpenVDB.")
        frames = [baked[number] for number in sorted(baked)[source.skip:]]
        if not frames:
            raise Mistake(f"{label}: its cache has only {len(baked)} frames. Lower Skip Frames.")
        shown = baked[min(baked, key=lambda number: abs(number - int(scene.frame_current)))]
        bpy.context.view_layer.update()  # or a move by a script would not count yet
        writer = partial(files.write_cache, frames, shown, geometry.to_metres(source.object.matrix_world), share)
        path = self.add_file(f"fluid_{len(self.keys['sources'])}", label, writer)
        self.add_source(label, {"type": "sim", "path": path, "fps": scene.render.fps / scene.render.fps_base})

    def add_target(self, target: Any) -> None:
        label, surface = f'Target "{target.name}"', geometry.surface_of(target, self.uv_map)
        if surface.uvs is None or not len(surface.corners):
            raise Mistake(f'{label}: it has no faces in a UV map "{self.uv_map}". Unwrap it, or clear Target.')
        file = self.add_file("target.obj", label, partial(files.write_obj, [surface]))
        self.keys["canvas"]["mesh"] = {"path": file, "axes": "z-up"}
        self.labels["canvas.mesh"] = label

    def write(self, folder: Path, step: Callable[[str, float], None]) -> Path:
        """The job file comes last, so that it never names what is not there."""
        for path, writer in self.writers.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            writer(folder / path, partial(step, self.labels[path]))
        folder.mkdir(parents=True, exist_ok=True)
        file = folder / f"{self.name}.flow.json"
        text = re.sub(r"\[[^][{}\"]*\]", lambda numbers: "".join(numbers[0].split()), json.dumps(self.keys, indent=2))
        file.write_bytes(text.encode() + b"\n")
        return file

    def in_scene_terms(self, message: str, folder: Path) -> str:
        message = message.replace(folder.as_posix().rstrip("/") + "/", "")
        message = re.sub(re.escape(f"{self.name}.flow.json") + r"(:\d+)?(: )?", "", message)
        message = re.sub(r",? or set canvas\.mesh\.store [^.]*", "", message)  # for which there is no control
        words = CONTROLS | self.labels
        known = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
        message = re.sub(rf"\b({known})\b(?:[./][\w/]+|:\d+)*", lambda found: words[found[1]], message)
        return message[:1].upper() + message[1:]
