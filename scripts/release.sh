#!/usr/bin/env bash
# Usage: scripts/release.sh linux|windows
# Builds a download into build-release/SYSTEM, on Debian 12. The one for Windows also needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
system=${1:-}
if [[ $system != linux && $system != windows ]]; then
  echo "Usage: $0 linux|windows" >&2
  exit 2
fi

scripts/install-packages.sh build release "${system/windows/mingw}"
cmake -S cmake/release -B "build-release/$system" -G Ninja -DSYSTEM="$system" -DMIRROR="$(scripts/debian-mirror.sh)" \
  -DARCHIVES="$PWD/build-release/archives"
cmake --build "build-release/$system"
ls "build-release/$system"/flowbake-*
