#!/usr/bin/env bash
# Runs the add-on's tests in Debian 13's Blender 4.3, where it installs as an extension. Needs root's rights.
# That system lacks our libraries, so the program is the download for Linux, which is built first.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/release.sh linux
scripts/install-packages.sh test
blender -b --python-exit-code 1 -P tests/integrations/in_blender_cache.py -- "$PWD/build-release"
scripts/debian-root.sh trixie blender python3-numpy xvfb xauth libgl1-mesa-dri libegl1 -- bash -euc '
  tar -xf /flowbake/build-release/linux/flowbake-*.tar.gz -C /opt --strip-components=1
  cd /flowbake/tests/integrations
  FLUID_CACHE=/flowbake/build-release/cache FLOWBAKE=/opt/flowbake python3 -B ../run_group.py test_addon'
