#!/bin/sh
# build.sh ARGUMENT...: runs go build, with the files of _overlay added to a view of Go's own source.
# Nothing in Go's installation is changed. docs/internals/architecture.md says why the core needs them.
set -eu

goroot=$(${GO:-go} env GOROOT)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Go refuses to overlay a toolchain that it has downloaded, unless it is reached by another path.
ln -s "$goroot" "$work/go"

# wrap OURS THEIRS FUNCTION...: renames each function of Go's file to go_FUNCTION, and adds our file, which defines it anew.
wrap() {
  ours=$1 theirs=$work/go/src/$2
  shift 2
  sed -E "s/^func ($(echo "$*" | tr ' ' '|'))\(/func go_\1(/" "$theirs" >"$work/$ours"
  printf '"%s": "%s", "%s": "%s"' "$theirs" "$work/$ours" "${theirs%/*}/emcue_$ours" "cgo/runtime/_overlay/$ours"
}

threads=$(wrap threads.go runtime/proc.go newm mput)
poller=$(wrap poller.go runtime/netpoll_epoll.go netpollinit netpollopen netpollclose netpoll netpollBreak)
lookups=$(wrap lookups.go net/rlimit_unix.go concurrentThreadsLimit)
printf '{"Replace": {%s, %s, %s}}\n' "$threads" "$poller" "$lookups" >"$work/overlay.json"

GOROOT=$work/go GOTOOLCHAIN=local "$goroot/bin/go" build -overlay "$work/overlay.json" "$@"
