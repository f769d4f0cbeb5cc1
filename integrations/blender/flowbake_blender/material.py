"""A node group that moves a pattern as the preset says, and a material round it that the artist may change.

docs/shaders.md explains the dual-phase flow.
"""

import math
from typing import Any

import bpy

from .geometry import metres_per_unit
from .job import DEEPEST
from .nodes import Nodes

OUTPUTS = {"Pattern": "Float", "Foam": "Float", "Mask": "Float", "Depth": "Float", "Speed": "Float", "Normal": "Vector"}
RIPPLES_PER_TILE = 7
RIPPLE_HEIGHT = 0.012  # of a tile
SECOND_LAYER_SHIFT = (0.37, 0.21, 0)
LEAP = (0.375, 0.125, 0)  # of a layer at each reset
STEEPEST = 0.3  # the cosine of the slope up to which the pattern follows a fall


def add_clock(nodes: Nodes, scene: Any) -> Any:
    """Seconds. The expression is one that Blender works out even where scripts may not run."""
    seconds = nodes.add("Value")[0]
    driver = seconds.driver_add("default_value").driver
    for name in ("fps", "fps_base"):
        variable = driver.variables.new()
        variable.name = name
        target = variable.targets[0]
        target.id_type, target.id, target.data_path = "SCENE", scene, f"render.{name}"
    driver.expression = "frame * fps_base / fps"
    return seconds


def carried_noise(nodes: Nodes, place: Any, travel: Any, clock: Any, jitter: Any) -> Any:
    """Two layers half a cycle apart, each of which weighs nothing as it snaps back. Places are in tiles.

    The jitter keeps the surface from pulsing as one. It shifts only the resets, or its slope would change the speed.
    """
    clock, rest = nodes.math("ADD", clock, jitter), nodes.math("ADD", jitter, 0.5)
    total, squares = 0.0, 0.0
    for lag, shift in ((0, (0, 0, 0)), (0.5, SECOND_LAYER_SHIFT)):
        own = nodes.math("ADD", clock, lag)
        phase = nodes.math("FRACT", own)
        start = nodes.vector("MULTIPLY_ADD", nodes.math("FLOOR", own), LEAP, nodes.vector("ADD", place, shift))
        read = nodes.vector("MULTIPLY_ADD", travel, nodes.math("SUBTRACT", rest, phase), start)
        noise = nodes.add("TexNoise", {"Vector": read, "Scale": RIPPLES_PER_TILE, "Detail": 4, "Roughness": 0.7})[0]
        wave = nodes.math("SINE", nodes.math("MULTIPLY", phase, math.pi))
        weight = nodes.math("MULTIPLY", wave, wave)
        total = nodes.math("MULTIPLY_ADD", nodes.math("SUBTRACT", noise, 0.5), weight, total)
        squares = nodes.math("MULTIPLY_ADD", weight, weight, squares)
    return nodes.math("MULTIPLY_ADD", total, nodes.math("INVERSE_SQRT", squares), 0.5)


def down_the_falls(nodes: Nodes, place: Any, travel: Any, tiles_per_unit: float) -> tuple[Any, Any]:
    """UVs that are seen from above leave a fall no room, so there the pattern also runs through its height."""
    geometry = nodes.add("NewGeometry")
    place = nodes.vector("MULTIPLY_ADD", geometry["Position"], (0, 0, tiles_per_unit), place)
    upright = nodes.vector("DOT_PRODUCT", geometry["Normal"], (0, 0, 1))
    upright = nodes.math("MULTIPLY", nodes.math("SIGN", upright),
                         nodes.math("MAXIMUM", nodes.math("ABSOLUTE", upright), STEEPEST))
    drop = nodes.math("DIVIDE", nodes.vector("DOT_PRODUCT", geometry["Normal"], travel), upright)
    return place, nodes.vector("MULTIPLY_ADD", drop, (0, 0, -1), travel)


def new_group(name: str) -> Any:
    group = bpy.data.node_groups.new(name, "ShaderNodeTree")
    for output, kind in OUTPUTS.items():
        if bpy.app.version >= (4, 0):
            group.interface.new_socket(output, in_out="OUTPUT", socket_type="NodeSocket" + kind)
        else:
            group.outputs.new("NodeSocket" + kind, output)
    return group


