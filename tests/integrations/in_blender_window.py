"""Run by test_addon.py in a Blender with a window: Bake returns at once, tells its progress and stops on Esc."""

import os
import sys
import tempfile
import time
import traceback
from pathlib import Path
from typing import Any, Iterator

import bpy

sys.path.append(str(Path(__file__).parent))
from staging import add_source, add_valley, bring_panel_to_front  # noqa: E402

operators: Any = next(module for name, module in sys.modules.items() if name.endswith("flowbake_blender.operators"))


def press_bake(window: Any) -> None:
    with bpy.context.temp_override(window=window):
        assert bpy.ops.flowbake.bake("INVOKE_DEFAULT") == {"RUNNING_MODAL"}


def steps() -> Iterator[None]:
    """Blender handles its events and draws at each yield."""
    window, settings = bpy.context.window_manager.windows[0], bpy.context.scene.flowbake
    with bpy.context.temp_override(window=window):
        source = add_source(add_valley(), samples=257, method="simulate")
    window.view_layer.objects.active = None  # or its tab would come to the front
    settings.folder, settings.size = tempfile.mkdtemp(), 4096
    press_bake(window)
    told: set[str] = set()
    while len(told) < 2 or operators.Baking.running.status.startswith(("Starting", "Terrain")):
        told.add(operators.Baking.running.status)
        yield
    window.event_simulate("ESC", "PRESS")
    pressed = time.monotonic()
    while operators.Baking.running:
        yield
    assert time.monotonic() - pressed < 10
    assert "cancelled" in settings.remarks and not settings.surface and not settings.error
    assert not list(Path(settings.folder).glob("out/*"))

    source.method, settings.size = "drainage", 128
    press_bake(window)
    while operators.Baking.running:
        yield
    assert len(settings.surface.data.polygons) > 0, settings.error
    assert any(draws), "the panel was not drawn during a bake"
    print("window: passed", flush=True)


def tick(script: Iterator[None] = steps()) -> float:
    try:
        next(script)
    except StopIteration:
        os._exit(0)
    except Exception:
        traceback.print_exc()
        os._exit(1)
    return 0.02


draws: list[bool] = []
bpy.types.FLOWBAKE_PT_panel.append(lambda _panel, _context: draws.append(bool(operators.Baking.running)))
bring_panel_to_front()
bpy.app.timers.register(tick, first_interval=0.5)
