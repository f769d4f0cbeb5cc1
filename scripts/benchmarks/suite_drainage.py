"""A whole drainage bake, against peers that only fill, route and accumulate."""
from measure import Bench, compare, terrain


def run(bench: Bench) -> None:
    ours = bench.bake("drainage, 4096²", terrain(4096))
    compare("GRASS / flowbake", bench.grass, ours)
