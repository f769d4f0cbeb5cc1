#!/usr/bin/env bash
# Usage: scripts/debian-root.sh RELEASE [PACKAGE...] -- COMMAND...
# Runs a command in a root of Debian that holds only apt and those packages. The checkout is there as /flowbake, and
# cannot be changed. The root is kept under build-roots; what the command does to it is not. Needs root's rights.
set -euo pipefail
cd "$(dirname "$0")/.."
words=()
while [[ $1 != -- ]]; do words+=("$1") && shift; done
shift
root=$PWD/build-roots/$(IFS=_ && echo "${words[*]}")

if [[ ! -d $root ]]; then
  scripts/install-packages.sh roots >&2
  echo "Making a root of Debian: ${words[*]}. That takes a few minutes." >&2
  rm -rf "$root.part"
  mkdir -p build-roots
  mmdebstrap --quiet --variant=apt --include="apt ${words[*]:1}" "${words[0]}" "$root.part" "$(scripts/debian-mirror.sh)"
  mkdir "$root.part/flowbake"
  mv "$root.part" "$root"
fi

# The mounts are private, and so end with the command.
# shellcheck disable=SC2016 # the inner shell expands them
unshare --mount bash -euc 'root=$1 && shift
  mount -t tmpfs none /mnt && mkdir /mnt/{changes,work,root}
  mount -t overlay none -o "lowerdir=$root,upperdir=/mnt/changes,workdir=/mnt/work" /mnt/root
  mount --bind -o ro . /mnt/root/flowbake && mount --rbind /dev /mnt/root/dev && mount -t proc none /mnt/root/proc
  exec env -i PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 chroot /mnt/root "$@"' - "$root" "$@"
