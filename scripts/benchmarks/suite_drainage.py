"""A whole drainage bake, against peers that only fill, route and accumulate."""
from measure import WORK, Bench, baking, compare, terrain
from peers import peer

WHITEBOX_STEPS = (
    '"$0" -r=FillDepressionsWangAndLiu --fix_flats --dem="$1" -o="$2" --compress_rasters=false'
    ' && "$0" -r=D8FlowAccumulation -i="$2" -o="$3" --compress_rasters=false'
)


def run(bench: Bench) -> None:
    default = ("--set", "output.preview=true")
    commands = {"drainage, 4096², 1 thread": baking(terrain(4096), "--threads", 1, *default),
                "drainage, 4096², 2 threads": baking(terrain(4096), "--threads", 2, *default),
                "drainage, 4096², no previews": baking(terrain(4096), "--threads", 2),
                "drainage, 4096², no previews, --for-level": baking(terrain(4096), "--threads", 2, "--for-level")}
    if program := peer("whitebox_tools", "whitebox_tools"):
        commands["WhiteboxTools, fill and accumulate, 4096²"] = [
            "sh", "-c", WHITEBOX_STEPS, program, terrain(4096), WORK / "filled.tif", WORK / "whitebox.tif"]
    one, two, alone, for_level, *whitebox = bench.in_turn(commands)
    compare("1 thread / 2 threads", one, two)
    compare("--for-level / the flowmap alone", for_level, alone)
    compare("with previews / the flowmap alone", two, alone)
    compare("WhiteboxTools / flowbake", whitebox[0] if whitebox else None, two)
    compare("WhiteboxTools / the flowmap alone", whitebox[0] if whitebox else None, alone)
    compare("GRASS / flowbake", bench.grass, two)
