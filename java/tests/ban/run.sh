#!/usr/bin/env bash
# Shows that the ban on IBM's artifacts, in java/pom.xml, can fail a build.
set -euo pipefail
read -ra maven <<<"${MVN:-mvn} --batch-mode --quiet"

if output=$("${maven[@]}" --file "$(dirname "$0")" validate 2>&1) || [[ $output != *com.ibm.stand-in*banned* ]]; then
  printf "%s\nThe build did not ban an artifact of IBM's.\n" "$output" >&2
  exit 1
fi
