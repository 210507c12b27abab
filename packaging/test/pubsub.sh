#!/usr/bin/env bash
# pubsub.sh [c]: checks that amqssub gets what amqspub publishes. With c, it uses the client samples.
set -euo pipefail

exec 3< <(exec "amqssub${1:-}" dev/packages)
subscriber=$!
trap 'kill "$subscriber" 2>/dev/null || true' EXIT

# await TEXT ends, because the subscriber gives up after 30 seconds.
await() {
  local line seen=
  while IFS= read -r line <&3; do
    [[ $line != *"$1"* ]] || return 0
    seen+=$line$'\n'
  done
  printf 'amqssub never printed "%s", only:\n%s' "$1" "$seen" >&2
  return 1
}

await 'Calling MQGET'
echo 'It arrived' | "amqspub${1:-}" dev/packages >/dev/null
await 'message <It arrived>'
