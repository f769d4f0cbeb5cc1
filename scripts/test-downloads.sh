#!/usr/bin/env bash
# Usage: scripts/test-downloads.sh [linux|windows|deb]...
# Builds each, and tries it as its users get it. All three take well over an hour the first time. Needs root's rights.
set -euo pipefail
cd "$(dirname "$0")/.."
(($# > 0)) || set -- linux windows deb

scripts/install-packages.sh test
scripts/build.sh # what the others are compared with
export FLOWBAKE=$PWD/build/flowbake FLOWBAKE_CACHE=off
unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT

# The program's own tests, on the unpacked program.
run_tests() {
  cmake -B "build-release/$1/flowbake" -DFLOWBAKE_PROGRAM="$2" --log-level=WARNING
  cmake --build "build-release/$1/flowbake"
  ctest --test-dir "build-release/$1/flowbake" --output-on-failure --parallel "$(nproc)"
}

for kind in "$@"; do
  if [[ $kind == deb ]]; then scripts/package.sh; else scripts/release.sh "$kind"; fi
  if [[ $kind == windows ]]; then
    scripts/install-packages.sh wine
    export WINEPREFIX=$PWD/build-release/wine WINEDEBUG=-all LC_ALL=C.UTF-8
    wineboot --init
    wineserver --wait && wineserver --persistent=600 # or it would start anew for each bake
    (cd "$unpacked" && cmake -E tar xf "$OLDPWD"/build-release/windows/flowbake-*.zip && mv flowbake-* "flowbake для Windows")
    export FLOWBAKE_EXE="$unpacked/flowbake для Windows/flowbake.exe"
  fi
  (cd tests/downloads && /usr/bin/python3 -B ../run_group.py "test_$kind")
  if [[ $kind == windows ]]; then run_tests windows "$PWD/tests/downloads/in-wine.sh"; fi
done
