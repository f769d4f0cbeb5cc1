"""Each way of installing must give a program that bakes an example away from the checkout."""

import re
import shutil
import tempfile
import unittest
from pathlib import Path

from commands import CHECKOUT, outputs_in, program, run

EXAMPLE = "examples/valleys"
FLAGS = ["--size", "128", "--engine", "unity"]  # which needs the embedded looks, shaders and templates


class InstallTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def bake_with(self, prefix: Path) -> dict[str, str]:
        shutil.copytree(prefix / "share/doc/flowbake" / EXAMPLE, self.folder / "jobs")
        run(prefix / "bin/flowbake", "bake", "jobs", "-o", "installed", *FLAGS, cwd=self.folder)
        outputs = outputs_in(self.folder / "installed")
        self.assertLessEqual({"valleys_flow.png", "valleys.material.json", "valleys_preview.html"}, set(outputs))
        self.assertTrue((prefix / "share/bash-completion/completions/flowbake").is_file())
        licence = (prefix / "share/doc/flowbake/copyright.three").read_text()
        self.assertIn(licence, (self.folder / "installed/valleys_preview.html").read_text())
        self.assertIn("Usage:", run(prefix / "bin/flowbake-slurm", "--help"))
        return outputs

    def test_deb(self) -> None:
        run("cpack", "--config", program().parent / "CPackConfig.cmake", "-B", self.folder / "package")
        (package,) = (self.folder / "package").glob("flowbake_*.deb")
        depends = run("dpkg-deb", "--field", package, "Depends")
        for library in ("libgdal", "libopenvdb", "libtbb"):
            self.assertIn(library, depends)
        run("apt-get", "install", "--simulate", package)
        run("dpkg-deb", "--extract", package, self.folder / "root")
        prefix = self.folder / "root/usr"
        self.assertTrue((prefix / "share/zsh/vendor-completions/_flowbake").is_file())
        self.assertFalse(bytes(CHECKOUT) + b"/" in (prefix / "bin/flowbake").read_bytes())
        outputs = self.bake_with(prefix)
        run(program(), "bake", CHECKOUT / EXAMPLE, "-o", "built", *FLAGS, cwd=self.folder)
        self.assertEqual(outputs, outputs_in(self.folder / "built"))

    def test_build_from_git_url(self) -> None:
        """Builds the last commit. With the same flags as the first build, ccache holds every object."""
        settings = (program().parent / "CMakeCache.txt").read_text()
        flags = ["-D" + line for line in re.findall(r"^FLOWBAKE_WARNINGS_AS_ERRORS:.*", settings, re.MULTILINE)]
        with tempfile.TemporaryDirectory() as name:
            # As deep as the checkout, since a wide base_dir has ccache name even /usr/include by a relative path.
            clone = Path(name, *CHECKOUT.parts[len(Path(name).parts):])
            run("git", "clone", "--depth", "1", CHECKOUT.as_uri(), clone)
            run(clone / "scripts/build.sh", *flags, timeout=3600)
            said = run(clone / "scripts/demo.sh", timeout=3600)
            self.assertRegex(said, r"(?s)Step 1 of 2.*Step 2 of 2.*valleys_preview.html")
            self.assertFalse((clone / "build/tests").exists())
            run("cmake", "--install", clone / "build", "--prefix", self.folder / "prefix")
        self.assertTrue((self.folder / "prefix/share/zsh/site-functions/_flowbake").is_file())
        self.bake_with(self.folder / "prefix")
