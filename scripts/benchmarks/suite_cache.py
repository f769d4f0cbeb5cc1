"""The mean of a large simulation cache, against OpenVDB only reading it."""
import re
from pathlib import Path

from measure import HERE, WORK, Bench, baking, compare, run_once

ROOT = HERE.parents[1]


def cache_tool() -> Path:
    tool = WORK / "cache_tool"
    sources = [HERE / "cache_tool.cpp", ROOT / "tests/support/volumes.cpp"]
    if not tool.exists() or any(source.stat().st_mtime > tool.stat().st_mtime for source in sources):
        WORK.mkdir(parents=True, exist_ok=True)
        run_once("c++", "-std=c++20", "-O1", "-I", ROOT, *sources, "-o", tool, "-lopenvdb", "-ltbb", "-lImath")
    return tool


def cache(side: int, frames: int) -> Path:
    folder = WORK / f"cache_{side}"
    if not folder.exists():
        unfinished = folder.with_suffix(".part")
        run_once(cache_tool(), "sheet", unfinished, side, frames)
        unfinished.rename(folder)
    return folder


def run(bench: Bench) -> None:
    folder = cache(256, 48)
    ours, peer = bench.in_turn({
        "mean of 48 frames of 256³, a tenth active": baking(folder),
        "OpenVDB, reading them one after another": [cache_tool(), "read", *sorted(folder.glob("*.vdb"))]})
    compare("flowbake / OpenVDB", ours, peer)
    print(f"      in processor time, {ours.cpu_seconds / peer.cpu_seconds:.2f} x")
    frame = int(re.findall(r"(\d+) bytes", peer.output)[0]) / 2**20
    print(f"      one frame takes {frame:.0f} MiB")
    sequence = baking(folder, "--set", "sources.0.time=sequence")
    one, every = bench.in_turn({"as a sequence, on one thread": [*sequence, "--threads", 1], "on all": sequence})
    compare("one thread / all", one, every)
