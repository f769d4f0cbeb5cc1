"""Jobs drawn from the schema, on a few small inputs. Most values are such as a user would write; some are extreme."""

import math
import random
import struct
from pathlib import Path
from typing import Any

Json = dict[str, Any]
SIDE = 32
# What the schema cannot tell: the file that suits each definition, and keys that only suit other files.
FILES = {"terrain": ["hills.asc", "hills.r16"], "spline": ["river.csv"], "drawn_rivers": ["river.csv"],
         "sim": ["wind.####.fga"], "flowmap": ["flow.ppm"], "canvas_mesh": ["ribbon.obj"], "": ["rock.obj"]}
LEFT_OUT = {"$schema", "name", "extends", "dir", "layer", "where", "crs", "grid", "surface_grid", "u", "v", "raw",
            "properties", "encoding", "components"}
RARE = {"mesh", "origin", "axes", "scale", "tiles", "frames", "height_range", "nodata", "terrain", "rivers", "height"}
PATTERN_KEYS = {"uniform": ["velocity"], "vortex": ["center", "radius", "speed"], "curl": ["scale", "speed", "seed"]}


def write_inputs(folder: Path) -> None:
    chance = random.Random(0)
    heights = [[12 - x / 4 + abs(y - 16 - 4 * math.sin(x / 5)) / 2 + chance.random() for x in range(SIDE)]
               for y in range(SIDE)]
    rows = "".join(" ".join(f"{height:.3f}" for height in row) + "\n" for row in heights)
    (folder / "hills.asc").write_text(f"ncols {SIDE}\nnrows {SIDE}\nxllcorner 0\nyllcorner 0\ncellsize 1\n{rows}")
    stored = [int(3 * height) for row in heights for height in row]
    (folder / "hills.r16").write_bytes(struct.pack(f"<{len(stored)}H", *stored))
    (folder / "river.csv").write_text("id,x,y\na,0,10\na,15,18\na,32,14\nb,6,30\nb,15,18\n")
    for frame in range(1, 5):
        vectors = "".join(f"{chance.uniform(50, 150):.1f},{chance.uniform(-50, 50):.1f},0," for _ in range(16))
        (folder / f"wind.{frame:04}.fga").write_text(f"4,4,1, 0,-3200,0, 3200,0,100,{vectors}")
    (folder / "flow.ppm").write_bytes(b"P6 8 8 255\n" + bytes(chance.randrange(256) for _ in range(192)))
    corners = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"
    (folder / "ribbon.obj").write_text("v 2 0 -8\nv 30 0 -8\nv 30 0 -24\nv 2 0 -24\n" + corners)
    (folder / "rock.obj").write_text("v 10 0 -10\nv 20 0 -10\nv 20 0 -20\nv 10 0 -20\n" + corners)


def agreeing(keys: Json, owner: str) -> Json:
    """Mends the commonest breaches of the rules between keys, which the schema does not hold."""
    idle = [key for own in PATTERN_KEYS.values() for key in own
            if key not in PATTERN_KEYS.get(keys.get("kind", ""), own)]
    idle += ["axes", "origin"] * ("path" not in keys) + ["scale"] * ("path" not in keys and owner != "pattern")
    idle += ["radius", "steer"] * (owner == "edit" and "line" not in keys)
    kept = {key: value for key, value in keys.items() if key not in idle}
    if owner == "edit" and not kept.keys() & {"speed", "steer", "swirl", "foam"}:
        kept["dry"] = True
    if not 0 <= kept.get("weight", 1) <= 1:
        kept["blend"] = "add"
    return kept


class Drawer:
    def __init__(self, schema: Json, seed: int) -> None:
        self.schema = schema
        self.chance = random.Random(seed)

    def job(self) -> Json:
        job: Json = self.value(self.schema, "", "")
        job.setdefault("canvas", {})["size"] = self.chance.choice([1, 7, 33, 48, [40, 3], [24, 64], 64, 64])
        job.setdefault("output", {})["field"] = True
        job["output"].setdefault("preview", False)
        return job

    def value(self, rule: Json, key: str, owner: str) -> Any:
        if "$ref" in rule:
            name = rule["$ref"].rpartition("/")[2]
            return self.value(self.schema["$defs"][name], key, name)
        if "anyOf" in rule:
            return self.value(self.chance.choice(rule["anyOf"]), key, owner)
        if "const" in rule or "enum" in rule:
            return self.chance.choice(rule.get("enum", [rule.get("const")]))
        if rule.get("format") == "path":
            return "water" if key == "look" else self.chance.choice(FILES.get(owner, FILES[""]))
        return getattr(self, "draw_" + rule["type"])(rule, key, owner)

    def draw_object(self, rule: Json, _key: str, owner: str) -> Json:
        choices = [choice["required"][0] for choice in rule.get("oneOf", [])]
        needed = rule.get("required", []) + self.chance.sample(choices, min(1, len(choices)))
        share = 0.4 if rule is self.schema or owner in ("edit", "pattern") else 0.15
        keys = [key for key in rule["properties"] if key in needed or (owner, key) == ("sim", "path") or
                key not in LEFT_OUT and key not in choices and self.chance.random() < (0.04 if key in RARE else share)]
        drawn = {key: "pack" if key == "name" else self.value(rule["properties"][key], key, owner) for key in keys}
        return agreeing(drawn, owner)

    def draw_array(self, rule: Json, key: str, owner: str) -> list[Any]:
        least = rule.get("minItems", 1)
        count = min(rule.get("maxItems", 99), least + self.chance.choice([0, 0, 1, 2]))
        items = [self.value(rule["items"], key, owner) for _ in range(count)]
        return sorted(items) if key in ("bounds", "frames", "height_range") else items

    def draw_number(self, rule: Json, key: str, _owner: str) -> float:
        low = rule.get("minimum", rule.get("exclusiveMinimum", -1e9) + 1e-9)
        high = rule.get("maximum", 1e9)
        if self.chance.random() < (0.1 if "maximum" in rule else 0.02):
            return float(self.chance.choice([low, high, max(low, 0)]))
        usual = math.exp(self.chance.uniform(-2, 2)) * (rule.get("default") or 1)
        return float(min(high, max(low, round(usual if "maximum" in rule else self.chance.uniform(0, SIDE), 3))))

    def draw_integer(self, rule: Json, _key: str, _owner: str) -> int:
        return int(min(rule["maximum"], max(rule["minimum"], self.chance.randrange(5))))

    def draw_boolean(self, _rule: Json, _key: str, _owner: str) -> bool:
        return self.chance.random() < 0.5

    def draw_string(self, _rule: Json, _key: str, _owner: str) -> str:
        return f"{self.chance.uniform(0, 3):.2f}m"
