#!/bin/sh
# sample-seeds.sh TASSEL FOLDER: turns what the command line generates into seeds, in FOLDER/TARGET.
set -eu
tassel=$1
seeds=$2
made=$seeds/files
rm -rf "$seeds"
for target in json gltf vrm bedrock physics; do mkdir -p "$seeds/$target"; done

# attach FILE PATH: the file as a further one of an input, as harness.h describes.
attach() {
    printf '\n--- %s\n' "$2"
    cat "$1"
}

for sample in wearable blockbench 2d rabbit; do "$tassel" sample $sample -q -o "$made" >/dev/null; done
cp "$made"/*.json "$seeds/json"
{ cat "$made/hair.glb" && attach "$made/hair.json" physics; } >"$seeds/gltf/wearable"
"$tassel" convert "$made/hair.glb" --physics "$made/hair.json" --to vrm -q -o "$seeds/vrm/wearable.vrm" 2>/dev/null

pack=$made/pack/data/sample/attachment
cp "$pack/geo/tail.geo.json" "$seeds/bedrock"
{
    cat "$pack/tail.json"
    for part in geo/tail.geo.json textures/tail.png; do attach "$pack/$part" $part; done
} >"$seeds/bedrock/pack"
"$tassel" bake "$pack/tail.json" --motion jump --seconds 0.1 -q -o "$seeds/gltf/baked.glb"
"$tassel" convert "$pack/tail.json" --to rig -q -o "$seeds/physics/tail.tassel.json" 2>/dev/null
cp "$made"/*.json "$seeds/physics"
rm -r "$made"
