"""Shallow water: a channel at four sizes beside ANUGA, a window, lakes, a crowded machine, and a river beside GRASS."""
import dataclasses
import json
import os
import subprocess
import sys
from pathlib import Path

from measure import HERE, WORK, Bench, Run, baking, compare, made, run_once, show, terrain
from peers import peer


def without_averaging(run: Run) -> Run:
    return dataclasses.replace(run, seconds=run.seconds - run.stages.get("average", 0))


def anuga(size: int) -> Run | None:
    python = peer("anuga", "python")
    if not python:
        return None
    run = run_once(python, HERE / "anuga_channel.py", size)
    show(f"ANUGA, {size}²", run)
    return run


def channel(size: int) -> Path:
    folder = WORK / f"channel_{size}"
    return made(folder / "channel.flow.json", "make_channel.py", size, folder)


def window(bench: Bench) -> None:
    job = made(WORK / "valley/window.flow.json", "make_valley.py", WORK / "valley")
    runs = bench.in_turn({
        "a window of 256 m of a 2048² valley, at 1024²": baking(job),
        "the same from a cropped file": baking(job.with_name("cropped.flow.json")),
    })
    compare("window / cropped", *runs)


def crowded(bench: Bench) -> None:
    """A single thread never waits for another, so it gets just its share of the processor."""
    command = baking(channel(512), "--set", "output.field=false")
    count = 2 * len(os.sched_getaffinity(0))
    others = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        runs = bench.in_turn({
            f"channel, 512², beside {count} busy processes": command,
            "the same on one thread": [*command, "--threads", 1],
        })
    finally:
        for other in others:
            other.kill()
            other.wait()
    compare("crowded, all threads / one", *runs)


def sinsinawa(bench: Bench) -> None:
    lidar = Path(os.environ.get("FLOWBAKE_DATA", "")).resolve() / "terrain/sinsinawa_lidar_2m.tif"
    if not lidar.exists():
        print("  Sinsinawa: missing; set FLOWBAKE_DATA")
        return
    inflow = {"circle": [706770, 4706840, 8], "discharge": 15}
    source = {"type": "terrain", "path": str(lidar), "height_scale": 0.3048, "method": "simulate", "inflows": [inflow]}
    job = WORK / "sinsinawa.flow.json"
    job.write_text(json.dumps({"sources": [source]}))
    ours = bench.bake("Sinsinawa lidar, 571 x 944", job)
    compare("GRASS / flowbake", bench.grass, ours)


def run(bench: Bench) -> None:
    runs: dict[int, Run] = {}
    for size in (128, 256, 512, 1024):
        runs[size] = without_averaging(bench.bake(f"channel, {size}²", channel(size), "--set", "output.field=false"))
        if size // 2 in runs:
            compare(f"{size}² / {size // 2}², less averaging", runs[size], runs[size // 2])
    for size in (128, 256):
        compare(f"ANUGA / flowbake at {size}²", anuga(size), runs[size])
    window(bench)
    bench.bake("a 513² terrain with lakes", terrain(513), "--method", "simulate")
    crowded(bench)
    sinsinawa(bench)
