#!/usr/bin/env bash
# Runs a command, inside emcue run, as a user who has a password and can reach the queue manager only over TCP.
set -euo pipefail

CHECK_PASSWORD=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
export CHECK_USER=checker CHECK_PASSWORD CHECK_CHANNEL=CHECK.SVRCONN CHECK_ADDRESS=${MQSERVER##*/}
emcue user add "$CHECK_USER" <<<"$CHECK_PASSWORD" >/dev/null

MQSERVER="$CHECK_CHANNEL/TCP/$CHECK_ADDRESS" EMCUE_DATA="$EMCUE_DATA/none" exec "$@"
