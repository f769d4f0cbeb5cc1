"""A network of 100 lines and 200 rocks, at two sizes; and random lines that cross each other."""
import itertools
import json
import math
import random
from pathlib import Path

from measure import WORK, Bench, compare

Place = tuple[float, float]
Keys = dict[str, object]


def river(west: float, south: float) -> tuple[list[Keys], list[Keys]]:
    """A winding trunk across 2 km, 9 branches that join it, and 10 brooks on each branch; and its rocks."""
    dice = random.Random(1)

    def winding(start: Place, end: Place, sway: float, points: int) -> list[Place]:
        (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
        phase, span = dice.uniform(0, math.tau), math.hypot(dx, dy)
        steps = [i / (points - 1) for i in range(points)]
        asides = [sway * math.sin(math.pi * t) * math.sin(phase + 14 * t) / span for t in steps]
        return [(x + dx * t - dy * aside, y + dy * t + dx * aside) for t, aside in zip(steps, asides)]

    trunk = winding((west, south + 1000), (west + 2000, south + 1000), 60, 41)
    lines: list[Keys] = [{"points": trunk, "discharge": 30}]
    rock_places = trunk[1:-1]
    for k in range(9):
        mouth = trunk[6 + 4 * k]
        side = 1 if k % 2 else -1
        branch = winding((mouth[0] - 120, south + 1000 + 960 * side), mouth, 25, 25)
        lines.append({"points": branch, "discharge": 6})
        rock_places += branch[2:20]
        for n in range(10):
            x, y = branch[2 + 2 * n]
            spring = (x + (130 if n % 2 else -130), y + 45 * side)
            lines.append({"points": winding(spring, (x, y), 8, 9), "discharge": 2})
    return lines, [{"circle": [x + dice.uniform(-2, 2), y, dice.uniform(1, 2.5)]} for x, y in rock_places[:200]]


def network(count: int = 1) -> Path:
    columns = math.isqrt(count)
    rivers = [river(2200 * (k % columns), 2200 * (k // columns)) for k in range(count)]
    lines = [line for lines, _ in rivers for line in lines]
    rocks = [rock for _, rocks in rivers for rock in rocks]
    path = WORK / f"network_{count}.flow.json"
    WORK.mkdir(parents=True, exist_ok=True)
    canvas = {"bounds": [0, 0, 2200 * columns - 200, 2200 * math.ceil(count / columns) - 200]}
    path.write_text(json.dumps({"canvas": canvas, "sources": [{"type": "spline", "lines": lines}], "obstacles": rocks}))
    return path


def cross(a: list[Place], b: list[Place]) -> bool:
    def parts(line: list[Place], other: list[Place]) -> bool:
        (x, y), (far_x, far_y) = line
        return len({(far_x - x) * (v - y) > (far_y - y) * (u - x) for u, v in other}) == 2

    return parts(a, b) and parts(b, a)


def tangle(count: int, points: int) -> tuple[Path, int]:
    """Lines 4 m wide through random points of a square kilometre, and how often their chords cross."""
    dice = random.Random(1)
    lines = [[(dice.uniform(0, 1000), dice.uniform(0, 1000)) for _ in range(points)] for _ in range(count)]
    path = WORK / f"tangle_{count}_{points}.flow.json"
    WORK.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"sources": [{"type": "spline", "width": 4, "lines": [{"points": line} for line in lines]}]}))
    chords = [line[i:i + 2] for line in lines for i in range(points - 1)]
    return path, sum(cross(a, b) for a, b in itertools.combinations(chords, 2) if a[1] != b[0])


def run(bench: Bench) -> None:
    small = bench.bake("100 lines, 200 rocks, 2048²", network(), "--size", 2048)
    large = bench.bake("100 lines, 200 rocks, 4096²", network(), "--size", 4096)
    compare("GRASS / flowbake at 2048²", bench.grass, small)
    compare("4096² / 2048²", large, small)
    for count, points in ((150, 2), (300, 2), (600, 2), (300, 4)):
        path, crossings = tangle(count, points)
        bench.bake(f"{count} lines of {points} points, {crossings:,} crossings, 1024²", path, "--size", 1024)
