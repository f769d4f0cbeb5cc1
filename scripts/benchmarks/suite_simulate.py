"""Shallow water: a winding channel at four sizes beside ANUGA, and a real river beside GRASS."""
import dataclasses
import json
import os
from pathlib import Path

from measure import HERE, WORK, Bench, Run, compare, made, run_once, show
from peers import peer


def without_averaging(run: Run) -> Run:
    return dataclasses.replace(run, seconds=run.seconds - run.stages.get("average", 0))


def anuga_at_256() -> Run | None:
    python = peer("anuga", "python")
    if not python:
        return None
    run = run_once(python, HERE / "anuga_channel.py", 128)
    show("ANUGA, 128²", run)
    return dataclasses.replace(run, seconds=8 * run.seconds)  # four times the cells, and steps half as long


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
        folder = WORK / f"channel_{size}"
        job = made(folder / "channel.flow.json", "make_channel.py", size, folder)
        runs[size] = without_averaging(bench.bake(f"channel, {size}²", job, "--set", "output.field=false"))
        if size // 2 in runs:
            compare(f"{size}² / {size // 2}², less averaging", runs[size], runs[size // 2])
    compare("ANUGA (8 x its time at 128²) / flowbake at 256²", anuga_at_256(), runs[256])
    sinsinawa(bench)
