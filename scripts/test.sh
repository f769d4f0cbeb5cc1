#!/usr/bin/env bash
# Usage: scripts/test.sh [CTEST_OPTION...]
# Builds and runs the tests. FLOWBAKE_DATA names a folder of real inputs; without it their tests show as skipped.
# FLOWBAKE_PRESET=sanitize adds the address and undefined-behaviour sanitizers.
set -euo pipefail
if [[ -n ${FLOWBAKE_DATA:-} ]]; then
  FLOWBAKE_DATA=$(realpath -m "$FLOWBAKE_DATA") # the tests run in another folder
fi
cd "$(dirname "$0")/.."
preset=${FLOWBAKE_PRESET:-release}

scripts/install-packages.sh build test
scripts/install-node-packages.sh || echo "The render tests will show as skipped." >&2
scripts/build.sh -DFLOWBAKE_TESTS=ON -DFLOWBAKE_WARNINGS_AS_ERRORS="${FLOWBAKE_WARNINGS_AS_ERRORS:-OFF}"
cmake --build --preset "$preset" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
FLOWBAKE_CACHE=off ctest --preset "$preset" --parallel "$(nproc)" "$@"
