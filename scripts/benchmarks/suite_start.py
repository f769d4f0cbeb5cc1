"""Starting up."""
import os

from measure import BUILD, HERE, Bench, Word, baking, compare


def run(bench: Bench) -> None:
    earlier = os.environ.get("FLOWBAKE_EARLIER")
    small = baking(HERE.parents[1] / "examples/rapids/rapids.png", "--method", "slope")
    commands: dict[str, list[Word]] = {"--version": [BUILD / "flowbake", "--version"], "a bake of a small PNG": small}
    for label, command in commands.items():
        peer = {"by FLOWBAKE_EARLIER": [earlier, *command[1:]]} if earlier else {}
        now, *before = bench.in_turn({label: command} | peer)
        compare("this build / FLOWBAKE_EARLIER", now, before[0] if before else None)
