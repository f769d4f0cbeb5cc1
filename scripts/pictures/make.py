#!/usr/bin/python3
"""Usage: scripts/pictures/make.py [FILE...]

Makes these pictures of docs/images from the examples, or all of them. It needs what scripts/test.sh installs.
"""

import functools
import itertools
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parents[2]
IMAGES = ROOT / "docs/images"
PROGRAM = os.environ.setdefault("FLOWBAKE", str(ROOT / "build/flowbake"))
WIDTH = 960
GAP = 4
LEGEND = 64  # pixels under a preview's map
QUALITY = 72
Picture = Any

scratch = tempfile.TemporaryDirectory()


def run(*command: str | Path, status: int = 0) -> None:
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode != status:
        sys.exit(done.stdout + done.stderr)


def bake(example: str, *keys: str) -> Path:
    """A key that starts with a dot belongs to the first source."""
    folder = Path(tempfile.mkdtemp(dir=scratch.name))
    settings = [f"--set={'sources.0' if key.startswith('.') else ''}{key}" for key in keys]
    run(PROGRAM, "bake", ROOT / "examples" / example, "-o", folder, *settings)
    return folder


def texture(ending: str, example: str, *keys: str) -> Picture:
    return Image.open(next(bake(example, *keys).glob(f"*_{ending}.png"))).convert("RGB")


def still(example: str, *keys: str) -> Picture:
    picture = texture("preview", example, *keys)
    return picture.crop((0, 0, picture.width, picture.height - LEGEND))


def frames(folder: Path, view: str, size: tuple[int, int], times: list[float]) -> list[Picture]:
    address = f"{next(folder.glob('*_preview.html')).as_uri()}#time=0&{view}"
    run("node", "tests/render/page_pictures.js", address, *map(str, size), folder, *map(str, times))
    return [Image.open(folder / f"{frame}.png").convert("RGB") for frame in range(len(times))]


def view(example: str, place: str, *keys: str, size: tuple[int, int] = (800, 450)) -> Picture:
    return frames(bake(example, *keys), f"show=3d&bare&{place}", size, [3])[0]


