#!/usr/bin/env bash
# Prints the licences and notices of Go, and of every module that is linked into the commands or the core for $GOARCH.
set -euo pipefail
export LC_ALL=C
go=${GO:-go}

# notices_in FOLDER
notices_in() {
  find "$1/" -maxdepth 1 -type f ! -name '*.go' \
    \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -iname 'patents*' \)
}

# show TITLE FILE
show() {
  printf '\n\n======== %s ========\n\n' "$1"
  cat "$2"
}

# Prints each module with its folder, and that of a linked package, which may have a licence of its own.
linked() {
  local format='{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}{{"\t"}}{{.Dir}}{{"\t"}}{{$.Dir}}{{end}}{{end}}'
  CGO_ENABLED=0 "$go" list -deps -f "$format" ./cmd/emcue
  CGO_ENABLED=1 "$go" list -deps -f "$format" ./cgo/core
}

echo "emcue's programs and libraries contain the following works of others."
goroot=$("$go" env GOROOT)
version=$("$go" env GOVERSION)
# Some systems keep Go's own licence elsewhere. Its vendored modules have the same text.
licence=$goroot/LICENSE
[[ -f $licence ]] || licence=$goroot/src/vendor/golang.org/x/net/LICENSE
show "Go ${version#go}: LICENSE" "$licence"

linked | sort -u | while IFS=$'\t' read -r module root folder; do
  [[ -n $(notices_in "$root") ]] || { echo "$module has no licence file, so it cannot be shipped: replace it" >&2 && exit 1; }
  while [[ $folder == "$root"* ]]; do
    notices_in "$folder" | while read -r file; do printf '%s: %s\t%s\n' "$module" "${file#"$root"/}" "$file"; done
    folder=${folder%/*}
  done
done | sort -u | while IFS=$'\t' read -r title file; do show "$title" "$file"; done
