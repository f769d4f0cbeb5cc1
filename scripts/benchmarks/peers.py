"""Peers that Debian does not package."""
import shutil
import subprocess
from pathlib import Path

from measure import BUILD


def peer(package: str, program: str) -> Path | None:
    """A program of a conda-forge package, installed under the build folder if micromamba is at hand."""
    prefix = BUILD / "peers" / package
    if not (prefix / "bin" / program).exists() and shutil.which("micromamba"):
        subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", package], check=False)
    return prefix / "bin" / program if (prefix / "bin" / program).exists() else None
