# shellcheck shell=bash
# What the packaging scripts share: the architectures, and how to ask for a tool.

fail() {
  printf '%s\n' "$*" >&2
  exit 1
}

# need TOOL DEBIAN_PACKAGES [OTHER_FIX]
need() {
  command -v "$1" >/dev/null || fail "$1 is missing. On Debian: apt-get install $2${3:+. $3}"
}

# processor ARCH prints the name that compilers and qemu use.
processor() {
  case $1 in
    amd64) echo x86_64 ;;
    arm64) echo aarch64 ;;
    *) fail "there are no packages for '$1': choose ARCHES from amd64 and arm64" ;;
  esac
}

host_arch=$("${GO:-go}" env GOHOSTARCH)
readonly host_arch
export host_arch
