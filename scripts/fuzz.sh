#!/usr/bin/env bash
# Usage: scripts/fuzz.sh [SECONDS [TARGET...]]
# Fuzzes each parser for SECONDS (default: 60) with libFuzzer and sanitizers. The targets are the folders of
# tests/fuzz/inputs. Logs, faults and the inputs found so far are kept in build-fuzz/TARGET.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-60}
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "Usage: scripts/fuzz.sh [SECONDS [TARGET...]]" >&2
  exit 2
fi
targets=("${@:2}")
((${#targets[@]} > 0)) || mapfile -t targets < <(ls tests/fuzz/inputs)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

scripts/install-packages.sh build fuzz
FLOWBAKE_PRESET=release scripts/build.sh
CC=clang-19 CXX=clang++-19 cmake -B build-fuzz -G Ninja --log-level=WARNING -DFLOWBAKE_FUZZ=ON -DCMAKE_BUILD_TYPE=None
cmake --build build-fuzz --parallel "$jobs" --target flowbake_fuzz

fuzz() {
  local seconds=$1 target=$2 folder=build-fuzz/$2
  mkdir -p "$folder/found"
  if FLOWBAKE_FUZZ_TARGET=$target build-fuzz/flowbake_fuzz -max_total_time="$seconds" -max_len=4096 -timeout=30 \
    -malloc_limit_mb=512 -artifact_prefix="$folder/" "$folder/found" "tests/fuzz/inputs/$target" 2>"$folder/log"; then
    echo "$target: $(tail -n 1 "$folder/log")"
  else
    echo "$target: FAULT. See $folder/log"
    return 1
  fi
}
export -f fuzz
# The parsers read files, so those are best kept in memory.
if [[ -w /dev/shm ]]; then export TMPDIR=${TMPDIR:-/dev/shm}; fi
printf '%s\0' "${targets[@]}" | xargs -0 -n 1 -P "$jobs" bash -c 'fuzz "$@"' fuzz "$seconds"
