"""The largest terrain, and the other sources at ten times their usual size. Making the terrain takes 10 GiB of memory,
and the cache 8 GiB of disk."""
import json

from measure import WORK, Bench, compare, made, terrain
from suite_cache import cache
from suite_spline import network


def run(bench: Bench) -> None:
    usual = bench.bake("drainage, 4096²", terrain(4096))
    once = Bench(1)
    large = once.bake("drainage, 16384²", terrain(16384))
    compare("16384² / 4096²", large, usual)
    print(f"      {large.mebibytes * 2**20 / 16384**2:.1f} bytes a cell")
    once.bake("slope, 16384²", terrain(16384), "--method", "slope")
    once.bake("1,000 lines, 2,000 rocks, 6400²", network(10), "--size", 6400)
    channel = made(WORK / "channel_1600/channel.flow.json", "make_channel.py", 1600, WORK / "channel_1600")
    once.bake("simulate, channel, 1600²", channel, "--set", "output.field=false")
    once.bake("mean of 48 frames of 552³, a tenth active", cache(552, 48))
    curl = WORK / "curl.flow.json"
    curl.write_text(json.dumps({"sources": [{"type": "pattern", "kind": "curl"}]}))
    once.bake("curl pattern, 6400²", curl, "--size", 6400)
    copy = WORK / "copy.flow.json"
    copy.write_text(json.dumps({"sources": [{"type": "flowmap", "path": "out/curl_flow.png"}]}))
    once.bake("existing flowmap, 6400²", copy)
