"""Inputs that name a listener of our own on loopback. Each must reach it with --allow-network, and only then."""

import http.server
import json
import os
import subprocess
import tempfile
import threading
import unittest
import zipfile
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

GRID = "ncols 4\nnrows 4\nxllcorner 0\nyllcorner 0\ncellsize 1\n" + "4 3 2 1\n" * 4
LINE = {"type": "LineString", "coordinates": [[1000, 1000], [1100, 1000]]}


class Listener(http.server.ThreadingHTTPServer):
    """Counts connections of any protocol, and serves GRID as /dem.asc."""

    connections = 0

    def verify_request(self, request: Any, client_address: Any) -> bool:
        self.connections += 1
        return True


class Handler(http.server.BaseHTTPRequestHandler):
    timeout = 1  # a database's client waits for the server to speak

    def do_HEAD(self) -> None:
        self.send_response(200 if self.path == "/dem.asc" else 404)
        self.send_header("Content-Length", str(len(GRID) if self.path == "/dem.asc" else 0))
        self.end_headers()

    def do_GET(self) -> None:
        self.do_HEAD()
        if self.path == "/dem.asc":
            self.wfile.write(GRID.encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


def raster_vrt(source: str) -> str:
    """It states the source's size, so GDAL opens the source only when it reads."""
    return f"""<VRTDataset rasterXSize="4" rasterYSize="4"><VRTRasterBand dataType="Float32" band="1"><SimpleSource>
        <SourceFilename>{escape(source)}</SourceFilename><SourceBand>1</SourceBand>
        <SourceProperties RasterXSize="4" RasterYSize="4" DataType="Float32" BlockXSize="4" BlockYSize="1"/>
        </SimpleSource></VRTRasterBand></VRTDataset>"""


def vector_vrt(source: str) -> str:
    return f"""<OGRVRTDataSource><OGRVRTLayer name="rivers"><SrcDataSource>{escape(source)}</SrcDataSource>
        </OGRVRTLayer></OGRVRTDataSource>"""


def gml(prologue: str, schema: str) -> str:
    return f"""{prologue}<wfs:FeatureCollection xmlns:wfs="http://www.opengis.net/wfs" xmlns:a="urn:a"
        xmlns:gml="http://www.opengis.net/gml" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:schemaLocation="urn:a {escape(schema)}"><gml:featureMember><a:river><a:shape><gml:LineString>
        <gml:coordinates>1000,1000 1100,1000</gml:coordinates></gml:LineString></a:shape></a:river>
        </gml:featureMember></wfs:FeatureCollection>"""


class OfflineTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.listener = self.enterContext(Listener(("127.0.0.1", 0), Handler))
        threading.Thread(target=self.listener.serve_forever, args=[0.01], daemon=True).start()
        self.addCleanup(self.listener.shutdown)
        self.host = f"127.0.0.1:{self.listener.server_port}"
        self.url = f"http://{self.host}"

    def bake(self, name: str, text: str, source: dict[str, Any], *flags: str) -> subprocess.CompletedProcess[str]:
        (self.folder / name).write_text(text)
        job = {"sources": [{"path": name, **source}], "canvas": {"size": 16}, "output": {"preview": False}}
        (self.folder / "job.json").write_text(json.dumps(job))
        # No proxy and no credentials are inherited, and S3 is the listener too.
        environment = {"HOME": str(self.folder), "AWS_S3_ENDPOINT": self.host, "AWS_HTTPS": "NO",
                       "AWS_VIRTUAL_HOSTING": "FALSE", "AWS_NO_SIGN_REQUEST": "YES"}
        environment |= {key: value for key, value in os.environ.items() if key.startswith(("GDAL_D", "PROJ_DATA"))}
        self.listener.connections = 0
        return subprocess.run([os.environ["FLOWBAKE"], "bake", "job.json", *flags], cwd=self.folder, env=environment,
                              capture_output=True, text=True, errors="replace", timeout=120, check=False)

    def check_refused(self, name: str, text: str, kind: str = "terrain", **keys: Any) -> None:
        done = self.bake(name, text, {"type": kind, **keys})
        self.assertEqual(self.listener.connections, 0)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertRegex(done.stderr, f"{name}: .*network. Use a local copy, or pass --allow-network")
        done = self.bake(name, text, {"type": kind, **keys}, "--allow-network")
        self.assertGreater(self.listener.connections, 0, done.stderr)

    def test_raster_sources(self) -> None:
        for source in (f"/vsicurl/{self.url}/dem.asc", f"/vsicurl_streaming/{self.url}/dem.asc", f"{self.url}/dem.asc",
                       f"/vsicurl?url=http%3A%2F%2F{self.host}%2Fdem.asc", f"/vsizip//vsicurl/{self.url}/a.zip/dem.asc",
                       "/vsis3/bucket/dem.asc", f'NETCDF:"{self.url}/dem.nc":height', f"WMS:{self.url}/wms"):
            with self.subTest(source):
                self.check_refused("dem.vrt", raster_vrt(source))

    def test_nested_vrt_under_other_extensions(self) -> None:
        (self.folder / "inner.png").write_text(raster_vrt(f"/vsicurl/{self.url}/dem.asc"))
        (self.folder / "middle.asc").write_text(raster_vrt("inner.png"))
        self.check_refused("dem.tif", raster_vrt("middle.asc"))

    def test_raw_band(self) -> None:
        self.check_refused("dem.vrt", f"""<VRTDataset rasterXSize="4" rasterYSize="4">
            <VRTRasterBand dataType="Byte" band="1" subClass="VRTRawRasterBand">
            <SourceFilename relativeToVRT="0">/vsicurl/{self.url}/dem.asc</SourceFilename>
            </VRTRasterBand></VRTDataset>""")

    def test_tile_service(self) -> None:
        self.check_refused("tiles.xml", f"""<GDAL_WMS><Service name="TMS">
            <ServerUrl>{self.url}/${{z}}/${{x}}/${{y}}.png</ServerUrl></Service><DataWindow>
            <UpperLeftX>0</UpperLeftX><UpperLeftY>256</UpperLeftY><LowerRightX>256</LowerRightX>
            <LowerRightY>0</LowerRightY><TileLevel>0</TileLevel><TileCountX>1</TileCountX><TileCountY>1</TileCountY>
            </DataWindow><BlockSizeX>256</BlockSizeX><BlockSizeY>256</BlockSizeY></GDAL_WMS>""")

    def test_velocity_raster(self) -> None:
        (self.folder / "v.asc").write_text(GRID)
        self.check_refused("wind.vrt", raster_vrt(f"/vsicurl/{self.url}/dem.asc"), "sim", u=1, v="v.asc")

    def test_vector_sources(self) -> None:
        for source in (f"{self.url}/rivers.geojson", f"/vsicurl/{self.url}/rivers.shp", f"WFS:{self.url}/wfs",
                       f"PG:host=127.0.0.1 port={self.listener.server_port} dbname=a user=a gssencmode=disable"):
            with self.subTest(source):
                self.check_refused("rivers.gpkg", vector_vrt(source), "spline")

    def test_linked_coordinate_system(self) -> None:
        link = {"type": "link", "properties": {"href": f"{self.url}/crs", "type": "proj4"}}
        features = [{"type": "Feature", "properties": {}, "geometry": LINE}]
        self.check_refused("rivers.geojson",
                           json.dumps({"type": "FeatureCollection", "crs": link, "features": features}), "spline")

    def test_gml_is_read_without_its_remote_schema(self) -> None:
        text = gml("", f"{self.url}/wfs?SERVICE=WFS&VERSION=1.0.0&REQUEST=DescribeFeatureType&TYPENAME=a:river")
        done = self.bake("rivers.gml", text, {"type": "spline"})
        self.assertEqual((done.returncode, self.listener.connections), (0, 0), done.stderr)
        self.assertFalse((self.folder / "rivers.gfs").exists())

    def test_vrt_cannot_name_an_address_in_memory(self) -> None:
        done = self.bake("dem.vrt", raster_vrt("MEM:::DATAPOINTER=0x10,PIXELS=4,LINES=4"), {"type": "terrain"})
        self.assertEqual(done.returncode, 1, done.stderr)

    def test_xml_entities_are_not_fetched(self) -> None:
        for encoding in ("UTF-8", "ISO-8859-2"):  # GDAL gives the second to another parser
            prologue = f'<?xml version="1.0" encoding="{encoding}"?><!DOCTYPE a SYSTEM "{self.url}/a.dtd">'
            self.bake(f"{encoding}.gml", gml(prologue, "a.xsd"), {"type": "spline"})
            self.assertEqual(self.listener.connections, 0, encoding)

    def test_allowed_url_bakes_as_a_local_archive_does(self) -> None:
        with zipfile.ZipFile(self.folder / "dem.zip", "w") as archive:
            archive.writestr("dem.asc", GRID)
        textures = []
        for source in ("/vsizip/dem.zip/dem.asc", f"{self.url}/dem.asc"):
            flags = ["--allow-network"] if source.startswith("http") else []
            done = self.bake("dem.vrt", raster_vrt(source), {"type": "terrain", "method": "slope"}, *flags)
            self.assertEqual(done.returncode, 0, done.stderr)
            textures.append((self.folder / "out/job_flow.png").read_bytes())
        self.assertEqual(textures[0], textures[1])

    def test_message_leaves_out_the_query(self) -> None:
        done = self.bake("dem.vrt", raster_vrt(f"/vsicurl/{self.url}/dem.asc?key=secret"), {"type": "terrain"})
        self.assertIn(f"{self.url}/dem.asc", done.stderr)
        self.assertNotIn("secret", done.stderr)
