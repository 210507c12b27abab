#!/usr/bin/env bash
# run.sh DIST VERSION [CHECK]...: installs emcue outside the checkout in each way that docs/reference/install.md gives, and uses it.
# The clone and the Go module come from the last commit, not from the working files.
set -euo pipefail
umask 022
# shellcheck source=packaging/machines.sh
source packaging/machines.sh
# shellcheck source=packaging/test/server.sh
source packaging/test/server.sh

dist=$(cd "$1" && pwd) version=$2 checkout=$PWD go=${GO:-go}
shift 2
(($#)) || set -- files archive deb homeless emulated clone module
module=github.com/emcue-mq/emcue

work=$(mktemp -d)
trap '[[ -z $server ]] || kill "$server"; chmod -R u+w "$work"; rm -rf "$work"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
set -E
# Other users must be able to read all that is run.
chmod 755 "$work"
cp -R packaging/test/pubsub.sh packaging/test/testdata/. "$work"
chmod -R a+rX "$work"
pubsub=(bash "$work/pubsub.sh")
# The flags of the Dockerfile, on free loopback ports.
developer=(--dev --listen 127.0.0.1:0 --http 127.0.0.1:0 --http-self-signed)

# contains TEXT PART
contains() { [[ $1 == *"$2"* ]] || fail "expected '$2' in: $1"; }

# Leaves nothing in the environment that could lead to the checkout.
bare=(env -i PATH=/usr/bin:/bin)

# unpack ARCH FOLDER
unpack() {
  mkdir -p "$2"
  tar -C "$2" --strip-components=1 -xzf "$dist/emcue-$version-linux-$1.tar.gz"
}

# use_installation EMCUE VARIABLE=VALUE... runs the samples, and builds programs where the variables lead.
use_installation() {
  local emcue=$1 programs name flags
  shift
  programs=$(mktemp -d -p "$work")
  need pkg-config pkgconf
  need cmake cmake
  "${bare[@]}" "$emcue" run -- "${pubsub[@]}"
  for name in emcue emcue-client; do
    read -ra flags <<<"$(env "$@" pkg-config --cflags --libs "$name")"
    cc "$work/c/hello.c" "${flags[@]}" -o "$programs/$name"
  done
  env -u MAKEFLAGS "$@" cmake -S "$work/c" -B "$programs" >/dev/null
  env -u MAKEFLAGS cmake --build "$programs" >/dev/null
  # With no library path, each program must find its library by itself.
  for name in emcue hello; do
    "${bare[@]}" "$emcue" run -- env -u LD_LIBRARY_PATH "$programs/$name"
    contains "$(readelf -d "$programs/$name-client")" libmqic_r.so
    "${bare[@]}" "$emcue" run --listen 127.0.0.1:0 -- env -u LD_LIBRARY_PATH "$programs/$name-client"
  done
}

use_prefix() { use_installation "$1/bin/emcue" PKG_CONFIG_PATH="$1/lib64/pkgconfig" CMAKE_PREFIX_PATH="$1"; }

check_files() {
  local arch linked name paths
  (cd "$dist" && sha256sum --quiet --strict --check SHA256SUMS)
  for arch in $ARCHES; do
    contains "$(<"$dist/SHA256SUMS")" "linux-$arch.tar.gz"
    contains "$(<"$dist/SHA256SUMS")" "_$arch.deb"
    unpack "$arch" "$arch"
    cmp "$checkout/LICENSE" "$arch/LICENSE"
    linked=$("$go" version -m "$arch/bin/emcue" | awk '$1 == "dep" { print $2 "@" $3 }')
    contains "$linked" pebble
    for name in $linked; do
      grep -qF "==== $name: " "$arch/THIRD_PARTY_NOTICES" || fail "the notices for $arch leave out $name"
    done
    # IBM's packages and links have none of emcue's name.
    paths=$(dpkg-deb --fsys-tarfile "$dist/emcue_${version}_$arch.deb" | tar -t)
    contains "$paths" ./usr/lib/emcue/lib64/libmqm_r.so
    if grep -v -e '/$' -e emcue <<<"$paths"; then fail "the .deb for $arch has those files outside emcue's own names"; fi
  done
}

check_archive() {
  unpack "$host_arch" unpacked
  mv unpacked moved
  contains "$(moved/bin/dspmqver -b -f 4)" "emcue $version"
  use_prefix "$PWD/moved"
}

check_deb() {
  need systemd-analyze systemd
  local root=$PWD/root deb=$dist/emcue_${version}_$host_arch.deb before complaints
  # The package's script runs outside the scratch root, which has no shell, and is told so by DPKG_ROOT.
  local dpkg=(env PATH="$PATH:/usr/sbin:/sbin" dpkg --root="$root" --log="$PWD/dpkg.log" --force-script-chrootless --force-not-root)
  mkdir -p "$root"/var/lib/dpkg/{info,updates}
  # has_libc VERSION makes the root a system with that glibc.
  has_libc() {
    printf '%s\n' 'Package: libc6' 'Status: install ok installed' "Architecture: $host_arch" "Version: $1" 'Maintainer: -' 'Description: -' >"$root/var/lib/dpkg/status"
    : >"$root/var/lib/dpkg/info/libc6.list"
  }
  installed_files() { (cd "$root" && find . -path ./var/lib/dpkg -prune -o -print | sort); }
  before=$(installed_files)

  has_libc 2.16
  contains "$("${dpkg[@]}" --install "$deb" 2>&1 || true)" 'depends on libc6 (>= 2.'
  "${dpkg[@]}" --purge emcue >/dev/null
  has_libc "$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)"
  "${dpkg[@]}" --install "$deb" >/dev/null
  use_installation "$root/usr/bin/emcue" PKG_CONFIG_PATH="$root/usr/share/pkgconfig" CMAKE_PREFIX_PATH="$root/usr"

  sed "s|=/usr/bin/|=$root/usr/bin/|" "$root/usr/lib/systemd/system/emcue.service" >emcue.service
  # It only warns of a setting that it does not know.
  complaints=$(systemd-analyze verify ./emcue.service 2>&1) || fail "$complaints"
  [[ $complaints != *emcue.service* ]] || fail "$complaints"

  "${dpkg[@]}" --remove emcue >/dev/null
  diff <(echo "$before") <(installed_files)
}

check_homeless() {
  need setpriv util-linux
  ((EUID == 0)) || fail 'this check changes user, so run it as root, or choose the others with CHECKS'
  local uid=54321 home unknown_user channel
  while getent passwd "$uid" >/dev/null; do uid=$((uid + 1)); done
  unpack "$host_arch" emcue
  mkdir -m 700 closed
  # USER=app must not make the developer channel's user the owner, who is an administrator.
  for home in '' / /nonexistent "$PWD/closed"; do
    rm -rf tmp
    mkdir -m 1777 tmp
    unknown_user=(setpriv --reuid "$uid" --regid "$uid" --clear-groups env -i USER=app ${home:+"HOME=$home"}
      TMPDIR="$PWD/tmp" EMCUE_CONTAINER_ROOT="$PWD/tmp" PATH="$PWD/emcue/bin:$PWD/emcue/samp/bin:/usr/bin:/bin")
    "${unknown_user[@]}" emcue run -- "${pubsub[@]}"
    "${unknown_user[@]}" emcue run --listen 127.0.0.1:0 -- "${pubsub[@]}" c

    start_server "${unknown_user[@]}" emcue serve
    contains "$server_log" "kept in $PWD/tmp/emcue-$uid,"
    "${unknown_user[@]}" "${pubsub[@]}"
    "${unknown_user[@]}" runmqsc <<<'DEFINE QLOCAL(KEPT) DEFPSIST(YES)' >/dev/null
    "${unknown_user[@]}" amqsput KEPT <<<'Still here' >/dev/null
    stop_server

    start_server "${unknown_user[@]}" emcue serve "${developer[@]}"
    channel=$(developer_channel)
    "${unknown_user[@]}" chkmqready
    "${unknown_user[@]}" MQSERVER="$channel" "${pubsub[@]}" c
    contains "$("${unknown_user[@]}" MQSERVER="$channel" amqsputc KEPT </dev/null 2>&1 || true)" 2035
    contains "$("${unknown_user[@]}" amqsbcg KEPT)" 'Still here'
    stop_server
  done

  chown "$((uid + 1))" "tmp/emcue-$uid"
  contains "$(timeout 300 "${unknown_user[@]}" emcue serve 2>&1 || true)" 'not a folder that only this user can change'
}

# The kernel may not know how to start another architecture's programs, so each gets a script that calls qemu.
check_emulated() {
  local arch cpu program emulated
  for arch in $ARCHES; do
    [[ $arch != "$host_arch" ]] || continue
    echo "-- $arch"
    cpu=$(processor "$arch")
    need "qemu-$cpu" qemu-user
    unpack "$arch" "$arch"
    mkdir "$arch/scripts"
    for program in "$PWD/$arch"/bin/emcue "$PWD/$arch"/samp/bin/*; do
      printf '#!/bin/bash\nexec qemu-%s -L /usr/%s-linux-gnu %q "$@"\n' "$cpu" "$cpu" "$program" >"$arch/scripts/${program##*/}"
    done
    chmod +x "$arch"/scripts/*
    emulated=(env -i PATH="$PWD/$arch/scripts:/usr/bin:/bin" EMCUE_DATA="$PWD/$arch/data" EMCUE_CONTAINER_ROOT="$PWD")
    contains "$("${emulated[@]}" emcue dspmqver)" "linux/$arch"
    start_server "${emulated[@]}" emcue serve "${developer[@]}"
    "${emulated[@]}" sh "$checkout/samples/demo.sh" >/dev/null
    "${emulated[@]}" MQSERVER="$(developer_channel)" "${pubsub[@]}" c
    "${emulated[@]}" emcue runmqsc <<<'DEFINE QLOCAL(KEPT) DEFPSIST(YES)' >/dev/null
    "${emulated[@]}" amqsput KEPT <<<'Still here' >/dev/null
    stop_server
    start_server "${emulated[@]}" emcue serve
    contains "$("${emulated[@]}" amqsbcg KEPT)" 'Still here'
    stop_server
  done
  [[ $ARCHES != "$host_arch" ]] || echo "-- nothing to emulate, since ARCHES is $ARCHES"
}

# Prints the URL of a repository that has the last commit.
repository() {
  if [[ ! -d $work/emcue.git ]]; then
    git init --quiet --bare --initial-branch=main "$work/emcue.git"
    git -C "$work/emcue.git" fetch --quiet --depth=1 "file://$checkout" HEAD:main
    git -C "$work/emcue.git" tag v0.0.0 main
  fi
  echo "file://$work/emcue.git"
}

check_clone() {
  git clone --quiet "$(repository)" source
  env -u MAKEFLAGS make --silent -C source -j"$(nproc)" install GO="$go" PREFIX="$PWD/emcue" >/dev/null
  rm -rf source
  use_prefix "$PWD/emcue"
}

# Both ways ask for v0.0.0, so that with -trimpath the second compiles nothing.
check_module() {
  local url way downloads proxies
  url=$(repository)
  for way in replaced fetched; do
    mkdir "$way"
    cp "$work/orders_test.go" "$way"
    "$go" -C "$way" mod init example.com/orders 2>/dev/null
  done

  git clone --quiet "$url" replaced/emcue
  "$go" -C replaced mod edit -require="$module@v0.0.0" -replace="$module=./emcue"
  "$go" -C replaced mod tidy
  contains "$("$go" -C replaced test -trimpath -vet=off -v .)" '--- PASS: TestAnOrderArrives'

  # A scratch module cache keeps this v0.0.0 out of the real one, which supplies the other modules.
  downloads=$("$go" env GOMODCACHE)/cache/download proxies=$("$go" env GOPROXY)
  local scratch=(env GIT_CONFIG_GLOBAL="$PWD/gitconfig" GIT_ALLOW_PROTOCOL=file GOPRIVATE="${module%/*}"
    GOMODCACHE="$PWD/modules" GOPROXY="file://$downloads,$proxies" GOSUMDB=off)
  "${scratch[@]}" git config --global "url.$url.insteadOf" "https://$module"
  "${scratch[@]}" "$go" -C fetched get "$module/mqi/mqitest@main"
  contains "$("${scratch[@]}" "$go" -C fetched test -trimpath -vet=off -v .)" '--- PASS: TestAnOrderArrives'
}

[[ " $ARCHES " == *" $host_arch "* ]] || fail "the checks need this machine's packages too: add $host_arch to ARCHES"
for check; do
  declare -F "check_$check" >/dev/null || fail "there is no check $check: choose from files, archive, deb, homeless, emulated, clone and module"
  echo "== $check ($SECONDS s in)"
  mkdir "$work/$check"
  cd "$work/$check"
  "check_$check"
done
echo "== passed: $* ($SECONDS s)"
