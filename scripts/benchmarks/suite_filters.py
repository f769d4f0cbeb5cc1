"""The bank-aware blur and the distance transform on the 4096² bake's water, against SciPy's plain ones."""
import timeit
from concurrent.futures import ProcessPoolExecutor
from typing import Callable

from osgeo import gdal
from scipy import ndimage

from measure import BUILD, WORK, Bench, run_once, terrain


def measure(bench: Bench) -> None:
    def fastest(work: Callable[[], object]) -> float:
        return min(timeit.repeat(work, number=1, repeat=bench.runs))

    run_once("cmake", "--build", BUILD, "--target", "time_filters")
    run_once(BUILD / "flowbake", "bake", terrain(4096), "-o", WORK / "water", "--set", "output.field=true")
    east, north, _, wet, _ = bands = gdal.Open(str(WORK / "water/terrain_4096_field.tif")).ReadAsArray()
    bands[[0, 1, 3]].tofile(WORK / "water.f32")
    blur, distance, copy = map(float, run_once(BUILD / "time_filters", WORK / "water.f32", 4096).output.split())
    print(f"  {(wet > 0).mean():.1%} of the texels are wet; copying one dense plane takes {copy:.4f} s")
    for name, ours, planes, theirs in (
        ("blur, two channels", blur, 2, fastest(lambda: [ndimage.gaussian_filter(part, 4) for part in (east, north)])),
        ("distance", distance, 1, fastest(lambda: ndimage.distance_transform_edt(wet >= 0.5))),
    ):
        print(f"  {name:<20}{ours:8.4f} s; SciPy {theirs:.3f} s, {theirs / ours:.1f} x; {ours / planes / copy:.1f} copies")


def run(bench: Bench) -> None:
    # In a process of its own, since programs started later would inherit this one's peak memory as theirs.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(measure, bench).result()
