#!/usr/bin/env bash
# Cross-compiles the platform code and the kernels, to catch a break long before scripts/release.sh would.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh build mingw
# The headers of TBB, Highway and fmt are the same on every system.
find bake/base kernels -name '*.cpp' ! -name '*_posix.cpp' -print0 |
  xargs -0 -n 1 -P "$(nproc)" x86_64-w64-mingw32-g++-posix -std=c++20 -Wall -Wextra -Wshadow -Werror -I. \
    -idirafter /usr/include -S -o /dev/null
echo "The platform code and the kernels compile for Windows."
