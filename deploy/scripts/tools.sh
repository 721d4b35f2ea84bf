# shellcheck shell=bash
# Installs what ./dev and its scripts need. Source it from the repository's root.

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# need_packages PACKAGE...: installs whichever of these Debian packages are missing.
need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so install the like of these yourself: $*" >&2
    return 0
  fi
  local package missing=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# need_conda PROGRAM PACKAGE...: puts a program from conda-forge on the PATH, unless it is there.
need_conda() {
  local program=$1 prefix
  shift
  command -v "$program" >/dev/null && return 0
  prefix=${XDG_CACHE_HOME:-$HOME/.cache}/hindsight/$program
  if [ ! -x "$prefix/bin/$program" ]; then
    if ! command -v micromamba >/dev/null; then
      echo "$program is needed: install it, or install micromamba so that it can be fetched." >&2
      return 1
    fi
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$@" >&2 || return 1
  fi
  PATH=$PATH:$prefix/bin
}
