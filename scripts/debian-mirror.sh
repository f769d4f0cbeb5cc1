#!/usr/bin/env bash
# Prints DEBIAN_MIRROR, or else the mirror that this machine's apt uses.
set -euo pipefail
if [[ -n ${DEBIAN_MIRROR:-} ]]; then exec echo "$DEBIAN_MIRROR"; fi
# shellcheck disable=SC2016 # apt fills it in
apt-get indextargets --format '$(REPO_URI)' 'Created-By: Packages' 'Codename: bookworm' | sed -n '1s,/$,,p'
