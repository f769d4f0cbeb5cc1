#!/usr/bin/env bash
# Builds flowbake, bakes the examples to build/examples, and names the live previews to open.
set -euo pipefail
cd "$(dirname "$0")/.."

echo "Step 1 of 2: building the program alone, with no tests. A download needs no build: see docs/install.md."
FLOWBAKE_PRESET=release scripts/build.sh
echo
echo "Step 2 of 2: baking the examples."
build/flowbake bake examples -o build/examples
echo
echo "Open these in a browser. Beside each is a still picture, NAME_preview.png."
find "$PWD/build/examples" -name '*_preview.html' | sort | sed 's/^/  /'
