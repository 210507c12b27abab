#!/usr/bin/env bash
# installed.sh BUILD: installs the Java client, and uses it outside the checkout as the guide tells a user to.
set -euo pipefail
build=$1
read -ra maven <<<"${MVN:-mvn} --batch-mode --no-transfer-progress"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
  printf '%s\n' "$*" >&2
  exit 1
}

# logged COMMAND... shows the output only of a command that fails.
logged() {
  "$@" >"$work/log" 2>&1 || fail "$(cat "$work/log")"
}

# The samples look for emcue in the home folder. Maven gets a local repository of its own, so that the user's is not changed.
home=$work/home
local_repository=$build/obj/java/m2
user_options=(-Duser.home="$home" -Dmaven.repo.local="$local_repository")
unset EMCUE_BINARY
export XDG_CACHE_HOME=$home/.cache

check_the_jars() {
  local lib namespace prefix="/it's \"\$\$odd\" #1"
  logged make --assume-old=java-jars install-java DESTDIR="$work/stage" PREFIX="$prefix"
  lib=$work/stage${prefix/\$\$/\$}/java/lib
  [[ $(cd "$lib" && echo *jakarta* *javax*) == "emcue-jakarta.jar jakarta.jms-api.jar emcue-javax.jar javax.jms-api.jar" ]] ||
    fail "only a namespace's own jars may have its name: $(ls "$lib")"
  cp samples/java/putget/src/main/java/example/PutGet.java "$work/jakarta.java"
  sed -e 's/mq\.jakarta/mq/' -e 's/jakarta\.jms/javax.jms/' "$work/jakarta.java" >"$work/javax.java"
  for namespace in jakarta javax; do
    logged "$build/bin/emcue" run -- java -cp "$lib/emcue-$namespace.jar" "$work/$namespace.java" hello
    [[ $(<"$work/log") == hello ]] || fail "with emcue-$namespace.jar, PutGet printed: $(<"$work/log")"
  done
}

# check_the_sample NAME
check_the_sample() {
  local project=$work/$1
  cp -R "samples/java/$1" "$project" && rm -rf "$project/target"
  logged "${maven[@]}" "${user_options[@]}" --file "$project" test
  grep -E 'Tests run: [1-9].*Skipped: 0, .* in example' "$work/log" || fail "the sample $1 ran no test"
  # Surefire's reports hold the tests' class path.
  grep -q /io/github/emcue-mq/ "$project"/target/surefire-reports/*.xml || fail "the reports of $1 do not show its class path"
  ! grep -o '[^:"]*/com/ibm/[^:"]*\.jar' "$project"/target/surefire-reports/*.xml || fail "$1 has an artifact of IBM's"
}

check_the_jars

logged make --assume-old=java-jars install-java DESTDIR= PREFIX="$home/mqm"
rm -rf "$local_repository/io/github/emcue-mq"
check_the_sample putget
check_the_sample orders
logged "$build/bin/emcue" run -- "${maven[@]}" "${user_options[@]}" --file "$work/putget" test -Dtest=PutGetIT
compgen -G "$XDG_CACHE_HOME/emcue-junit/emcue-*" >/dev/null || fail "the samples did not take emcue from emcue-binary"

rm -rf "$home/mqm" "$work/putget" "$local_repository/io/github/emcue-mq"
logged make --assume-old=java-binaries install-m2 MVNFLAGS="-Dmaven.repo.local='$local_repository'"
check_the_sample putget
