#!/usr/bin/env bash
# dist.sh BUILD VERSION ARCH...: makes an archive and a .deb for each architecture, and their checksums, in BUILD/dist.
set -euo pipefail
export LC_ALL=C
umask 022
# shellcheck source=packaging/machines.sh
source packaging/machines.sh

build=$1 version=$2
shift 2
(($#)) || fail 'ARCHES is empty: choose from amd64 and arm64'
[[ $version =~ ^[0-9][0-9A-Za-z.+~]*$ ]] || fail "'$version' cannot be a package's version: give one such as VERSION=1.2.3"
need dpkg-deb dpkg
for arch; do
  cpu=$(processor "$arch")
  [[ $arch == "$host_arch" ]] ||
    need "$cpu-linux-gnu-gcc" "gcc-${cpu//_/-}-linux-gnu libc6-dev-$arch-cross" "Or leave $arch out: make dist ARCHES=$host_arch"
done

# Every file gets this time, so that a commit always gives the same bytes.
SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --no-show-signature --format=%ct 2>/dev/null || date +%s)}
export SOURCE_DATE_EPOCH

# stage ARCH FOLDER builds with fixed flags. Debugging data and the core's build id would depend on the checkout's path.
stage() {
  local arch=$1 folder=$2 tools=()
  if [[ $arch != "$host_arch" ]]; then
    tools=("CC=$(processor "$arch")-linux-gnu-gcc" "OBJCOPY=$(processor "$arch")-linux-gnu-objcopy")
  fi
  GOARCH=$arch make --silent --no-print-directory install "${tools[@]}" BUILD="$build/obj/dist/$arch/build" HOST_EMCUE="$build/bin/emcue" \
    VERSION="$version" CPPFLAGS= CFLAGS=-O2 LDFLAGS=-s STRIP_GO='-s -w' CORE_LDFLAGS=-buildid= DESTDIR= PREFIX="$folder" >/dev/null
  mkdir -p "$folder/share/doc/emcue" "$folder/share/systemd" "$folder/share/bash-completion/completions"
  "$build/bin/emcue" completion bash >"$folder/share/bash-completion/completions/emcue"
  cp LICENSE "$folder"
  GOARCH=$arch bash packaging/notices.sh >"$folder/THIRD_PARTY_NOTICES"
  cp -R README.md docs "$folder/share/doc/emcue"
  cp packaging/systemd/* "$folder/share/systemd"
  chmod -R u=rwX,go=rX,a-s "$folder"
}

output=$build/dist
rm -rf "$output"
mkdir -p "$output"
for arch; do
  name=emcue-$version-linux-$arch
  work=$build/obj/dist/$arch/stage
  rm -rf "$work"
  echo "Building $name"
  stage "$arch" "$work/$name"
  tar -C "$work" --format=gnu --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$SOURCE_DATE_EPOCH" -cf - "$name" |
    gzip -n >"$output/$name.tar.gz" &
  bash packaging/deb/build.sh "$work/$name" "$work/deb" "$version" "$arch" "$output/emcue_${version}_$arch.deb"
  wait $!
  rm -rf "$work"
done
(cd "$output" && sha256sum -- *.deb *.tar.gz >SHA256SUMS)
ls -1 "$output"/*