def fill_group(scene: Any, preset: dict[str, Any], uv_map: str) -> None:
    settings, properties, encoding = scene.flowbake, preset["properties"], preset["encoding"]
    settings.group.animation_data_clear()
    settings.group.nodes.clear()
    nodes = Nodes(settings.group)
    uv = nodes.add("UVMap", uv_map=uv_map)[0]
    flow, aux, depth = (nodes.add("TexImage", {0: uv}, image=image, extension="EXTEND")["Color"]
                        for image in (settings.flow, settings.aux, settings.depth))
    baked_foam, _, noise = nodes.add("SeparateXYZ", {0: aux})
    gain, neutral = 255 / encoding["range"], encoding["neutral"] / encoding["range"]
    share = nodes.vector("MULTIPLY_ADD", flow, (gain, gain, 0), (-neutral, -neutral, 0))

    tile = preset["tile_size"] / metres_per_unit(scene)
    across, along, east, north = properties["_BaseMap_ST"]
    place = nodes.vector("MULTIPLY_ADD", uv, (across, along, 0), (east, north, 0))
    travel = nodes.vector("MULTIPLY", share, [properties["_FlowStrength"]] * 3)
    if not uv_map:
        place, travel = down_the_falls(nodes, place, travel, 1 / tile)
    pattern = carried_noise(nodes, place, travel, nodes.math("MULTIPLY", add_clock(nodes, scene), properties["_Speed"]),
                            nodes.math("MULTIPLY", nodes.math("SUBTRACT", noise, 0.5), properties["_PhaseNoise"]))

    froth = nodes.math("SQRT", baked_foam)
    foam = nodes.ramp(nodes.math("MULTIPLY_ADD", froth, 0.3, pattern), 0.66, 0.82)
    nodes.add("NodeGroupOutput", {
        "Pattern": pattern, "Foam": nodes.math("MULTIPLY", foam, nodes.ramp(froth, 0, 0.2)),
        "Mask": nodes.ramp(nodes.vector("DOT_PRODUCT", flow, (0, 0, 1)), 0, 0.6),
        "Depth": nodes.vector("DOT_PRODUCT", depth, (DEEPEST, 0, 0)),
        "Speed": nodes.math("MULTIPLY", nodes.vector("LENGTH", share), encoding["max_speed"]),
        "Normal": nodes.add("Bump", {"Height": pattern, "Distance": RIPPLE_HEIGHT * tile})[0]})
    nodes.arrange()


def water_inputs(nodes: Nodes, flow: Any) -> dict[str, Any]:
    body = nodes.mix(nodes.ramp(flow["Depth"], 0, 1), (0.05, 0.17, 0.14, 1), (0.006, 0.05, 0.075, 1))
    body = nodes.vector("MULTIPLY", body, nodes.ramp(flow["Pattern"], 0.2, 0.8, 0.5, 1.5))
    opacity = nodes.math("MAXIMUM", nodes.ramp(flow["Depth"], 0, 0.4, 0.6, 0.95), flow["Foam"])
    return {"Base Color": nodes.mix(flow["Foam"], body, (0.85, 0.88, 0.88, 1)),
            "Roughness": nodes.ramp(flow["Foam"], 0, 1, 0.08, 0.6),
            "Alpha": nodes.math("MULTIPLY", opacity, flow["Mask"])}


def lava_inputs(nodes: Nodes, flow: Any) -> dict[str, Any]:
    heat = nodes.ramp(flow["Pattern"], 0.58, 0.3)
    glow = "Emission Color" if bpy.app.version >= (4, 0) else "Emission"
    return {"Base Color": (0.02, 0.015, 0.012, 1), "Roughness": 0.8, "Alpha": flow["Mask"],
            glow: nodes.mix(heat, (0.8, 0.02, 0, 1), (1, 0.25, 0.01, 1)),
            "Emission Strength": nodes.math("MULTIPLY", nodes.math("POWER", heat, 2), 4)}


def fill_material(material: Any, group: Any, look: str) -> None:
    material.use_nodes = True
    material.blend_method = "BLEND"
    material.node_tree.nodes.clear()
    nodes = Nodes(material.node_tree)
    flow = nodes.add("Group", node_tree=group)
    inputs = water_inputs(nodes, flow) if look == "water" else lava_inputs(nodes, flow)
    nodes.add("OutputMaterial", {0: nodes.add("BsdfPrincipled", {"Normal": flow["Normal"], **inputs})[0]})
    nodes.arrange()


def update_material(scene: Any, preset: dict[str, Any], uv_map: str) -> None:
    settings = scene.flowbake
    settings.group = settings.group or new_group(f"{preset['name']} flow")
    fill_group(scene, preset, uv_map)
    settings.material = settings.material or bpy.data.materials.new(preset["name"])
    if settings.material.get("flowbake_look") != preset["look"]:
        fill_material(settings.material, settings.group, preset["look"])
        settings.material["flowbake_look"] = preset["look"]
