#!/bin/sh
# After `make windows`: runs the runtime's tests under Wine, and compares a bake with the native one.
# cmocka is built too: from the folder CMOCKA_SOURCE, or else from the distribution's source package.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build-windows
toolchain=-DCMAKE_TOOLCHAIN_FILE=$root/cmake/mingw.cmake
jobs=${JOBS:-2}
native=${TASSEL:-$root/build/tassel}
export WINEPREFIX="$build/wine" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" WINEPATH="$build/cmocka/bin;$build"
export LC_ALL=C.UTF-8
mkdir -p "$build"

# With lists of its own, so that the system's apt settings stay as they are.
fetch_cmocka() (
    mkdir -p "$build/apt/lists/partial" "$build/apt/empty" "$build/cmocka-source"
    cd "$build/apt"
    apt-cache madison libcmocka-dev 2>/dev/null | awk '{ sub("/", " ", $6); print "deb-src", $5, $6; exit }' >sources.list
    [ -s sources.list ] || {
        echo "apt does not know cmocka. Unpack it from https://cmocka.org and set CMOCKA_SOURCE to its folder." >&2
        exit 1
    }
    set -- -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/empty" \
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/empty"
    apt-get "$@" update
    apt-get "$@" source --download-only cmocka
    tar -xf cmocka_*.orig.tar.xz -C "$build/cmocka-source" --strip-components=1
)

if [ ! -f "$build/cmocka/lib/pkgconfig/cmocka.pc" ]; then
    [ -n "${CMOCKA_SOURCE:-}" ] || fetch_cmocka
    cmake -S "${CMOCKA_SOURCE:-$build/cmocka-source}" -B "$build/cmocka-build" "$toolchain" -DWITH_EXAMPLES=OFF \
        -DPICKY_DEVELOPER=OFF -DCMAKE_INSTALL_PREFIX="$build/cmocka" -DCMAKE_INSTALL_LIBDIR=lib >/dev/null
    cmake --build "$build/cmocka-build" --target install >/dev/null
fi

cd "$root"
PKG_CONFIG_LIBDIR=$build/cmocka/lib/pkgconfig sh scripts/configure.sh "$build" "$toolchain" -DTASSEL_BUILD_TESTS=ON
programs=$(ls tests/runtime/test_*.c tests/verlet/test_*.c | sed 's|tests/\(.*\)/test_\(.*\)\.c|test_\1_\2|')
cmake --build "$build" -j "$jobs" --target tassel_products $programs

trap 'wineserver -k || true' EXIT
wine wineboot --init >/dev/null 2>&1
ctest --test-dir "$build" -j "$jobs" -R '^(runtime|verlet)_' --no-tests=error --output-on-failure

echo "The DLLs"
x86_64-w64-mingw32-gcc -Iinclude tests/version1/runtime.c -L"$build" -l:libtassel_runtime.dll.a -o "$build/runtime.exe"
x86_64-w64-mingw32-gcc -Iinclude tests/version1/files.c -L"$build" -l:libtassel.dll.a -o "$build/files.exe"
wine "$build/runtime.exe"
wine "$build/files.exe" tests/version1/tail.gltf tests/version1/tail.tassel.json

echo "A bake with Unicode paths"
folder="Zoë's 髪 🎀"
rm -rf "${build:?}/$folder"
cd "$build"
wine tassel.exe sample -o "$folder" --quiet >/dev/null
mv "$folder/sample.glb" "$folder/модель.glb"
mv "$folder/sample.tassel.json" "$folder/φυσική.tassel.json"
set -- bake "$folder/модель.glb" --physics "$folder/φυσική.tassel.json" --clip tour --quiet
wine tassel.exe "$@" -o "$folder/焼いた.glb"
"$native" "$@" -o "$folder/native.glb"
cmp "$folder/焼いた.glb" "$folder/native.glb"
echo "Windows bakes the same bytes."
