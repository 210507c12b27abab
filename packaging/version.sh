#!/bin/sh
# Prints emcue's version: 1.2.3 at the tag v1.2.3, and 1.2.3+TIME.COMMIT after it, which dpkg sorts in order.
set -eu
cd "$(dirname "$0")/.."

# A copy of the sources has no history, or lies in somebody else's.
if [ ! -e .git ] || ! stamp=$(TZ=UTC git log -1 --no-show-signature --abbrev=12 --date=format-local:%Y%m%d%H%M%S --format=%cd.%h 2>/dev/null); then
  echo 0.0.0
  exit
fi
release() { git describe --tags --abbrev=0 --match 'v[0-9]*.[0-9]*.[0-9]*' --exclude 'v*[!0-9.]*' "$@" 2>/dev/null; }

tag=$(release) || tag=v0.0.0
if [ -n "$(git --no-optional-locks status --porcelain --untracked-files=no)" ]; then
  echo "${tag#v}+$stamp.dirty"
elif release --exact-match >/dev/null; then
  echo "${tag#v}"
else
  echo "${tag#v}+$stamp"
fi
