#!/usr/bin/python3
"""make_terrain.py SIZE OUT.tif [SEED]: a fractal float32 terrain with valleys and many pits, 2 m cells."""
import sys

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal, osr
from scipy import fft

gdal.UseExceptions()
size, path = int(sys.argv[1]), sys.argv[2]
rng = np.random.default_rng(int(sys.argv[3]) if len(sys.argv) > 3 else 1)
frequency = np.hypot(fft.fftfreq(size)[:, None], fft.rfftfreq(size)[None, :]).astype("f4")


def noise(roughness: float, lowest: float) -> NDArray[np.float32]:
    spectrum = (frequency**2 + np.float32(lowest**2)) ** np.float32(-roughness / 2)
    field: NDArray[np.float32] = fft.irfft2(fft.rfft2(rng.standard_normal((size, size), dtype="f4")) * spectrum, (size, size))
    field -= field.mean()
    field /= field.std()
    return field


south = np.arange(size, dtype="f4")[:, None] * 2
heights = 200 + 0.04 * (2 * size - south) + 8 * noise(2.0, 1 / 1024)
heights = heights - 14 * np.exp(-np.abs(noise(3.5, 1 / 700)) / 0.2)  # winding valleys
heights = heights + 0.03 * rng.standard_normal((size, size), dtype="f4")  # sensor noise

raster = gdal.GetDriverByName("GTiff").Create(path, size, size, 1, gdal.GDT_Float32)
raster.SetGeoTransform((500000, 2, 0, 5000000 + 2 * size, 0, -2))
crs = osr.SpatialReference()
crs.ImportFromEPSG(32633)
raster.SetProjection(crs.ExportToWkt())
raster.GetRasterBand(1).SetNoDataValue(-9999)
raster.GetRasterBand(1).WriteArray(heights.astype("f4"))
raster.FlushCache()
