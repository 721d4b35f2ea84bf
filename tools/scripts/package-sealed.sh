#!/usr/bin/env bash
# Run through `./dev sealed` or `./dev package`. Gathers the sealed libraries, the header, the C# binding and
# the notices of what is linked in. They go in build-sealed/package, and in an archive in build/.
set -euo pipefail

version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' build/CMakeCache.txt)
name=hindsight-sealed-$version-linux-$(uname -m)
root=build-sealed/package
rm -rf $root
mkdir -p $root/{lib,include/hindsight,notices/licenses}
cp -P build-sealed/lib/libhindsight{,_embedded}.so{,."${version%%.*}",."$version"} $root/lib
cp client_sdk/include/hindsight/hindsight.h $root/include/hindsight
cp -r client_sdk/csharp $root

for package in libabsl-dev libc-ares-dev libgrpc-dev libhwy-dev libicu-dev libprotobuf-dev libprotozero-dev \
  libre2-dev libssl-dev libyaml-cpp-dev libzstd-dev zlib1g-dev; do
  cp "/usr/share/doc/$package/copyright" "$root/notices/${package%-dev}.txt"
done
# Debian's notices leave out the texts of the most common licences, and name them by their path.
grep -oh 'common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' $root/notices/*.txt | sort -u | while read -r path; do
  cp "/usr/share/$path" $root/notices/licenses
done

tar --create --gzip --file "build/$name.tar.gz" --directory $root --transform "s,^\.,$name,S" --owner 0 --group 0 .
echo "Made build/$name.tar.gz" >&2
