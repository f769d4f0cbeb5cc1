#!/usr/bin/env python3
"""Usage: make_zip.py [FOLDER]

Packs the add-on, with the Python package inside it, as FOLDER/flowbake_blender.zip. The default is build/.
"""

import sys
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
NAME = "flowbake_blender"


def make_zip(folder: Path) -> Path:
    files = {file.name: file for file in (HERE / NAME).iterdir() if file.suffix in (".py", ".toml")}
    files |= {f"flowbake/{file.name}": file for file in HERE.parent.glob("python/flowbake/*.py")}
    files["LICENSE"] = ROOT / "LICENSE"
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{NAME}.zip", "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, file in sorted(files.items()):
            archive.write(file, f"{NAME}/{name}")
    return folder / f"{NAME}.zip"


if __name__ == "__main__":
    print(make_zip(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "build"))
