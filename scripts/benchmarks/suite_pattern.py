"""A curl that tiles, with and without a rock to solve round."""
import json

from measure import WORK, Bench


def run(bench: Bench) -> None:
    canvas = {"size": 2048, "bounds": [0, 0, 100, 100], "wrap": True}
    path = WORK / "curl.flow.json"
    WORK.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"canvas": canvas, "sources": [{"type": "pattern", "kind": "curl"}]}))
    bench.bake("a wrapped 2048² curl", path)
    bench.bake("the same with one rock", path, "--set", 'obstacles=[{"circle": [50, 50, 4]}]')
