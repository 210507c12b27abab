#!/bin/sh
# Runs the three scripts of this folder as three queue managers on disk, whose channels use TCP, and then requests.sh.
set -eu

EMCUE_DATA=$(mktemp -d)
export EMCUE_DATA
started=''
finish() {
  for name in $started; do endmqm -i "$name" >/dev/null 2>&1; done
  rm -rf "$EMCUE_DATA"
}
trap finish EXIT
trap 'exit 1' HUP INT TERM

# start NAME SCRIPT
start() {
  crtmqm "$1" >/dev/null
  strmqm "$1" >/dev/null
  started="$started $1"
  runmqsc "$1" <"$2" >/dev/null
  echo 'START LISTENER(TCP)' | runmqsc "$1" >/dev/null
}

start GW gw.mqsc
start NORTH north.mqsc
start SOUTH south.mqsc
sh requests.sh
