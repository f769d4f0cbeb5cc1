#!/usr/bin/env bash
# Builds flowbake, and packs it as build/flowbake_VERSION_ARCHITECTURE.deb.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh build package
FLOWBAKE_PRESET=release scripts/build.sh
cpack --config build/CPackConfig.cmake -B build
