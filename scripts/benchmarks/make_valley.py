#!/usr/bin/python3
"""make_valley.py DIR: a rocky river 2048 m long, with a job for a close-up and one for a file cropped to that."""
import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal

gdal.UseExceptions()
SIZE, WEST, SOUTH, SIDE = 2048, 1024, 896, 256
folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
centres = np.arange(SIZE) + 0.5
x, y = np.meshgrid(centres, centres[::-1])


def middle(along: NDArray[np.float64] | float) -> NDArray[np.float64]:
    return np.asarray(1024 + 40 * np.sin(2 * np.pi * along / 256))


bed = 0.003 * (SIZE - x) + 0.25 * np.hypot(y - middle(x), 12)
for along in range(40, SIZE - 40, 47):
    near = np.s_[:, along - 16:along + 16]
    bed[near] += 2 * np.exp(-((x[near] - along) ** 2 + (y[near] - middle(along) - 5 * np.sin(along)) ** 2) / 6)


def write(name: str, west: int, south: int, side: int) -> None:
    raster = gdal.GetDriverByName("GTiff").Create(str(folder / f"{name}.tif"), side, side, 1, gdal.GDT_Float32)
    raster.SetGeoTransform((west, 1, 0, south + side, 0, -1))
    raster.GetRasterBand(1).WriteArray(bed[SIZE - south - side:SIZE - south, west:west + side])
    raster.FlushCache()
    inflow = {"line": [[west, float(middle(west)) - 10], [west, float(middle(west)) + 10]], "discharge": 20}
    source = {"type": "terrain", "path": f"{name}.tif", "method": "simulate", "inflows": [inflow]}
    job = {"canvas": {"bounds": [WEST, SOUTH, WEST + SIDE, SOUTH + SIDE], "size": 1024}, "sources": [source]}
    (folder / f"{name}.flow.json").write_text(json.dumps(job, indent=2) + "\n")


write("cropped", WEST, SOUTH, SIDE)
write("window", 0, 0, SIZE)
