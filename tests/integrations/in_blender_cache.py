"""Run in Blender with a folder as the last argument: bakes the tests' fluid to its sub-folder `cache`."""

import sys
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).parent))
from staging import add_fluid  # noqa: E402

bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.wm.save_as_mainfile(filepath=f"{sys.argv[-1]}/fluid.blend")
add_fluid()
