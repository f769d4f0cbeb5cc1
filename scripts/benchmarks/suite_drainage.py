"""A whole drainage bake, against peers that only fill, route and accumulate."""
from measure import WORK, Bench, Run, compare, show, terrain
from peers import peer


def whitebox(bench: Bench) -> Run | None:
    program = peer("whitebox_tools", "whitebox_tools")
    if not program:
        return None
    steps = (
        '"$0" -r=FillDepressionsWangAndLiu --fix_flats --dem="$1" -o="$2" --compress_rasters=false'
        ' && "$0" -r=D8FlowAccumulation -i="$2" -o="$3" --compress_rasters=false'
    )
    run = bench.best("sh", "-c", steps, program, terrain(4096), WORK / "filled.tif", WORK / "whitebox.tif")
    show("WhiteboxTools, fill and accumulate, 4096²", run)
    return run


def run(bench: Bench) -> None:
    ours = bench.bake("drainage, 4096², 2 threads", terrain(4096), "--threads", 2)
    compare("WhiteboxTools / flowbake", whitebox(bench), ours)
    compare("GRASS / flowbake", bench.grass, ours)
    compare("1 thread / 2 threads", bench.bake("drainage, 4096², 1 thread", terrain(4096), "--threads", 1), ours)
