"""Every link of the manual resolves, and every command of the README and the guides runs as it is written."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
import urllib.request
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FOR_DEVELOPERS = {"architecture.md", "building.md", "performance.md"}
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)

# What builds the program, or needs a farm, is run from these files.
ELSEWHERE = {"scripts/test.sh": ".ci/run", "scripts/demo.sh": "tests/deploy/test_install.py",
             "flowbake-slurm": "tests/deploy/test_slurm.py"}


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands_of(page: Path) -> list[str]:
    """Those in blocks, and those in the text that have no placeholder such as FILE."""
    text = page.read_text(encoding="utf-8")
    commands = []
    for language, block in BLOCK.findall(text):
        if language == "sh":
            commands += [line.strip() for line in block.replace("\\\n", "").splitlines() if line.strip()]
        elif language == "python":
            commands.append(f"PYTHONPATH=integrations/python python3 - <<'END'\n{block}END")
        else:
            commands += re.findall(r"^\$ (.*)", block, re.MULTILINE)
    inline = re.findall(r"`((?:flowbake \w+|blender) [^`]+)`", BLOCK.sub("", text))
    return commands + [command for command in inline if not re.search(r" [A-Z]{3,}\b", command)]


def furnish(folder: Path) -> None:
    """The files that the manual takes its reader to have."""
    for name in ("examples", "integrations"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "LICENSE", folder)
    heights = Image.open(ROOT / "examples/cove/cove.png").resize((129, 129), Image.Resampling.NEAREST)
    heights.save(folder / "heights.png")
    heights.convert("F").point(lambda value: value / 4000).save(folder / "dem.tif")
    (folder / "terrain.raw").write_bytes(heights.tobytes("raw", "I;16B"))
    Image.linear_gradient("L").point(lambda value: 118 + value // 4).convert("RGB").save(folder / "painted.png")
    line = [[1000, 1000], [1040, 1020], [1100, 1000]]
    (folder / "river.geojson").write_text(json.dumps({"type": "LineString", "coordinates": line}))
    (folder / "level.tscn").write_text("""[gd_scene format=3]
[sub_resource type="Curve3D" id="1"]
_data = {"points": PackedVector3Array(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 60, 0, 20)}
[node name="River" type="Path3D"]
curve = SubResource("1")
""")
    (folder / "cache_fluid").mkdir()
    for frame in range(49, 121):
        for name in ("splash", "river", "cache_fluid/fluid") if frame < 52 else ("cache_fluid/fluid",):
            (folder / f"{name}.{frame:04}.vdb").symlink_to(ROOT / f"examples/pond/cache/pond.000{frame % 8 + 1}.vdb")
    river = {"canvas": {"size": 128}, "sources": [{"type": "spline", "lines": [{"points": line}], "width": 8}]}
    valley = {"sources": [{"type": "terrain", "path": "heights.png", "cell_size": 16, "height_range": [0, 60]}]}
    jobs = {"river.flow.json": river, "levels/north/canyon.flow.json": river, "jobs/a.flow.json": river,
            "valley.flow.json": valley, "studio_defaults.json": {"finish": {"blur": 2}},
            "reports/0.json": {"version": 1, "jobs": []}}
    for name, job in jobs.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(job))


class Manual(unittest.TestCase):
    def test_links_resolve_and_pictures_are_used(self) -> None:
        linked = set()
        for page in PAGES:
            for link in re.findall(r"\]\(([^)]+)\)", BLOCK.sub("", page.read_text(encoding="utf-8"))):
                with self.subTest(page=page.name, link=link):
                    name, _, anchor = link.partition("#")
                    target = (page.parent / name).resolve() if name else page
                    linked.add(target)
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors_of(target))
        self.assertEqual({*PAGES[1:], *ROOT.glob("docs/images/*")} - linked, set())

    def test_commands_run(self) -> None:
        tools = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (tools / "flowbake").symlink_to(os.environ["FLOWBAKE"])
        (tools / "python3").symlink_to(sys.executable)
        blender = f'exec {shutil.which("blender")} -b --python-exit-code 1 "$@"'
        for name, text in {"xdg-open": "", "blender": blender}.items():
            (tools / name).write_text(f"#!/bin/sh\n{text}\n")  # so that no window opens
            (tools / name).chmod(0o755)
        environment = os.environ | {"PATH": f"{tools}:{os.environ['PATH']}", "XDG_STATE_HOME": str(tools)}
        count = 0
        for page in PAGES:
            commands = [] if page.name in FOR_DEVELOPERS else commands_of(page)
            with tempfile.TemporaryDirectory() as folder:
                if commands:
                    furnish(Path(folder))
                for command in commands:
                    with self.subTest(page=page.name, command=command):
                        self.run_command(command, folder, environment)
                    count += 1
        self.assertGreater(count, 40)

    def run_command(self, command: str, folder: str, environment: dict[str, str]) -> None:
        if (word := command.split()[0]) in ELSEWHERE:
            self.assertIn(word, (ROOT / ELSEWHERE[word]).read_text())
        elif command.startswith("flowbake edit"):
            with subprocess.Popen(["bash", "-c", f"exec {command}"], cwd=folder, env=environment, text=True,
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as editor:
                try:
                    assert editor.stdout
                    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                    self.assertIn(b"Calm", direct.open(editor.stdout.readline().strip()).read())
                finally:
                    editor.send_signal(signal.SIGINT)
        else:
            done = subprocess.run(["bash", "-c", command], cwd=folder, env=environment, capture_output=True, text=True)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
