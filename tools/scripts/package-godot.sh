#!/usr/bin/env bash
# Run through `./dev godot` or `./dev package`. Makes the addon's zip in build/, and a copy of the sample
# project that has the addon in build-godot/sample.
set -euo pipefail

version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' build/CMakeCache.txt)
zip=$PWD/build/hindsight-godot-$version.zip
project=build-godot/sample
addon=$project/addons/hindsight
rm -rf $project "$zip"
cp -r client_sdk/godot/sample $project
cp -r client_sdk/godot/addons $project
sed -i "s/^version=.*/version=\"$version\"/" $addon/plugin.cfg
mkdir $addon/bin
cp build/lib/libhindsight_godot.so build-sealed/package/lib/libhindsight{,_embedded}.so $addon/bin
cp -r build-sealed/package/notices $addon
# The extension is compiled against Godot's header, whose notice is its first comment.
sed '/^$/q' build-godot/include/gdextension_interface.h >$addon/notices/godot.txt
touch $addon/notices/.gdignore

(cd $project && cmake -E tar cf "$zip" --format=zip addons)
# Imported, so that the sample runs without a visit to the editor. Godot 4.6 would crash as it quit, had it
# to find the extension by itself.
mkdir $project/.godot
echo res://addons/hindsight/hindsight.gdextension >$project/.godot/extension_list.cfg
godot --headless --quiet --path $project --import
echo "Made ${zip#"$PWD"/}" >&2
