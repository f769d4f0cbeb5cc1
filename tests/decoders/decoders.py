"""Textures as other people's decoders see them: arrays of rows, columns and channels, in codes from 0 to 255."""

import struct
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Codes = NDArray[np.float64]


def run(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise AssertionError(f"{command} ended with {done.returncode}:\n{done.stdout}")
    return done.stdout


def pillow(file: Path) -> Codes:
    with Image.open(file) as image:
        return np.atleast_3d(np.asarray(image, dtype=np.float64))


def oiio(file: Path, level: int = 0) -> Codes:
    """Goes through a float TIFF for each channel, which Pillow can read."""
    with tempfile.TemporaryDirectory() as folder:
        read: list[str | Path] = ["oiiotool", "--no-autopremult", "-i:type=float", file]
        run(*read, "--selectmip", str(level), "--label", "top", "-d", "float",
            *[word for c in range(4) for word in ("top", "--ch", str(c), "-o", f"{folder}/{c}.tif")])
        return 255 * np.dstack([pillow(Path(folder, f"{c}.tif")) for c in range(4)])


def astcenc(file: Path) -> Codes:
    run("astcenc", "-dl", file, file.with_suffix(".decoded.png"))
    return pillow(file.with_suffix(".decoded.png"))


def decode_bc5(blocks: bytes, width: int, height: int) -> Codes:
    return np.asarray(Image.frombytes("RGB", (width, height), blocks, "bcn", (5, "BC5")), dtype=np.float64)


def ktx2_levels(file: Path) -> list[Codes]:
    """Parses the container as its specification lays it out, and has Pillow or astcenc decode the blocks."""
    data = file.read_bytes()
    assert data[:12] == bytes.fromhex("AB4B5458203230BB0D0A1A0A")
    vk_format, type_size, width, height, depth, layers, faces, count, scheme = struct.unpack_from("<9I", data, 12)
    assert (type_size, depth, layers, faces, scheme) == (1, 0, 0, 1, 0)
    dfd_at, dfd_size, pairs_at, pairs_size, global_at, global_size = struct.unpack_from("<4I2Q", data, 48)
    assert (dfd_at, pairs_at, global_at, global_size) == (80 + 24 * count, dfd_at + dfd_size, 0, 0)
    model, side, block_bytes, samples = {
        141: (132, 4, 16, 2), 139: (131, 4, 8, 1), 157: (162, 4, 16, 1), 37: (1, 1, 4, 4)}[vk_format]
    linear = 1
    assert struct.unpack_from("<2I2H9B", data, dfd_at) == (
        dfd_size, 0, 2, 24 + 16 * samples, model, 0, linear, 0, side - 1, side - 1, 0, 0, block_bytes)

    levels = []
    end = len(data)
    for level in range(count):
        at, size, plain_size = struct.unpack_from("<3Q", data, 80 + 24 * level)
        w, h = max(1, width >> level), max(1, height >> level)
        assert size == plain_size == -(-w // side) * -(-h // side) * block_bytes
        assert at % block_bytes == 0 and at + size == end
        payload, end = data[at:end], at
        if vk_format == 141:
            levels.append(decode_bc5(payload, w, h))
        elif vk_format == 157:
            bare = file.with_suffix(".level.astc")
            bare.write_bytes(bytes.fromhex("13ABA15C040401") + b"".join(n.to_bytes(3, "little") for n in (w, h, 1)) + payload)
            levels.append(astcenc(bare))
        else:
            image = (Image.frombytes("L", (w, h), payload, "bcn", (4, "BC4")) if vk_format == 139
                     else Image.frombytes("RGBA", (w, h), payload))
            levels.append(np.atleast_3d(np.asarray(image, dtype=np.float64)))
    assert 0 <= end - (pairs_at + pairs_size) < block_bytes
    return levels
