#!/bin/sh
# Writes the last commit to out/tassel-VERSION.tar.gz, and prints that path.
set -eu
[ -e .git ] || {
    echo "make dist needs a git checkout, and this folder is not one." >&2
    exit 1
}
git diff --quiet HEAD || echo "warning: changes that are not committed are left out" >&2
name=tassel-$(git show HEAD:include/tassel/tassel.h | sed -n 's/^#define TASSEL_VERSION "\(.*\)"/\1/p')
mkdir -p out
git archive --prefix="$name/" -o "out/$name.tar.gz" HEAD
echo "out/$name.tar.gz"
