#!/usr/bin/env bash
# Builds flowbake, bakes the examples to build/examples, and names the live previews to open.
set -euo pipefail
cd "$(dirname "$0")/.."

FLOWBAKE_PRESET=release scripts/build.sh
build/flowbake bake examples -o build/examples
echo
echo "Open these in a browser. Beside each is a still picture, NAME_preview.png."
find "$PWD/build/examples" -name '*_preview.html' | sort | sed 's/^/  /'
