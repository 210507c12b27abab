#!/usr/bin/env bash
# Drives the COBOL programs that were built in the folder $1.
set -euo pipefail
cd "$1"

export MQSAMP_USER_ID=${CHECK_USER-}
as_user() { "$@" <<<"${CHECK_PASSWORD-}"; }

expect() {
  [[ $1 == "$2" ]] || { echo "got '$1', want '$2'" >&2 && exit 1; }
}

# The publisher starts once the subscriber says that it has subscribed.
publication() {
  as_user ./subscribe dev/cobol DEV.QUEUE.2 "$@" | {
    read -r first
    expect "$first" subscribed
    as_user ./publish dev/cobol from-publisher 'some news'
    cat
  }
}

as_user ./check
received=$(publication)
expect "$received" 'message <some news> CorrelId <from-publisher>'
received=$(publication from-subscriber)
expect "$received" 'message <some news> CorrelId <from-subscriber>'
if [[ $MQSAMP_USER_ID ]]; then
  expect "$(./publish dev/cobol id text <<<wrong)" 'MQCONNX ended with reason code 2035'
fi
