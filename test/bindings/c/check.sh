#!/usr/bin/env bash
# Drives the client builds of the C samples.
set -euo pipefail
export MQSAMP_USER_ID=$CHECK_USER

expect() {
  [[ $1 == *"$2"* ]] || { echo "got '$1', want '$2' in it" >&2 && exit 1; }
}

printf '%s\n' "$CHECK_PASSWORD" hello | amqsputc DEV.QUEUE.1 QM1 >/dev/null
expect "$(amqsbcgc DEV.QUEUE.1 QM1 <<<"$CHECK_PASSWORD")" "'hello"
expect "$(amqsputc DEV.QUEUE.1 QM1 <<<wrong)" 'MQCONNX ended with reason code 2035'
