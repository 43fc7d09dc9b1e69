# shellcheck shell=bash
# Shared by the suites and scripts, which source it. Tools are installed once, under $TOOLS.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
TOOLS=${HAIRSPRING_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/hairspring}

# need_debian PACKAGE...: installs those that are missing.
need_debian() {
  local package missing=() root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || root=(sudo)
  mkdir -p "$TOOLS"
  flock "$TOOLS/apt.lock" "${root[@]}" sh -c 'apt-get -qq update &&
    DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install -y --no-install-recommends "$@"' \
    sh "${missing[@]}" >&2
}

# need_conda NAME SPEC...: makes the conda-forge environment $TOOLS/NAME hold these packages.
need_conda() {
  local prefix=$TOOLS/$1
  shift
  [ "$(cat "$prefix/.packages" 2>/dev/null)" != "$*" ] || return 0
  command -v micromamba >/dev/null || { echo "micromamba is needed to install: $*" >&2; return 1; }
  mkdir -p "$TOOLS"
  flock "$TOOLS/conda.lock" micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >&2 &&
    echo "$*" >"$prefix/.packages"
}

# need_python NAME REQUIREMENT...: makes the virtual environment $TOOLS/NAME hold these packages.
need_python() {
  local prefix=$TOOLS/$1
  shift
  [ "$(cat "$prefix/.packages" 2>/dev/null)" != "$*" ] || return 0
  python3 -m venv "$prefix" && "$prefix/bin/pip" install -q --disable-pip-version-check "$@" >&2 &&
    echo "$*" >"$prefix/.packages"
}

# The oldest supported Rust, with the standard libraries of the targets that the project checks.
# Its commands are in $TOOLS/rust/bin.
need_cross_rust() {
  local target packages=(rust=1.94.0 rust-src=1.94.0)
  for target in aarch64-unknown-linux-gnu wasm32-unknown-unknown x86_64-pc-windows-msvc aarch64-apple-darwin; do
    packages+=("rust-std-$target=1.94.0")
  done
  need_conda rust "${packages[@]}"
}

# built NAME KIND: the path of an executable that `cargo test` builds, such as `hairspring bin`.
# Asking for less than `cargo test` does would change the dependencies' features, and rebuild all.
built() {
  need_debian jq
  (cd "$ROOT" && cargo test -q --locked --no-run --message-format json) |
    jq -r --arg name "$1" --arg kind "$2" 'select(.executable and .target.name == $name
      and .target.kind[0] == $kind and .profile.test == ($kind == "test")).executable' |
    grep . || { echo "cargo test builds no $2 called $1" >&2; return 1; }
}
