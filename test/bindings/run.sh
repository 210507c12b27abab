#!/usr/bin/env bash
# run.sh WORK [BINDING]...: installs each binding in WORK, lints its program, and runs it against the installation WORK/mqm.
set -euo pipefail

work=$1
shift
(($#)) || set -- c python node rust cobol
bindings=$(cd "$(dirname "$0")" && pwd)
prefix=$work/mqm

variables=$("$prefix/bin/emcue" env)
eval "$variables"
# Some packages hold Go files, which this keeps out of ./...
echo 'module bindings' >"$work/go.mod"

need() {
  for tool; do
    command -v "$tool" >/dev/null || { echo "$tool is missing: docs/reference/languages.md lists what make test-clients needs" >&2 && exit 1; }
  done
}

# Each run has a queue manager of its own. The time limit only turns a hang into a failure.
locally() {
  echo "-- locally: ${*##*/}"
  env -u CHECK_USER timeout --foreground 120 emcue run -- "$@"
}

over_tcp() {
  echo "-- over TCP: ${*##*/}"
  timeout --foreground 120 emcue run --listen 127.0.0.1:0 --mqsc "$bindings/access.mqsc" -- bash "$bindings/as-client.sh" "$@"
}

check_c() {
  over_tcp bash "$bindings/c/check.sh"
}

check_python() {
  need python3
  python3 -m venv --clear .
  # With no cache, the extensions are compiled against these headers.
  bin/pip install --quiet --disable-pip-version-check --no-cache-dir --no-compile --no-binary pymqi,ibmmq -r "$bindings/python/requirements.txt"
  bin/ruff check --no-cache --extend-select ANN,B,I --ignore ANN401 "$bindings/python"
  bin/ruff format --no-cache --check "$bindings/python"
  bin/mypy --strict "$bindings/python"
  over_tcp bin/python "$bindings/python/check.py" pymqi
  over_tcp bin/python "$bindings/python/check.py" ibmmq
  locally bin/python "$bindings/python/check.py" ibmmq
}

check_node() {
  need node npm
  cp -R "$bindings/node/." .
  # Where the package has no binary for this machine, it is compiled with the headers beside node.
  npm_config_nodedir=$(node -p 'path.resolve(process.execPath, "../..")') npm ci --no-audit --no-fund --loglevel error
  node_modules/.bin/eslint check.mjs
  node_modules/.bin/tsc --checkJs --noEmit --strict --skipLibCheck --module nodenext --target es2022 check.mjs
  over_tcp node check.mjs
  locally node check.mjs
}

check_rust() {
  need cargo cargo-clippy cargo-fmt
  cp -R "$bindings/rust/." .
  export CARGO_TARGET_DIR=$PWD
  cargo fmt --check
  cargo build --quiet
  cargo clippy --quiet -- -D warnings
  over_tcp debug/emcue-client-check
  locally debug/emcue-client-check
}

check_cobol() {
  need cobc
  local samples=$bindings/../../samples/cobol library program
  (cd "$bindings/../.." && "${GO:-go}" test -count=1 -tags cobol -run GnuCOBOL ./internal/mq/gen)
  for library in mqmcb mqicb; do
    mkdir -p "$library"
    for program in "$samples/publish.cbl" "$samples/subscribe.cbl" "$bindings/cobol/check.cbl"; do
      cobc -x -Wno-unfinished -fstatic-call -fbinary-byteorder=native -o "$library/$(basename "$program" .cbl)" \
        "$program" "$samples/connect.cbl" -L "$prefix/lib64" -l "$library"
    done
  done
  over_tcp bash "$bindings/cobol/check.sh" mqicb
  locally bash "$bindings/cobol/check.sh" mqmcb
}

for binding; do
  declare -F "check_$binding" >/dev/null || { echo "there is no binding $binding: choose from c, python, node, rust and cobol" >&2 && exit 2; }
  echo "== $binding ($SECONDS s in)"
  mkdir -p "$work/$binding"
  cd "$work/$binding"
  "check_$binding"
done
echo "== passed: $* ($SECONDS s)"
