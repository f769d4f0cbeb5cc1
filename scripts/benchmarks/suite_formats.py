"""What each format adds to the 4096² bake, against the time to write its two PNGs."""
from measure import Bench, Run, baking, compare, terrain


def run(bench: Bench) -> None:
    for method, formats in (("drainage", ["dds", "png16", "exr", "astc"]), ("slope", ["dds"])):
        bake = baking(terrain(4096), "--method", method, "--format", "png")
        plain, *others = (run.stages["write"] for run in bench.in_turn(
            {f"{method}, 4096², two PNGs": bake} | {f"  and {name}": [*bake, "--format", name] for name in formats}))
        for name, both in zip(formats, others):
            compare(f"added by {name} / the PNGs", Run(both - plain, 0, ""), Run(plain, 0, ""))
