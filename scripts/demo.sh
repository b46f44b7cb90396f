#!/bin/sh
# Writes the sample character, bakes its tour and draws it.
set -eu
tassel=build/tassel
sample="out/sample/sample.glb --physics out/sample/sample.tassel.json"

# A sample that is already there may have been tuned.
[ -f out/sample/sample.tassel.json ] || $tassel sample -o out/sample --quiet >/dev/null
$tassel bake $sample --clip tour -o out/demo.glb
$tassel render $sample --clip tour --compare -o out/demo.gif

cat <<END

out/demo.gif shows the sample with physics off and on. out/demo.glb plays in any glTF viewer
(its animation is "tour.baked"). Next, try:

  See what swings    $tassel inspect $sample
  Make it floppier   $tassel render $sample --clip run --set all.stiffness=0.3 -o out/floppy.gif
  Tune it by eye     make package && $tassel studio
  Your own avatar    $tassel render avatar.vrm --motion jump -o out/mine.gif
  Every command      $tassel --help
END
