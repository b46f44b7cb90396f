#!/bin/sh
# configure.sh FOLDER [CMAKE OPTION...]: configures a build folder, with Ninja if the folder is new and Ninja is there.
set -eu
folder=$1
shift
if [ ! -f "$folder/CMakeCache.txt" ] && [ -z "${CMAKE_GENERATOR:-}" ] && command -v ninja >/dev/null; then
    set -- -G Ninja "$@"
fi
cmake -S . -B "$folder" --log-level=WARNING "$@" >/dev/null
