# A thin front for CMake and npm. Each target first installs what it lacks, or says what to install.
#   make         build/tassel and the libraries
#   make demo    bakes and draws the sample into out/
#   make test    what CI checks: the QUICK_PARTS below, each of which also runs alone
#   make test-all  those with their slow tests (TASSEL_SLOW=1), then the SLOW_PARTS
#   make lint    clang-format, clang-tidy, tsc, ESLint, flake8 and mypy (make format rewrites the C)
#   make bench   the benchmarks, beside release 1.0 and three-vrm; make bench-tools times rig, fit, clipping and tune
#   make fuzz    runs each fuzzer, or those in FUZZ_TARGETS, for FUZZ_SECONDS
#   make package builds the npm package and the studio; make test-install installs them from git
#   make blender, make csharp  each package as a zip, into out/; PLATFORMS=host builds it for this machine alone
#   make install into PREFIX (/usr/local), below DESTDIR; with the studio after make package
#   make dist    every package, into out/; make dist-source and make dist-npm write one each
#   make api     rewrites the record of the public API in tests/api
#   make generate rewrites the schema, the TypeScript types and docs/reference from the source
#   make pictures draws the manual's pictures again
#   make godot   the Godot add-on as a zip, into out/; PLATFORMS=host builds it for this machine alone
#   make windows a MinGW build; make test-windows tests it under Wine

PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)
TASSEL := $(CURDIR)/build/tassel
CHECKED := -DTASSEL_BUILD_TESTS=ON -DTASSEL_WERROR=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
# These flags replace those that define NDEBUG, so `assert` is on.
FUZZED := -DTASSEL_FUZZ=ON -DCMAKE_C_FLAGS_RELEASE=-O1 -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld
FUZZ_SECONDS ?= 600
export PATH := $(CURDIR)/build-node/bin:$(CURDIR)/build-dotnet/lib/dotnet:$(PATH)
need := sh scripts/need.sh
configure := sh scripts/configure.sh

# The two tiers. To add a part, write its target and list it here, with the groups of need.sh that it uses.
# Parts run side by side, so two may share a build folder only through a prerequisite. The longest come first.
QUICK_PARTS := test-node test-fuzz lint test-c test-blender test-csharp
QUICK_NEEDS := build test lint web browser blender mono fuzz npm
SLOW_PARTS := test-sanitizers test-godot fuzz test-windows test-same-bits test-threads test-install
SLOW_NEEDS := threads zip same-bits mingw wine
side_by_side := -j $(JOBS) --keep-going --output-sync=target SIDE_BY_SIDE=1

.PHONY: all demo test test-all $(QUICK_PARTS) $(SLOW_PARTS) checked-folder checked-build sanitized-build
.PHONY: package format bench bench-tools install dist dist-source dist-npm api generate pictures godot blender csharp windows clean
ifndef SIDE_BY_SIDE
.NOTPARALLEL:
endif
.SILENT:
MAKEFLAGS += --no-print-directory

all:
	$(need) build
	$(configure) build
	cmake --build build -j $(JOBS) --target tassel_products

demo: all
	sh scripts/demo.sh

test:
	$(need) $(QUICK_NEEDS)
	$(MAKE) $(side_by_side) $(QUICK_PARTS)
	echo "All tests passed."

test-all: FUZZ_SECONDS = 60
test-all:
	$(need) $(QUICK_NEEDS) $(SLOW_NEEDS)
	$(MAKE) $(side_by_side) $(QUICK_PARTS) TASSEL_SLOW=1
	$(MAKE) $(side_by_side) $(SLOW_PARTS) TASSEL_SLOW=1 FUZZ_SECONDS=$(FUZZ_SECONDS)
	echo "All tests of both tiers passed."

checked-folder:
	$(need) build test
	$(configure) build $(CHECKED)

checked-build: checked-folder
	cmake --build build -j $(JOBS)

package:
	$(need) web npm
	npm run --silent build

test-c: checked-build
	ctest --test-dir build -j $(JOBS) --output-on-failure
	sed -n '/test(s), listed below/d; s/^\[  SKIPPED \]/Skipped:/p' build/Testing/Temporary/LastTest.log | sort -u

sanitized-build:
	$(need) build test fuzz
	CC=clang $(configure) build-sanitized $(CHECKED) $(FUZZED) -DTASSEL_SANITIZE=address,undefined
	cmake --build build-sanitized -j $(JOBS) --target fuzzers

