#!/usr/bin/env bash
# Usage: scripts/build.sh [CMAKE_OPTION...]
# Builds build/flowbake, or with FLOWBAKE_PRESET=sanitize, build-sanitize/flowbake.
set -euo pipefail
cd "$(dirname "$0")/.."
preset=${FLOWBAKE_PRESET:-release}

echo "Checking for the compiler and the libraries."
scripts/install-packages.sh build
# With paths relative to the checkout, ccache serves every other checkout too.
if command -v ccache >/dev/null && [[ -z $(ccache --get-config base_dir) ]]; then export CCACHE_BASEDIR=$PWD; fi
cmake --preset "$preset" --log-level=WARNING -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache || true)" "$@"
echo "Compiling. The first time takes about eight minutes on two cores."
cmake --build --preset "$preset" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target flowbake
