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

# Puts .NET on the PATH, unless it is there.
need_dotnet() {
  PATH=$PATH:${XDG_CACHE_HOME:-$HOME/.cache}/hindsight/dotnet/lib/dotnet
  export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
  need_conda dotnet dotnet-sdk=8
}

# Puts GDScript's linter and formatter on the PATH, unless they are there.
need_gdtoolkit() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/hindsight/gdtoolkit
  PATH=$PATH:$prefix/bin
  command -v gdlint >/dev/null && return 0
  need_packages python3-venv
  /usr/bin/python3 -m venv "$prefix"
  "$prefix/bin/pip" install --quiet gdtoolkit==4.5.0 >&2
}

# debian_archives FORMAT: prints each of the Debian archives that this machine uses, as `apt-get indextargets` would.
debian_archives() {
  apt-cache show libc6-dev | grep -q '^Filename' || as_root apt-get update -qq >&2
  apt-get indextargets --format "$1" 'Origin: Debian' 'Identifier: Packages' | sort -u | grep . && return 0
  echo "Debian's packages are needed, and apt lists no Debian archive." >&2
  return 1
}

# private_apt FOLDER ARGUMENT...: apt-get with the FOLDER's sources.list and a state of its own, in which nothing
# is installed. The machine's apt is left as it was.
private_apt() {
  local folder=$1
  shift
  mkdir -p "$folder/lists/partial" "$folder/archives/partial"
  touch "$folder/status"
  apt-get -qq -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o Dir::State::Lists="$folder/lists" -o Dir::State::status="$folder/status" -o Dir::Cache="$folder" \
    -o APT::Sandbox::User="$(id -un)" "$@"
}

# Puts Godot 4 on the PATH, unless it is there. Debian has it in its testing suite, which needs a newer C library,
# so it is unpacked with all that it loads, and is started by that tree's own loader.
need_godot() {
  local home=${XDG_CACHE_HOME:-$HOME/.cache}/hindsight/godot mirror file program libraries
  PATH=$PATH:$home/bin
  command -v godot >/dev/null && return 0
  echo "Unpacking Godot into $home" >&2
  # shellcheck disable=SC2016
  mirror=$(debian_archives '$(REPO_URI)' | grep -v security | head -n 1)
  mkdir -p "$home/apt" "$home/tree" "$home/bin"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror testing main" >"$home/apt/sources.list"
  private_apt "$home/apt" update >&2
  private_apt "$home/apt" install -y --download-only --no-install-recommends godot godot-template-release >&2
  for file in "$home"/apt/archives/*.deb; do dpkg-deb --extract "$file" "$home/tree"; done
  rm -r "$home/apt"
  libraries=$home/tree/usr/lib/x86_64-linux-gnu
  # Godot comes last, since it is the sign that all went well.
  for program in godot-template-release godot; do
    printf '#!/usr/bin/env bash\nexec %q --library-path %q %q "$@"\n' "$libraries/ld-linux-x86-64.so.2" \
      "$libraries:$libraries/pulseaudio" "$home/tree/usr/bin/$program" >"$home/bin/$program"
    chmod +x "$home/bin/$program"
  done
}
