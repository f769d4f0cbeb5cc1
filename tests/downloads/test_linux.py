"""The tarball, in another release of Debian that has none of our packages."""

import examples

INSTALL = """mkdir '/opt/any folder' && cd '/opt/any folder'
tar -xf /flowbake/build-release/linux/flowbake-*.tar.gz --strip-components=1
ln -s "$PWD/flowbake" /usr/bin/flowbake
test -s licences/gdal/LICENSE.TXT -a -s licences/glibc/LGPL-2.1 -a -s flowbake_blender.zip
if ldd flowbake; then exit 1; fi
echo '{"type": "LineString", "coordinates": [[15, 60], [15.01, 60]]}' >/tmp/a.geojson
PROJ_LIB=/nowhere flowbake inspect /tmp/a.geojson --set sources.0.crs=EPSG:4258 | grep ETRS89"""


class Tarball(examples.Download):
    def test_it_bakes_every_example_in_a_bare_root(self) -> None:
        self.expect_the_examples(self.bake_in_bare_root("trixie", INSTALL, "examples"))
