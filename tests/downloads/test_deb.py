"""The Debian package, really installed."""

import examples

INSTALL = """apt-get -qq update
DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends /flowbake/build/flowbake_*.deb >/dev/null"""


class Package(examples.Download):
    def test_apt_installs_it_in_a_bare_root_where_it_bakes(self) -> None:
        self.expect_the_examples(self.bake_in_bare_root("bookworm", INSTALL, "/usr/share/doc/flowbake/examples"))
