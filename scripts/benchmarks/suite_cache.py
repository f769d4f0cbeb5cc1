"""The mean of a large simulation cache, against OpenVDB only reading it."""
import re
import resource
from pathlib import Path
from typing import Callable

from measure import HERE, WORK, Bench, Run, compare, run_once, show

ROOT = HERE.parents[1]


def cache_tool() -> Path:
    tool = WORK / "cache_tool"
    sources = [HERE / "cache_tool.cpp", ROOT / "tests/support/volumes.cpp"]
    if not tool.exists() or any(source.stat().st_mtime > tool.stat().st_mtime for source in sources):
        WORK.mkdir(parents=True, exist_ok=True)
        run_once("c++", "-std=c++20", "-O1", "-I", ROOT, *sources, "-o", tool, "-lopenvdb", "-ltbb", "-lImath")
    return tool


def cache() -> Path:
    folder = WORK / "cache_256"
    if not folder.exists():
        unfinished = folder.with_suffix(".part")
        run_once(cache_tool(), "large", unfinished)
        unfinished.rename(folder)
    return folder


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def with_cpu_time(bench: Bench, measure: Callable[[], Run]) -> Run:
    start = cpu_seconds()
    best = measure()
    print(f"      {(cpu_seconds() - start) / bench.runs:.2f} s of CPU a run")
    return best


def run(bench: Bench) -> None:
    folder = cache()
    tool = cache_tool()

    def read_only() -> Run:
        best = bench.best(tool, "read", *sorted(folder.glob("*.vdb")))
        show("OpenVDB, reading them one after another", best)
        return best

    ours = with_cpu_time(bench, lambda: bench.bake("mean of 48 frames of 256³, a tenth active", folder))
    peer = with_cpu_time(bench, read_only)
    compare("flowbake / OpenVDB (target: at most 1.25)", ours, peer)
    frame = int(re.findall(r"(\d+) bytes", peer.output)[0]) / 2**20
    print(f"      one frame takes {frame:.0f} MiB; target for the peak: under {4 * frame + 150:.0f} MiB")
