#!/usr/bin/env bash
# Run through `./dev sealed`. Links gRPC, Protobuf, Abseil, RE2 and OpenSSL into libhindsight.so and hides
# them, then proves it in a host that has its own Protobuf.
set -euo pipefail
# shellcheck source=tools/scripts/tools.sh
source tools/scripts/tools.sh

need_packages dpkg-dev libssl-dev libc-ares-dev libre2-dev unicode-data python3-grpcio python3-protobuf
work=$PWD/build-sealed/dependencies
prefix=$work/prefix
mkdir -p "$work/lists/partial"

# With lists of its own, so that the machine's apt needs no deb-src and is left as it was.
source_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)" "$@"
}

# rebuild DEV_PACKAGE [CMAKE_FLAG...]: Debian's static library is not position-independent. The source of
# the installed version is used, since Debian's static gRPC was compiled against that one.
rebuild() {
  local package=$1 source folder
  shift
  # shellcheck disable=SC2016
  source=$(dpkg-query -W -f '${source:Package}=${source:Version}' "$package")
  folder=$work/${source//[=:]/_}
  [ ! -f "$folder/done" ] || return 0
  echo "Rebuilding $source with -fPIC" >&2
  rm -rf "$folder" && mkdir "$folder"
  (cd "$folder" && source_apt source "$source" >/dev/null)
  # Debian leaves out RE2's generated tables.
  [ "$package" != libre2-dev ] || make -s -C "$folder"/*/ REBUILD_TABLES=1 re2/{perl_groups,unicode_casefold,unicode_groups}.cc
  cmake -G Ninja -S "$folder"/*/ -B "$folder/build" --log-level=ERROR -Wno-dev \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG -w -ffunction-sections" \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib "$@"
  cmake --build "$folder/build" --parallel "$(nproc)"
  cmake --install "$folder/build" >/dev/null
  touch "$folder/done"
}

if [ ! -s "$work/sources.list" ]; then
  # shellcheck disable=SC2016
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Origin: Debian' 'Identifier: Packages' | sort -u >"$work/sources.list"
fi
if [ ! -s "$work/sources.list" ]; then
  echo "The sealed build needs Debian's sources, and apt lists no Debian archive. Try apt-get update." >&2
  exit 1
fi
source_apt update

rebuild libabsl-dev -DCMAKE_CXX_STANDARD=17 -DABSL_PROPAGATE_CXX_STD=ON
rebuild libre2-dev -DRE2_BUILD_TESTING=OFF
rebuild libprotobuf-dev -Dprotobuf_BUILD_TESTS=OFF -Dprotobuf_BUILD_PROTOC_BINARIES=OFF

cmake --preset default -B build-sealed --log-level=WARNING \
  -DHINDSIGHT_SERVER=OFF -DHINDSIGHT_TESTS=OFF -DHINDSIGHT_EMBEDDED=OFF \
  -DHINDSIGHT_SEALED_PREFIX="$prefix" -DgRPC_DIR="$PWD/cmake/static_grpc" \
  -Dabsl_DIR="$prefix/lib/cmake/absl" -DProtobuf_LIBRARY="$prefix/lib/libprotobuf.a"
cmake --build build-sealed --parallel "$(nproc)" --target hindsight_c

/usr/bin/python3 -B tests/packaging/sealed/check.py build/bin/hindsight
echo "Built build-sealed/lib/libhindsight.so"
