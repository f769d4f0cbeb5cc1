#!/usr/bin/env bash
# Builds against the libraries of environment.yml and runs the C++ tests. Run it inside that environment.
# STB_INCLUDE_DIR names the folder of stb's headers, which conda-forge lacks; the default is Debian's.
set -euo pipefail
cd "$(dirname "$0")/.."

# The system's own libraries are ignored, since they do not mix with conda's.
cmake -B build-conda -G Ninja -DFLOWBAKE_TESTS=ON -DCMAKE_PREFIX_PATH="${CONDA_PREFIX:?activate the environment}" \
  -DCMAKE_IGNORE_PREFIX_PATH="/;/usr;/usr/local" -DSTB_INCLUDE_DIR="${STB_INCLUDE_DIR:-/usr/include/stb}"
cmake --build build-conda --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}"
ctest --test-dir build-conda --output-on-failure --tests-regex '_test$|^real_data$'