def sheet(panels: dict[str, Picture], columns: int = 3) -> Picture:
    """The panels side by side, each with its caption."""
    width = (WIDTH - GAP * (columns - 1)) // columns
    fitted = [panel.resize((width, round(panel.height * width / panel.width)), Image.Resampling.LANCZOS)
              for panel in panels.values()]
    tops = [0, *itertools.accumulate(panel.height + GAP for panel in fitted[::columns])]
    whole = Image.new("RGB", (WIDTH, tops[-1] - GAP), "white")
    pen, font = ImageDraw.Draw(whole), ImageFont.truetype("DejaVuSans.ttf", 14)
    for number, (caption, panel) in enumerate(zip(panels, fitted)):
        left, top = number % columns * (width + GAP), tops[number // columns]
        whole.paste(panel, (left, top))
        pen.rectangle((left, top, left + pen.textlength(caption, font) + 12, top + 22), "black")
        pen.text((left + 6, top + 3), caption, "white", font)
    return whole


def compared(example: str, *changes: str, columns: int = 3, given: tuple[str, ...] = (),
             show: Callable[..., Picture] = still) -> Picture:
    """An empty change stands for the example as it is."""
    def caption(change: str) -> str:
        return change.partition("=")[0].rpartition(".")[2] + ": " + change.partition("=")[2]

    return sheet({caption(change) if change else f"examples/{example}": show(example, *given, *change.split())
                  for change in changes}, columns)


def moving_water() -> list[Picture]:
    """Without jumps, every cycle is the same, so one makes a loop."""
    folder = bake("rapids", "material.properties._Jump=0")
    cycle = 1 / json.loads(next(folder.glob("*.material.json")).read_text())["properties"]["_Speed"]
    count = round(20 * cycle)
    loop = frames(folder, f"show=3d&bare&{RAPIDS}", (720, 360), [cycle * frame / count for frame in range(count)])
    loop[0].info["duration"] = round(1000 * cycle / count)
    return loop


def tiles() -> Picture:
    folder = bake("forked_river", "output.tiles.count=[4,2]")
    return sheet({f"x{x}_y{y}": Image.open(folder / f"forked_river_flow_x{x}_y{y}.png")
                  for y in (1, 0) for x in range(4)}, 4)


def checked() -> Picture:
    """A flowmap, and the same after it was saved as a JPEG."""
    folder = bake("rapids")
    Image.open(folder / "rapids_flow.png").save(folder / "lossy.jpg", quality=40)
    for file, status in (("rapids_flow.png", 0), ("lossy.jpg", 1)):
        run(PROGRAM, "check", folder / file, "--picture", folder / f"{status}.png", status=status)
    return sheet({"As baked": Image.open(folder / "0.png"), "Saved as JPEG": Image.open(folder / "1.png")}, 2)


def in_blender(what: str) -> Picture:
    run("xvfb-run", "-a", "-s", "-screen 0 1280x760x24", "blender", "--factory-startup", "--python-exit-code", "1",
        "-P", Path(__file__).with_name("in_blender.py"), "--", what, scratch.name)
    return Image.open(Path(scratch.name, f"{what}.png")).convert("RGB")


def level_view(name: str) -> Picture:
    folder = bake("cove")
    run("blender", "-b", "-P", "examples/cove/render_views.py", "--", folder / "cove.material.json", folder, name)
    return Image.open(folder / f"level_{name}.jpg")


RAPIDS = "at=52,26&bearing=265&pitch=13&distance=17"
SMALL = (480, 300)
EDITS = {"steer: 1": '{"line":[[14,4],[24,26]],"radius":3,"feather":4,"steer":1}',
         "speed: 0.2": '{"circle":[20,15,5],"feather":4,"speed":0.2}',
         "swirl: 2": '{"circle":[20,15,5],"feather":6,"swirl":2}',
         "foam: 1": '{"circle":[20,15,3],"feather":5,"foam":1}'}
POOL = ('sources=[{"type":"pattern","kind":"uniform"}]', 'canvas={"bounds":[0,0,40,30]}', "obstacles=[]")
RIBBON_FROM_ABOVE = ('canvas={"bounds":[0,-22,80,22],"size":768}', "obstacles=[]")
PACK = 'output.packs=[{"name":"wet","channels":[%s],"max_depth":2}]'
LINE = '.lines=[{"points":[[-10,30],[50,95],[110,30],[160,90],[210,70]],"width":14}]'
DRAWN = '.rivers={"lines":[{"points":[[40,60],[140,190],[250,120],[390,70]]}],"width":9}'

PICTURES: dict[str, Callable[[], Any]] = {
    "flowing.webp": moving_water,
    "water.jpg": lambda: view("rapids", RAPIDS),
    "lava.jpg": lambda: view("volcano", "at=104,218&bearing=300&pitch=24&distance=62"),
    "river.jpg": lambda: view("valleys", "at=1042,1000&bearing=338&pitch=9&distance=40"),
    "waterfall.jpg": lambda: view("waterfall", "at=30,32&bearing=302&pitch=9&distance=25"),
    "preview.webp": lambda: frames(bake("cove"), "show=both&at=215,285&bearing=300&pitch=20&distance=90",
                                   (1280, 640), [3])[0],
    "first_bake.webp": lambda: sheet({"The heightmap": Image.open(ROOT / "examples/valleys/valleys.png").point(
        lambda value: value / 257).convert("RGB"), "The flowmap": texture("flow", "valleys"),
        "The preview": still("valleys")}),
    "terrain.webp": lambda: compared("valleys", "", ".catchment=0.0007", ".catchment=0.02", ".rain=1500", ".sea=water",
                                     ".method=slope"),
    "drawn_river.webp": lambda: sheet({"As found": still("cove"), "With rivers": still("cove", DRAWN),
                                       "And rain: 0": still("cove", DRAWN, ".rain=0")}),
    "heightmaps.webp": lambda: compared("valleys", ".height_range=[0,20]", ".height_range=[0,420]", ".cell_size=0.5"),
    "methods.webp": lambda: compared("rapids", ".method=slope", ".method=drainage", ".method=simulate", ".fluid=mud",
                                     columns=2),
    "splines.webp": lambda: compared("forked_river", "", ".method=simulate", columns=2),
    "spline_keys.webp": lambda: compared("forked_river", ".curve=smooth", ".curve=straight", ".profile=flat",
                                         given=(LINE, "obstacles=[]")),
    "vector_files.webp": lambda: sheet({'"layer": "Centre"': still("ribbon", *RIBBON_FROM_ABOVE),
                                        '"scale": 0.6': still("ribbon", *RIBBON_FROM_ABOVE, ".scale=0.6")}, 2),
    "meshes.webp": lambda: sheet({"The mesh": view("ribbon", "at=38,0&bearing=0&pitch=60&distance=32", size=(960, 260)),
                                  "Its flowmap, turned": texture("flow", "ribbon").rotate(-90, expand=True)},
                                 1),
    "caches.webp": lambda: sheet({"time: mean": still("pond"), "frames: [1,1]": still("pond", ".frames=[1,1]"),
                                  "time: flipbook": texture("flow", "pond", ".time=flipbook")}),
    "layers.webp": lambda: sheet({"curl": still("lava_pool", *(f"sources.{n}.weight=0" for n in (1, 2, 3))),
                                  "Two vortex sources": still("lava_pool", ".weight=0", "sources.3.weight=0"),
                                  "All, added": still("lava_pool")}),
    "edits.webp": lambda: sheet({name: still("forked_river", *POOL, f"edits=[{edit}]")
                                 for name, edit in EDITS.items()}, 4),
    "outputs.webp": lambda: sheet({"NAME_flow.png": texture("flow", "forked_river"),
                                   "NAME_aux.png": texture("aux", "forked_river"),
                                   "layout: direction-speed": texture("flow", "forked_river",
                                                                      "output.layout=direction-speed"),
                                   "engine: unreal": texture("flow", "forked_river", "output.engine=unreal"),
                                   "blur: 30": texture("flow", "forked_river", "finish.blur=30"),
                                   "edge_fade: 30": texture("flow", "forked_river", "finish.edge_fade=30")}),
    "packs.webp": lambda: sheet({name: texture("wet", "rapids", PACK % ",".join([f'"{name}"'] * 3))
                                 for name in ("flow_x", "flow_y", "speed", "depth", "foam", "distance")}),
    "properties.webp": lambda: compared("rapids", "material.properties._Foam=0", "material.properties._Clarity=0.2",
                                        "material.tile_size=12",
                                        show=lambda example, *keys: view(example, RAPIDS, *keys, size=SMALL)),
    "tiles.webp": tiles,
    "check.webp": checked,
    "blender_panel.webp": lambda: in_blender("panel"),
    "blender_looks.webp": lambda: sheet({"Look: Water": in_blender("water"), "Look: Lava": in_blender("lava")}, 2),
    "editor.jpg": lambda: run("node", "tests/render/editor_picture.js"),
    "sheet.jpg": lambda: run("node", "tests/render/sheet_picture.js"),
    **{f"level_{name}.jpg": functools.partial(level_view, name)
       for name in ("whole", "bank", "confluence", "outlet", "waterfall", "mouth")},
}

for file in sys.argv[1:] or PICTURES:
    print(file, flush=True)
    if made := PICTURES[file]():  # or it has saved itself
        first, *rest = made if isinstance(made, list) else [made]
        more = {"save_all": True, "append_images": rest, "duration": first.info["duration"]} if rest else {}
        first.save(IMAGES / file, quality=QUALITY, method=6, **more)
