"""What each format adds to the 4096² bake, against the time to write its two PNGs."""
import re

from measure import Bench, Run, compare, terrain


def writing(run: Run) -> float:
    return sum(float(seconds) for seconds in re.findall(r": time: +([\d.]+) s +write", run.output))


def run(bench: Bench) -> None:
    for method, formats in (("drainage", ["dds", "png16", "exr", "astc"]), ("slope", ["dds"])):
        plain = writing(bench.bake(f"{method}, 4096², two PNGs", terrain(4096), "--method", method))
        for name in formats:
            both = bench.bake(f"  and {name}", terrain(4096), "--method", method, "--format", "png", "--format", name)
            compare(f"  added by {name} / the PNGs", Run(writing(both) - plain, 0, ""), Run(plain, 0, ""))
