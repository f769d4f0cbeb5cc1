"""Installs the built zip into a Blender with no settings, and runs the tests of the in_blender_*.py files there."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
VERSION = tuple(map(int, re.findall(r"\d+", subprocess.getoutput("blender --version | grep '^Blender'"))[:2]))
TAKES_EXTENSIONS = VERSION >= (4, 2)
INSTALL = """import bpy, sys
bpy.ops.preferences.addon_install(filepath=sys.argv[-1])
bpy.ops.preferences.addon_enable(module="flowbake_blender")
bpy.ops.wm.save_userpref()"""


class Addon(unittest.TestCase):
    folder: Path

    @classmethod
    def blender(cls, *arguments: str | Path) -> str:
        """Eevee needs a display, even in the background."""
        home = {name: str(cls.folder) for name in ("HOME", "XDG_CONFIG_HOME", "TMPDIR")}
        command = ["xvfb-run", "-a", "-s", "-screen 0 1280x900x24", "blender", *arguments]
        done = subprocess.run(command, env=os.environ | home | {"PYTHONDONTWRITEBYTECODE": "1"}, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=1800, check=False)
        if done.returncode != 0:
            raise AssertionError(done.stdout[-9000:])
        return done.stdout

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run([sys.executable, HERE.parents[1] / "integrations/blender/make_zip.py", cls.folder], check=True)
        archive = cls.folder / "flowbake_blender.zip"
        if TAKES_EXTENSIONS:
            cls.blender("--command", "extension", "validate", archive)
            cls.blender("--command", "extension", "install-file", "--repo", "user_default", "--enable", archive)
        else:
            cls.blender("-b", "--python-exit-code", "1", "--python-expr", INSTALL, "--", archive)

    def test_scenes(self) -> None:
        said = self.blender("-b", "--python-exit-code", "1", "-P", HERE / "in_blender_scenes.py")
        print(*re.findall(r"^measured .*", said, re.MULTILINE), sep="\n")
        self.assertRegex(said, r"Ran \d+ tests? in .*\s+OK")

    def test_the_panel_stays_alive_and_stops_on_escape(self) -> None:
        said = self.blender("--enable-event-simulate", "-P", HERE / "in_blender_window.py")
        self.assertIn("window: passed", said)
        self.assertNotIn("Traceback", said)
