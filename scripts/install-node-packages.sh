#!/usr/bin/env bash
# Installs the pinned npm packages of tests/render, unless they are there already.
set -euo pipefail
cd "$(dirname "$0")/../tests/render"

if ! command -v npm >/dev/null || ! node -e 'process.exit(Number(parseInt(process.versions.node) < 20))'; then
  echo "The render tests and the JavaScript check need Node.js 20 or later, with npm. See https://nodejs.org." >&2
  exit 1
fi
[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund --ignore-scripts
