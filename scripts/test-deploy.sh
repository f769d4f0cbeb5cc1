#!/usr/bin/env bash
# Usage: scripts/test-deploy.sh [UNITTEST_OPTION...]
# Tests the .deb, a build from a git URL, the nightly example, and a private two-node Slurm.
# It stands apart from scripts/test.sh because it installs Slurm's and MUNGE's packages.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh build package deploy
FLOWBAKE_PRESET=release scripts/build.sh
FLOWBAKE_CACHE=off FLOWBAKE=$PWD/build/flowbake python3 -B -m unittest discover --verbose --start-directory tests/deploy "$@"