test-sanitizers: sanitized-build
	cmake --build build-sanitized -j $(JOBS)
	ctest --test-dir build-sanitized -j $(JOBS) --output-on-failure

test-fuzz: sanitized-build
	rm -rf build-sanitized/fuzz/corpus
	JOBS=$(JOBS) FUZZ_SEED=1 sh scripts/fuzz.sh build-sanitized 2

fuzz:
	$(need) build test fuzz
	CC=clang $(configure) build-fuzz $(CHECKED) $(FUZZED) -DTASSEL_SANITIZE=address,undefined,fuzzer-no-link
	cmake --build build-fuzz -j $(JOBS) --target fuzzers
	JOBS=$(JOBS) sh scripts/fuzz.sh build-fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

test-threads:
	$(need) build threads
	JOBS=$(JOBS) sh tests/runtime/same-bits.sh tsan

test-same-bits:
	$(need) build same-bits
	JOBS=$(JOBS) sh tests/runtime/same-bits.sh gcc clang arm

test-node: checked-build package
	$(need) browser blender
	TASSEL="$(TASSEL)" node --test --test-reporter=spec --test-concurrency=$(JOBS) tests/node/*.test.mjs

blender csharp:
	$(need) build web npm
	JOBS=$(JOBS) sh integrations/package.sh $@ out

test-blender: checked-build
	$(need) web npm blender
	TASSEL="$(TASSEL)" node --test --test-reporter=spec tests/blender/add-on.test.mjs

test-csharp: checked-build
	$(need) web npm mono $(if $(TASSEL_SLOW),dotnet)
	TASSEL="$(TASSEL)" node --test --test-reporter=spec tests/csharp/package.test.mjs

test-install:
	$(need) web npm
	node --test --test-reporter=spec tests/install/*.test.mjs

lint: checked-folder package
	$(need) lint
	JOBS=$(JOBS) sh scripts/lint.sh

format:
	$(need) lint
	sh scripts/lint.sh --format

bench: all package
	TASSEL="$(TASSEL)" node bench/run.mjs

bench-tools: all package
	TASSEL="$(TASSEL)" node bench/setup.mjs
	TASSEL="$(TASSEL)" node bench/rig.mjs

install: all
	DESTDIR="$(DESTDIR)" cmake --install build --prefix "$(PREFIX)"
	[ -d studio/dist ] || echo "The studio is not built, so it was left out. For it: make package, then make install again."

dist: dist-source dist-npm godot blender csharp

dist-source:
	sh scripts/dist.sh

# npm builds the package before it packs it.
dist-npm:
	$(need) web npm
	mkdir -p out
	npm pack --silent --pack-destination out >&2
	ls -t out/tassel-*.tgz | head -n 1

.PHONY: bench-level
bench: bench-level
bench-level: all
	cmake --build build -j $(JOBS) --target bench_level
	build/bench_level

api: all package
	TASSEL="$(TASSEL)" node tests/api/record.mjs

# The package is built from generated types, and the JavaScript reference from the package.
generate: checked-folder
	$(need) web npm
	cmake --build build -j $(JOBS) --target print_table tassel_cli
	node scripts/generate/main.mjs build/print_table
	npm run --silent build -- --no-studio
	node scripts/generate/main.mjs build/print_table build/tassel

pictures: all
	$(need) web
	node scripts/pictures.mjs build/tassel

godot: all
	$(need) zip
	JOBS=$(JOBS) TASSEL="$(TASSEL)" sh integrations/godot/package.sh

# The quick lint cannot read this C, whose header comes from Godot.
test-godot: godot
	$(need) lint npm
	clang-tidy --quiet --header-filter=integrations integrations/godot/src/*.c -- -std=c11 -Iinclude -isystem build-godot/headers
	GODOT="$$(sh scripts/find-godot.sh)" GODOT_ZIP="$$(ls -t out/tassel-godot-*.zip | head -n 1)" TASSEL="$(TASSEL)" \
		node --test --test-reporter=spec tests/godot/godot.test.mjs

windows:
	$(need) build mingw
	$(configure) build-windows -DCMAKE_TOOLCHAIN_FILE=$(CURDIR)/cmake/mingw.cmake
	cmake --build build-windows -j $(JOBS) --target tassel_products

test-windows: all windows
	$(need) wine
	JOBS=$(JOBS) TASSEL="$(TASSEL)" sh tests/install/windows.sh

clean:
	rm -rf build build-*/ out js/dist studio/dist
