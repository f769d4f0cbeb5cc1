#!/usr/bin/env bash
# Usage: scripts/lint.sh [FILE...]
# Runs clang-format, clang-tidy, shellcheck, mypy, flake8, tsc and ESLint on the given files, or on the whole project.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
files=()
for file in "$@"; do
  files+=("$(realpath -e --relative-to="$root" "$file")")
done
cd "$root"

scripts/install-packages.sh build test lint mingw
if (($# == 0)); then
  listing=$(git ls-files --cached --others --exclude-standard)
  mapfile -t files <<<"$listing"
fi

cpp=() sources=() windows=() shell=() python=() javascript=() typed=()
for file in "${files[@]}"; do
  [[ -f $file ]] || continue
  case "$file:$(head -n 1 "$file" | tr -d '\0')" in
    *_windows.cpp:*) cpp+=("$file") windows+=("$file") ;;
    *.cpp:*) cpp+=("$file") sources+=("$file") ;;
    *.hpp:*) cpp+=("$file") ;;
    *:'#!'*sh) shell+=("$file") ;;
    *.js:*) javascript+=("$file") typed+=("$file") ;;
    *.ts:*) typed+=("$file") ;;
    *.py:* | *:'#!'*python3) python+=("$file") ;;
  esac
done

# clang-tidy has a build folder of its own, because it cannot read GCC's precompiled header or tuning flags.
# From version 22 it skips system headers, which took most of its time.
tidy() {
  cmake -B build-lint -G Ninja -DFLOWBAKE_TESTS=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON \
    -DCMAKE_BUILD_TYPE=RelWithDebInfo >/dev/null || return
  printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 -p build-lint --quiet --extra-arg=-fno-caret-diagnostics
}

tidy_for_windows() {
  local headers
  headers=$(x86_64-w64-mingw32-g++-posix -print-file-name=include)/c++
  clang-tidy-22 --quiet "$@" -- --target=x86_64-w64-mingw32 -std=c++20 -fno-caret-diagnostics -I. -isystem "$headers" \
    -isystem "$headers/x86_64-w64-mingw32" -idirafter /usr/include
}

# The scripts share their types, so tsc always reads them all.
check_types() {
  scripts/install-node-packages.sh && tests/render/node_modules/.bin/tsc --checkJs --strict -p tests/render
}

status=0
((${#cpp[@]} == 0)) || clang-format-19 --dry-run --Werror "${cpp[@]}" || status=1
((${#shell[@]} == 0)) || shellcheck "${shell[@]}" || status=1
((${#python[@]} == 0)) || mypy --strict --scripts-are-modules "${python[@]}" || status=1
((${#python[@]} == 0)) || flake8 "${python[@]}" || status=1
((${#typed[@]} == 0)) || check_types || status=1
((${#javascript[@]} == 0)) || tests/render/node_modules/.bin/eslint --config tests/render/eslint.config.js \
  --no-warn-ignored --max-warnings 0 "${javascript[@]}" || status=1
((${#sources[@]} == 0)) || tidy "${sources[@]}" || status=1
((${#windows[@]} == 0)) || tidy_for_windows "${windows[@]}" || status=1
exit "$status"
