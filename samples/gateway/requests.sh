#!/bin/sh
# Sends a request from the gateway to each back office, where amqsech answers it, and prints the replies.
# It needs the queue managers GW, NORTH and SOUTH: see ../README.md.
set -eu

servers=''
trap 'kill $servers' EXIT

for office in NORTH SOUTH; do
  amqsech ORDERS "$office" >/dev/null &
  servers="$servers $!"
  emcue put --qmgr GW "$office.ORDERS" "an order for $office" --reply-to REPLIES
  emcue get --qmgr GW REPLIES --wait 30s --lines
done
