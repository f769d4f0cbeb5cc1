"""Input past a limit, and small files that claim to be huge, under caps on memory and processor time."""

import json
import os
import resource
import struct
import subprocess
import tempfile
import unittest
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

MIB = 1 << 20
PEAK_MIB = 200  # of which loading the libraries takes 70
CPU_SECONDS = 20
ADDRESS_SPACE = 6144 * MIB  # a raster within the limits is reserved, untouched, before its rows are read
PATTERN = {"type": "pattern", "kind": "uniform"}
FRAME = min((Path(__file__).resolve().parents[2] / "examples/pond/cache").rglob("*.vdb"))


def png(side: int) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 16, 0, 0, 0, 0)) +
            chunk(b"IDAT" + zlib.compress(bytes(64))) + chunk(b"IEND"))


def tiff(side: int, compression: int = 1, stored: int = 0) -> bytes:
    tags = {256: side, 257: side, 258: 16, 259: compression, 262: 1, 273: 8, 277: 1, 278: side,
            279: stored or min(2 * side * side, 1 << 31)}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4)


def exr(side: int) -> bytes:
    window = struct.pack("<4i", 0, 0, side - 1, side - 1)
    attributes = (("channels", "chlist", b"Y\0" + struct.pack("<4i", 2, 0, 1, 1) + b"\0"),
                  ("compression", "compression", b"\3"), ("dataWindow", "box2i", window),
                  ("displayWindow", "box2i", window), ("lineOrder", "lineOrder", b"\0"),
                  ("pixelAspectRatio", "float", struct.pack("<f", 1)), ("screenWindowCenter", "v2f", bytes(8)),
                  ("screenWindowWidth", "float", struct.pack("<f", 1)))
    return b"v/1\1\2\0\0\0" + b"".join(f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value
                                       for name, kind, value in attributes) + bytes(1 << 16)


def netcdf(side: int) -> bytes:
    def named(name: bytes, *numbers: int) -> bytes:
        return struct.pack(f">I4s{len(numbers)}I", len(name), name, *numbers)

    return (b"CDF\1" + struct.pack(">3I", 0, 10, 2) + named(b"y", side) + named(b"x", side) +
            struct.pack(">4I", 0, 0, 11, 1) + named(b"u", 2, 0, 1, 0, 0, 3, min(2 * side * side, 2**32 - 1), 96) +
            bytes(64))


def ascii_grid(side: int) -> bytes:
    return f"ncols {side}\nnrows {side}\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n".encode()


def raw_vrt(side: int) -> bytes:
    return f"""<VRTDataset rasterXSize="{side}" rasterYSize="{side}">
        <VRTRasterBand dataType="UInt16" band="1" subClass="VRTRawRasterBand">
        <SourceFilename relativeToVRT="1">dem.bin</SourceFilename></VRTRasterBand></VRTDataset>""".encode()


def dds(side: int) -> bytes:
    return b"DDS " + struct.pack("<4I56x2I4s40x", 124, 0x1007, side, side, 32, 4, b"ATI2") + bytes(64)


def ktx2(side: int) -> bytes:
    return b"\xabKTX 20\xbb\r\n\x1a\n" + struct.pack("<9I32x3Q64x", 141, 1, side, side, 0, 0, 1, 1, 0, 104,
                                                         side * side, side * side)


def astc(side: int) -> bytes:
    return b"\x13\xab\xa1\x5c\4\4\1" + 2 * side.to_bytes(3, "little") + b"\1" + bytes(64)


RASTERS: dict[str, Callable[[int], bytes]] = {
    "dem.png": png, "dem.tif": tiff, "zipped.tif": lambda side: tiff(side, 8), "dem.exr": exr, "dem.nc": netcdf,
    "dem.short.tif": lambda side: tiff(side, 8, stored=64),
    "dem.asc": ascii_grid, "dem.vrt": raw_vrt, "dem.dds": dds, "dem.ktx2": ktx2, "dem.astc": astc}


def apply_caps() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


class LimitsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, content: str | bytes) -> None:
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def check_job(self, job: dict[str, Any] | str, message: str, peak_mib: int = PEAK_MIB) -> None:
        self.write("job.json", job if isinstance(job, str) else json.dumps(job))
        with subprocess.Popen([os.environ["FLOWBAKE"], "bake", "job.json", "--threads", "2", "--no-cache"],
                              cwd=self.folder, stderr=subprocess.PIPE, text=True, errors="replace",
                              preexec_fn=apply_caps) as bake:
            assert bake.stderr
            said = bake.stderr.read()
            _, status, usage = os.wait4(bake.pid, 0)
            bake.returncode = os.waitstatus_to_exitcode(status)
        if "this build" in said:
            self.skipTest(said)
        self.assertEqual(bake.returncode, 1, said)
        self.assertRegex(said, f"error: .*{message}")
        self.assertLess(usage.ru_maxrss / 1024, peak_mib, said)
        self.assertEqual(list(self.folder.glob("out/job*")), [])

    def check_file(self, kind: str, name: str, content: str | bytes, message: str, peak_mib: int = PEAK_MIB,
                   **keys: Any) -> None:
        with self.subTest(name, kind=kind, message=message):
            self.write(name, content)
            self.check_job({"sources": [{"type": kind, "path": name, **keys}]}, message, peak_mib)

    def test_rasters(self) -> None:
        self.write("dem.bin", bytes(64))
        for side, message in ((40000, "(is too large; the limits are|cut short)"), (16384, "cut short")):
            for name, make in RASTERS.items():
                self.check_file("terrain", name, make(side), rf"(dem|zipped)\..*{message}")
            self.check_file("sim", "wind.tif", tiff(side), f"wind.tif.*{message}", u=1, v="dem.png")
            self.write("heights.json", json.dumps({"width": side, "height": side, "bbp": 16}))
            self.check_file("terrain", "heights.r16", bytes(64), f"heights.r16.*{message}")
            self.write("envi.hdr", f"ENVI\nsamples = {side}\nlines = {side}\nbands = 1\ndata type = 2\n")
            self.check_file("terrain", "envi.img", bytes(64), f"envi.img.*{message}")
        self.check_file("terrain", "dem.png", png(32770), "32770 x 32770 cells is too large; the limits are")

    def test_vector_fields(self) -> None:
        for side, message in ((513, "past the limit of"), (512, "cut short")):
            self.check_file("sim", "a.fga", f"{side},{side},{side},0,0,0,1,1,1,1,0,0", f"a.fga.*{message}")
            self.check_file("sim", "a.vf", b"VF_V" + struct.pack("<3H", side, side, side), f"a.vf.*{message}")

    def test_lengths_in_a_vdb(self) -> None:
        whole = FRAME.read_bytes()
        places = [whole.index(text) - 4 for text in (b"Tree_", b"file_bbox_min", b"vec3i")]
        places += [whole.index(b"string") + 6, whole.index(b"__delayedload") + 17, whole.index(b"UniformScale") - 4]
        for at in places:
            self.check_file("sim", "a.vdb", whole[:at] + struct.pack("<I", 2**31 - 1) + whole[at + 4:],
                            "a.vdb: the file is damaged or cut short .it states a length")

    def test_points(self) -> None:
        points = "has more than the limit of 5000000 points"
        self.check_file("spline", "rows.csv", "x,y\n" + "1,2\n" * 5_000_001, points)
        self.check_file("spline", "wide.csv", "x,y\n1,2\n" + "," * 20_000_000, "wide.csv:3: .* 16384 columns")
        self.check_file("spline", "many.obj", "v 0 0 0\n" * 5_000_002, points)
        knots = "parm u " + " ".join(map(str, range(1002))) + "\n"
        curve = "v 0 0 0\ncstype bspline\ndeg 1\ncurv 0 1" + " 1" * 1000 + "\n"
        # Curves are counted as they are drawn, so these take the memory of the limit.
        self.check_file("spline", "curves.obj", curve + knots * 1000, points, peak_mib=400)
        self.check_file("spline", "long.svg", f"<svg><path d='M0 0{'t1 1' * 2_000_000}'/></svg>", points, peak_mib=400)

    def test_size_of_text(self) -> None:
        for name in ("a.csv", "a.obj", "a.svg", "a.geojson", "a.tscn"):
            with (self.folder / name).open("wb") as file:
                file.truncate(300 * MIB)
            self.check_job({"sources": [{"type": "spline", "path": name}]}, f"{name}: .*the limit is 256 MiB")

    def test_clones_and_nesting_in_a_drawing(self) -> None:
        groups = "".join(f"<g id='g{i + 1}'>" + f"<use href='#g{i}'/>" * 10 + "</g>" for i in range(12))
        self.check_file("spline", "clones.svg", f"<svg><path id='g0' d='M0 0h1'/>{groups}</svg>", "1000000 elements")
        self.check_file("spline", "deep.svg", "<svg>" + "<g>" * 100_000 + "</g>" * 100_000 + "</svg>", "too deeply")

    def test_instances_in_a_godot_scene(self) -> None:
        def scene(inner: str, copies: int) -> str:
            return (f'[gd_scene]\n[ext_resource type="PackedScene" path="{inner}" id=1]\n[node name="A"]\n' +
                    "".join(f'[node name="{i}" parent="." instance=ExtResource(1)]\n' for i in range(copies)))

        self.write("0.tscn", '[gd_scene]\n[node name="A"]\n')
        for i in range(1, 9):
            self.write(f"{i}.tscn", scene(f"{i - 1}.tscn", 10))
        self.check_file("spline", "forest.tscn", scene("8.tscn", 10), "limit of 1000000 nodes", peak_mib=400)
        self.check_file("spline", "self.tscn", scene("self.tscn", 1), "nested more than 100 deep")

    def test_shapefile_that_claims_many_points(self) -> None:
        def header(words: int) -> bytes:
            return struct.pack(">I20xI", 9994, words) + struct.pack("<2I64x", 1000, 3)

        self.write("a.shx", header(54) + struct.pack(">2I", 50, 40))
        self.check_file("spline", "a.shp", header(94) + struct.pack(">2I", 1, 40) +
                        struct.pack("<I32x3I32x", 3, 1, 40_000_000, 0), "a.shp: is damaged or cut short")

    def test_gltf(self) -> None:
        for length, count, message in ((1 << 30, 3, "the limit is 256 MiB"), (36, 1 << 30, "limit of 5000000 points"),
                                       (36, 4_000_000, "past the end of its buffer")):
            self.write("a.bin", bytes(36))
            self.write("a.gltf", json.dumps({
                "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": count}],
                "bufferViews": [{"buffer": 0, "byteLength": length}],
                "buffers": [{"uri": "a.bin", "byteLength": length}]}))
            self.check_job({"sources": [PATTERN], "obstacles": [{"path": "a.gltf"}]}, f"a.gltf: .*{message}")

    def test_texture_size(self) -> None:
        for size, limit in ((16385, 16384), ([8, 10**9], 32768)):
            self.check_job({"sources": [PATTERN], "canvas": {"size": size}}, f"canvas.size.*{limit}")
        self.check_job({"sources": [PATTERN], "finish": {"blur": "1000m"}}, "finish.blur.*256")

    def test_frames(self) -> None:
        self.write("a.0001.vdb", FRAME.read_bytes())
        self.check_job({"sources": [{"type": "sim", "path": "a.####.vdb", "frames": [1, 100_001]}]}, "limit of 100000")
        self.write("a.999999999.vdb", FRAME.read_bytes())
        self.check_job({"sources": [{"type": "sim", "path": "a.####.vdb"}]}, "limit of 100000")

    def test_job_size_and_nesting(self) -> None:
        self.check_job("{" + " " * 16 * MIB + "}", "job.json: .*at most 16 MiB")
        self.check_job("[" * 1_000_000, "job.json.*nested more than 32 deep")
        self.check_job("[" + "0," * 2_000_000 + "0]", "job.json.*more than 1048576 values", peak_mib=400)
        for i in range(40):
            self.write(f"{i}.json", json.dumps({"extends": f"{i + 1}.json"}))
        self.check_job({"extends": "0.json"}, "more than 32 files in a chain")
