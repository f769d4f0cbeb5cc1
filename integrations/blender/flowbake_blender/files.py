"""Writes a job's inputs. Nothing here touches Blender's data, so it can run beside the interface."""

import contextlib
import gzip
import os
import shutil
from pathlib import Path
from typing import Any, Callable

import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from .geometry import Array, Triangles

Step = Callable[[float], None]  # is told the share that is done, and raises once the bake is cancelled

DOMAIN_MATRIX = slice(84, 148)  # its bytes in a frame's config file


def write_obj(meshes: list[Triangles], file: Path, step: Step) -> None:
    first = 1
    with file.open("w", newline="\n") as stream:
        for number, mesh in enumerate(meshes):
            step(number / len(meshes))
            np.savetxt(stream, mesh.points, "v %.9g %.9g %.9g")
            if mesh.uvs is None:
                np.savetxt(stream, mesh.corners + first, "f %d %d %d")
            else:
                np.savetxt(stream, mesh.uvs, "vt %.9g %.9g")
                corners = np.column_stack([mesh.corners.ravel() + first, np.arange(len(mesh.uvs)) + 1])
                np.savetxt(stream, corners.reshape(-1, 6), "f %d/%d %d/%d %d/%d")
            first += len(mesh.points)


def write_heights(ground: Triangles, size: list[int], file: Path, step: Step) -> None:
    """The top of the mesh at even steps over its bounds, from the south, with NaN where there is none."""
    low, high = ground.points.min(axis=0), ground.points.max(axis=0)
    tree = BVHTree.FromPolygons((ground.points - low).tolist(), ground.corners.tolist(), all_triangles=True)
    width, length, relief = (high - low).tolist()
    inset = 2e-6  # or a ray could pass the mesh's own edge
    eastings, northings = (np.linspace(0, 1, count).clip(inset, 1 - inset) * side
                           for count, side in zip(size, (width, length)))
    down, above = Vector((0, 0, -1)), relief + 1
    with file.open("wb") as stream:
        for y in northings:
            step(y / length)
            hits = (tree.ray_cast((x, y, above), down)[0] for x in eastings.tolist())
            stream.write((np.array([hit.z if hit else np.nan for hit in hits]) + low[2]).astype("<f4").tobytes())


def matrix_in(config: bytes) -> Array:
    return np.frombuffer(config[DOMAIN_MATRIX], "<f4").reshape(4, 4).T


def config_of(frame: Path) -> Path:
    return frame.parents[1] / "config" / f"config_{frame.stem.rpartition('_')[2]}.uni"


def write_cache(frames: list[Path], shown: Path, matrix: Any, share: bool, folder: Path, step: Step) -> None:
    """Each frame records where the domain stood. All are moved so that the one `shown` stands at `matrix`."""
    change = np.array(matrix) @ np.linalg.inv(matrix_in(gzip.decompress(config_of(shown).read_bytes())))
    shutil.rmtree(folder, ignore_errors=True)
    for part in ("data", "config"):
        (folder / part).mkdir(parents=True)
    for number, frame in enumerate(frames):
        step(number / len(frames))
        copy = folder / "data" / frame.name
        config = bytearray(gzip.decompress(config_of(frame).read_bytes()))
        config[DOMAIN_MATRIX] = (change @ matrix_in(config)).T.astype("<f4").tobytes()
        config_of(copy).write_bytes(gzip.compress(config, mtime=0))
        if share:
            with contextlib.suppress(OSError):  # as across drives
                os.link(frame, copy)
        if not copy.exists():
            shutil.copy2(frame, copy)
