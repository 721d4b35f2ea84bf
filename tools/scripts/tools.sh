# shellcheck shell=bash
# Installs what ./dev and its scripts need. Source it from the repository's root.

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Ends the script on a system that is older than Debian 12, before anything is installed. The C library's
# version tells its age, whichever of Debian's descendants it is.
need_recent_system() {
  command -v dpkg-query >/dev/null || return 0
  local oldest=2.36 version
  version=$(getconf GNU_LIBC_VERSION)
  version=${version#glibc }
  dpkg --compare-versions "$version" lt "$oldest" || return 0
  echo "This system is too old to build Hindsight: its C library is $version, and the packages that Hindsight" \
    "needs come with $oldest or later. Use Debian 12 or 13, in a container if need be." >&2
  exit 1
}

# need_packages PACKAGE...: installs whichever of these Debian packages are missing.
need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so install the like of these yourself: $*" >&2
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

# need_server PACKAGE: puts a Debian package's programs on the PATH, unless the one of its name is there.
# Installing the package would start its daemon, and again at every boot, so it is only unpacked.
need_server() {
  local package=$1 root=$PWD/build-programs needs downloads file
  PATH=$PATH:$root/usr/bin:$root/usr/sbin
  command -v "$package" >/dev/null && return 0
  if ! command -v dpkg-query >/dev/null; then
    need_packages "$package"
    return
  fi
  echo "Unpacking $package into $root" >&2
  apt-cache show "$package" >/dev/null 2>&1 || as_root apt-get update -qq >&2
  needs=$(apt-cache depends "$package" | sed -n 's/^ *Depends: //p')
  # Its shared libraries are installed. The files of its web pages must lie beside it.
  local libraries assets
  mapfile -t libraries < <(grep '^lib' <<<"$needs" | grep -v '^libjs-')
  mapfile -t assets < <(apt-cache depends --recurse --important "$package" | grep -E '^(libjs|fonts)-')
  need_packages "${libraries[@]}"
  downloads=$(mktemp -d)
  (cd "$downloads" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$package" "${assets[@]}" >&2)
  mkdir -p "$root"
  for file in "$downloads"/*.deb; do dpkg-deb --extract "$file" "$root"; done
  rm -r "$downloads"
}

# Debian's npm brings Node.js, and conflicts with one from elsewhere.
need_node() {
  command -v npm >/dev/null || need_packages npm
}

# Puts ghz on the PATH, unless it is there.
need_ghz() {
  local version=v0.121.0 folder
  folder=${XDG_CACHE_HOME:-$HOME/.cache}/hindsight/ghz-$version
  PATH=$PATH:$folder
  command -v ghz >/dev/null && return 0
  need_conda go go
  echo "Building ghz $version into $folder" >&2
  CGO_ENABLED=0 GOBIN=$folder go install "github.com/bojand/ghz/cmd/ghz@$version" >&2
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
