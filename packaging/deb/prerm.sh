#!/bin/sh
# Stops the service before its program goes. An upgrade leaves it running, and messages are never removed.
set -e
if [ "$1" = remove ] && [ -z "${DPKG_ROOT:-}" ] && [ -d /run/systemd/system ]; then
  systemctl disable --now emcue.service || true
fi
