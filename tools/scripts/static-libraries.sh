#!/usr/bin/env bash
# Run through `./dev sealed`. Leaves in build-sealed/static/lib the archives that the sealed libraries
# link and Debian lacks: its own are missing, or cannot go into a shared library.
set -euo pipefail
# shellcheck source=tools/scripts/tools.sh
source tools/scripts/tools.sh

need_packages dpkg-dev libc-ares-dev libre2-dev unicode-data
work=$PWD/build-sealed/static
mkdir -p "$work/lib"

# rebuild DEV_PACKAGE TARGET [CMAKE_FLAG...]: takes the source of the installed version, since Hindsight and
# Debian's static gRPC are compiled against that one's headers.
rebuild() {
  local package=$1 target=$2 source folder
  shift 2
  # shellcheck disable=SC2016
  source=$(dpkg-query -W -f '${source:Package}=${source:Version}' "$package")
  folder=$work/${source//[=:]/_}
  [ ! -f "$folder/done" ] || return 0
  echo "Building $source with -fPIC" >&2
  list_sources
  rm -rf "$folder" && mkdir "$folder"
  (cd "$folder" && private_apt "$work/apt" source "$source" >/dev/null)
  # Debian leaves out RE2's generated tables.
  [ "$package" != libre2-dev ] || make -s -C "$folder"/*/ REBUILD_TABLES=1 re2/{perl_groups,unicode_casefold,unicode_groups}.cc
  [ "$package" != libicu-dev ] || cp cmake/static_icu/CMakeLists.txt "$folder"/*/
  cmake -G Ninja -S "$folder"/*/ -B "$folder/build" --log-level=ERROR -Wno-dev \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG -w -ffunction-sections" \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DBUILD_SHARED_LIBS=OFF \
    -DBUILD_TESTING=OFF --no-warn-unused-cli "$@" >/dev/null
  cmake --build "$folder/build" --parallel "$(nproc)" --target "$target" >"$folder/log" || { cat "$folder/log" && false; }
  find "$folder/build" -name 'lib*.a' -exec cp {} "$work/lib" \;
  touch "$folder/done"
}

is_listed=no
list_sources() {
  [ $is_listed = no ] || return 0
  mkdir -p "$work/apt"
  # shellcheck disable=SC2016
  debian_archives 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' >"$work/apt/sources.list"
  private_apt "$work/apt" update
  is_listed=yes
}

rebuild libabsl-dev all -DCMAKE_CXX_STANDARD=17 -DABSL_PROPAGATE_CXX_STD=ON
rebuild libre2-dev re2 -DRE2_BUILD_TESTING=OFF
rebuild libprotobuf-dev libprotobuf -Dprotobuf_BUILD_TESTS=OFF -Dprotobuf_BUILD_PROTOC_BINARIES=OFF
rebuild libyaml-cpp-dev yaml-cpp -DYAML_CPP_BUILD_TESTS=OFF -DYAML_CPP_BUILD_TOOLS=OFF
rebuild libhwy-dev hwy -DHWY_ENABLE_TESTS=OFF -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF
rebuild libicu-dev icuuc
