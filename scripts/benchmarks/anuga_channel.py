"""anuga_channel.py SIZE: the channel of make_channel.py in ANUGA, on about SIZE² triangles, until it is steady."""
import sys

import anuga
import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
DISCHARGE = 60


def bed(x: Values, y: Values) -> Values:
    def middle(along: Values | float) -> Values:
        return np.asarray(128 + 20 * np.sin(2 * np.pi * along / 256))

    height: Values = 0.002 * (256 - x) + 1.3 * ((y - middle(x)) / 40) ** 2
    for along, aside, radius in ((60, 8, 5), (100, -12, 6), (140, 5, 4), (175, -6, 7), (205, 14, 5)):
        height += 2.5 * np.exp(-((x - along) ** 2 + (y - middle(along) - aside) ** 2) / radius**2)
    return height


squares = int(sys.argv[1]) // 2  # of four triangles each
domain = anuga.rectangular_cross_domain(squares, squares, len1=256, len2=256)
domain.set_store(False)
domain.set_quantity("elevation", bed, location="centroids")
domain.set_quantity("stage", bed, location="centroids")
domain.set_quantity("friction", 0.035)
wall = anuga.Reflective_boundary(domain)
domain.set_boundary({"left": wall, "top": wall, "bottom": wall, "right": anuga.Dirichlet_boundary([-1, 0, 0])})
anuga.Inlet_operator(domain, anuga.Region(domain, polygon=[[2, 104], [10, 108], [10, 158], [2, 154]]), Q=DISCHARGE)
volume = 0.0
for time in domain.evolve(yieldstep=20, finaltime=5000):
    before, volume = volume, domain.get_water_volume()
    if time > 0 and abs(volume - before) / 20 < 0.01 * DISCHARGE:
        break
print(f"steady after {time:.0f} s with {volume:.0f} m³")
