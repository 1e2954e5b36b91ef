# Every target installs what it needs first: see scripts/setup.
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 600
SUITE ?= bookworm
TARGET ?= run
WAYS ?= wheel npm deb
export PATH := $(CURDIR)/build/node/bin:$(CURDIR)/build/venv/bin:$(PATH)
JOBS := $(shell nproc)
MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all run test-setup test test-fresh test-installs test-sanitizers test-threads test-model test-agents lint format api-types fuzz bench install portable wheel package test-packages test-portable clean

# $(call build,PRESET,TARGETS,OPTIONS)
build = cmake --preset $(1) $(3) --log-level=WARNING >/dev/null && cmake --build build/$(1) -j $(JOBS) --target $(2)
# $(call run_tests,PRESET,PYTEST ARGUMENTS)
run_tests = ctest --test-dir build/$(1) -j $(JOBS) --output-on-failure && \
	STET_BINARY=$(CURDIR)/build/$(1)/stet pytest -q -n $(JOBS) $(2)

all:
	@scripts/setup build
	@$(call build,release,stet)
	@ln -sf release/stet build/stet

run: all
	@scripts/demo

test-setup:
	@scripts/setup build test

test: test-setup all
	@$(call build,release,unit_tests,-DSTET_TESTS=ON)
	@$(call run_tests,release)
	@STET_BINARY=$(CURDIR)/build/stet npm test --silent
	@STET_BINARY=$(CURDIR)/build/stet node --test tests/frontends/mcp/

# Rewrites web/src/api/types.ts from the operations' structs.
api-types: test-setup
	@$(call build,release,api_types,-DSTET_TESTS=ON)

# `make TARGET` in a bare Debian or Ubuntu that has only make.
test-fresh:
	@scripts/test-fresh "$(SUITE)" $(TARGET)

# Each package, installed in such a root. WAYS=git has pip build the last commit there.
test-installs: package
	@scripts/test-installs "$(SUITE)" $(WAYS)

# AddressSanitizer and UndefinedBehaviorSanitizer. Their own exit code, 1, would pass for a refusal.
test-sanitizers: export ASAN_OPTIONS = exitcode=99
test-sanitizers: export UBSAN_OPTIONS = exitcode=99
test-sanitizers:
	@scripts/setup build test clang
	@$(call build,sanitizers,stet unit_tests,-DSTET_TESTS=ON)
	@$(call run_tests,sanitizers,-m 'not model and not agents and not packages and not optimised')

# ThreadSanitizer, on the servers.
test-threads:
	@scripts/setup build test clang
	@$(call build,threads,stet)
	@export STET_BINARY=$(CURDIR)/build/threads/stet TSAN_OPTIONS=halt_on_error=1; \
		pytest -q tests/frontends/http tests/frontends/lsp && node --test tests/frontends/mcp/

test-model: test-setup all
	@scripts/test-model

test-agents: test-setup all
	@scripts/setup agents
	@scripts/test-agents

# The VS Code extension, in code-server.
.PHONY: test-editor
test-editor: test-setup all
	@scripts/test-editor

# Each parser in turn. What a run finds goes to build/fuzz/findings.
fuzz:
	@scripts/setup build clang fuzz
	@$(call build,fuzz,fuzzers)
	@mkdir -p build/fuzz/findings
	@set -e; for name in $(notdir $(wildcard fuzz/corpus/*)); do \
		mkdir -p build/fuzz/corpus/$$name; \
		build/fuzz/fuzz/fuzz_$$name -max_total_time=$(FUZZ_SECONDS) -timeout=10 -verbosity=0 -print_final_stats=1 \
			-artifact_prefix=build/fuzz/findings/$$name- build/fuzz/corpus/$$name fuzz/corpus/$$name; \
	done

bench: test-setup all
	@scripts/setup build test bench
	@$(call build,release,bench_locate,-DSTET_BENCH=ON)
	@scripts/bench

lint:
	@scripts/setup build test lint bench editor
	@cmake --preset lint --log-level=WARNING >/dev/null
	@scripts/lint

format:
	@scripts/setup build test lint
	@git ls-files -z '*.h' '*.cpp' | xargs -0 clang-format-19 -i
	@ruff format --no-cache .
	@npx biome format --write .

install: all
	@scripts/install "$(DESTDIR)$(PREFIX)"

portable: all
	@scripts/setup build package
	@$(call build,release,old_glibc)
	@packaging/portable

wheel: portable
	@packaging/wheel

package: portable
	@packaging/all

test-packages: test-setup package
	@pytest -q -n $(JOBS) -m packages tests/project

# The command line's and the servers' tests once more, on the binary that the packages hold.
test-portable: test-setup portable
	@$(call build,release,test_infra_store,-DSTET_TESTS=ON)
	@ln -sfn ../release/tests build/portable/tests
	@STET_BINARY=$(CURDIR)/build/portable/stet pytest -q -n $(JOBS)

clean:
	rm -rf build node_modules editors/vscode/node_modules
