#!/usr/bin/env bash
# Builds flowbake, bakes the examples to build/examples, and names the pictures to open.
set -euo pipefail
cd "$(dirname "$0")/.."

FLOWBAKE_PRESET=release scripts/build.sh
build/flowbake bake examples -o build/examples
echo
echo "Open these pictures:"
find "$PWD/build/examples" -name '*_preview.*' | sort | sed 's/^/  /'
