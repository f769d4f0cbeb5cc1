"""32768² worlds of the 4096² terrain, as a VRT and as 16-bit tiles, baked to tiles. They take 15 GiB of disk."""
import json
from pathlib import Path

import numpy as np
from osgeo import gdal

from measure import WORK, Bench, Run, compare, terrain

SIDE = 4096
FALL = 0.04 * 2 * SIDE  # of make_terrain.py from north to south; the rest of its ground repeats


def world(count: int) -> Path:
    sources = "".join(
        f'<ComplexSource><SourceFilename>{terrain(SIDE)}</SourceFilename>'
        f'<ScaleOffset>{FALL * (count - 1 - y)}</ScaleOffset>'
        f'<SrcRect xOff="0" yOff="0" xSize="{SIDE}" ySize="{SIDE}"/>'
        f'<DstRect xOff="{x * SIDE}" yOff="{y * SIDE}" xSize="{SIDE}" ySize="{SIDE}"/></ComplexSource>'
        for y in range(count) for x in range(count))
    (WORK / f"world_{count}.vrt").write_text(
        f'<VRTDataset rasterXSize="{count * SIDE}" rasterYSize="{count * SIDE}">'
        '<GeoTransform>0, 2, 0, 0, 0, -2</GeoTransform>'
        f'<VRTRasterBand dataType="Float32" band="1">{sources}</VRTRasterBand></VRTDataset>')
    job = WORK / f"world_{count}.flow.json"
    job.write_text(json.dumps({"sources": [{"type": "terrain", "path": f"world_{count}.vrt"}],
                               "output": {"tiles": {"count": [count, count]}}}))
    return job


def stepped_world(count: int) -> Path:
    """Heights in steps of 5 cm, so that terraces are smoothed."""
    step = 0.05
    heights = gdal.Open(str(terrain(SIDE))).ReadAsArray()
    for y in range(count):
        row = np.round((heights + FALL * (count - 1 - y)) / step).astype("<u2")
        for x in range(count):
            row.tofile(WORK / f"steps_{count}_x{x}_y{y}.r16")
    source = {"type": "terrain", "path": f"steps_{count}_x{{x}}_y{{y}}.r16", "cell_size": 2, "height_scale": step}
    job = WORK / f"steps_{count}.flow.json"
    job.write_text(json.dumps({"sources": [source], "output": {"tiles": {"count": [count, count]}}}))
    return job


def compare_cells(label: str, large: Run, count: int, small: Run) -> None:
    compare(f"{label}, time a cell / that at 4096²", Run(large.seconds / count**2, 0, ""), small)


def run(bench: Bench) -> None:
    once = Bench(1)
    previews = ("--set", "output.preview=true")
    small = bench.bake("drainage, 4096², previews", terrain(SIDE), *previews)
    compare_cells("32768²", once.bake("drainage, 32768² in 8 x 8 tiles, previews", world(8), *previews), 8, small)
    small = bench.bake("drainage, 4096² of 16 bits, previews", stepped_world(1), *previews)
    compare_cells("32768²", once.bake("drainage, 32768² of 16 bits, previews", stepped_world(8), *previews), 8, small)
    small = bench.bake("slope, 4096²", terrain(SIDE), "--method", "slope")
    compare_cells("16384²", once.bake("slope, 16384² in 4 x 4 tiles", world(4), "--method", "slope"), 4, small)
