"""Compares a download's bakes of the examples with those of the build that FLOWBAKE names."""

import io
import os
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FLAGS = [f"--format={name}" for name in ("png", "png16", "exr", "tga", "dds", "ktx2")] + ["--set=output.field=true"]


def files_in(folder: Path) -> list[Path]:
    return sorted(file.relative_to(folder) for file in folder.rglob("*") if file.is_file())


class Download(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def expect_the_examples(self, baked: Path) -> None:
        """Other versions of the libraries may compress the same pixels to other bytes, in the previews' pages too."""
        usual = self.folder / "usual"
        subprocess.run([os.environ["FLOWBAKE"], "bake", ROOT / "examples", "-o", usual, "-q", *FLAGS], check=True)
        self.assertEqual(files_in(baked), files_in(usual))
        self.assertEqual(len(list(baked.rglob("*_flow.png"))), len(list(ROOT.glob("examples/*/*.flow.json"))))
        for name in files_in(usual):
            if name.suffix != ".html" and (baked / name).read_bytes() != (usual / name).read_bytes():
                with self.subTest(name):
                    self.assertIn(name.suffix, (".png", ".tif", ".exr"))
                    found = subprocess.run(["idiff", "-fail", "0", "-warn", "0", baked / name, usual / name],
                                           capture_output=True, text=True)
                    self.assertEqual(found.returncode, 0, found.stdout)

    def bake_in_bare_root(self, release: str, install: str, examples: str) -> Path:
        script = f"""{{
            if dpkg --list | grep -E 'libgdal|libproj|libtbb|libopenvdb'; then exit 1; fi
            {install}
            flowbake bake {examples} -o /root/baked -q {' '.join(FLAGS)}
        }} >&2
        tar -c -C /root baked"""
        packed = subprocess.check_output([ROOT / "scripts/debian-root.sh", release, "--", "bash", "-euc", script])
        tarfile.open(fileobj=io.BytesIO(packed)).extractall(self.folder)
        return self.folder / "baked"
