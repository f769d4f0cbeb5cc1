"""What these tests share. The environment's FLOWBAKE names the program, in its build folder."""

import hashlib
import os
import subprocess
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


def program() -> Path:
    return Path(os.environ["FLOWBAKE"])


def run(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None, status: int = 0,
        timeout: float = 600) -> str:
    environment = os.environ | {"FLOWBAKE_CACHE": "off"} | (env or {})  # or one bake could stand in for another
    done = subprocess.run(command, cwd=cwd, env=environment, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace", timeout=timeout, check=False)
    if done.returncode != status:
        raise AssertionError(f"{command} ended with {done.returncode}, not {status}:\n{done.stdout}")
    return done.stdout


def outputs_in(folder: Path) -> dict[str, str]:
    """The hash of each file, less the baker's hidden records."""
    names = [file.relative_to(folder) for file in folder.rglob("*") if file.is_file()]
    return {str(name): hashlib.sha256((folder / name).read_bytes()).hexdigest()
            for name in names if not any(part.startswith(".") for part in name.parts)}
