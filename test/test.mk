# The tests that make test leaves out, because they are long or need other programs, and the benchmarks beside them.

# The commits with whose clients and queue managers this one must work.
RELEASES := f6293f0

CUTS       ?= 10000
SEED       ?= 1
SOAK_FLAGS ?= -kills 200 -steps 1000000 -depth 200000

CONSOLE       := cmd/emcue/internal/web/console
CONSOLE_TOOLS := $(CONSOLE)/browser/node_modules/.package-lock.json
CONSOLE_NODE  := EMCUE="$(abspath $(BUILD))/bin/emcue" node
NATS_TEST     := cd test/nats && CGO_ENABLED=0 EMCUE_TEST_PREFIX="$(abspath $(BUILD))" $(GO) test -count=1

.PHONY: promises test-long test-releases test-clients soak soak-power-cuts soak-processes
.PHONY: test-cluster test-postgres test-nats bench-nats test-console lint-console bench-console

# Adds what is new to the lists of the names that every later release must keep. It never drops a line.
promises: all
	$(GO_TEST) ./test/compat -update

# The tests that call testkit.Long.
LONG_FILES = $(shell git grep -l 'testkit\.Long' -- '*_test.go')
LONG_TESTS = $(shell awk '/^func Test/ { name = $$2; sub(/[^A-Za-z0-9_].*/, "", name) } /testkit\.Long/ { print name }' $(LONG_FILES) | paste -sd '|')

test-long: all
	$(GO_TEST) -vet=off $(GOTESTFLAGS) -run '^($(LONG_TESTS))$$' $(sort $(addprefix ./,$(dir $(LONG_FILES))))

test-releases: all $(BUILD)/obj/conformance $(RELEASES:%=$(BUILD)/releases/%/scenarios)
	$(GO_TEST) -tags releases $(GOTESTFLAGS) -run Release ./test/compat -releases "$(abspath $(RELEASES:%=$(BUILD)/releases/%))"

# A release is built once, from this repository's history. Its scenarios are moved in last, to mark the build as whole.
$(BUILD)/releases/%/scenarios:
	@git cat-file -e '$*^{commit}' || { echo "The release $* is not in this clone's history. Fetch it: git fetch --unshallow" >&2; exit 1; }
	@$(progress) 'Building the release $*'
	rm -rf $(@D) && mkdir -p $(@D)/source && git archive $* | tar -x -C $(@D)/source
	$(MAKE) --silent -C $(@D)/source BUILD="$(abspath $(@D))" all "$(abspath $(@D))/obj/conformance"
	mv $(@D)/source/conformance/scenarios $@ && rm -r $(@D)/source

# Needs Python, Node, Rust and GnuCOBOL, and their registries. CLIENTS="python cobol" runs only those bindings.
test-clients: all
	$(MAKE) --assume-old=all install DESTDIR= PREFIX="$(abspath $(BUILD))/clients/mqm"
	GO="$(GO)" bash test/bindings/run.sh "$(abspath $(BUILD))/clients" $(CLIENTS)

# docs/internals/reliability.md describes these.
soak: soak-power-cuts soak-processes

soak-power-cuts:
	$(GO_TEST) -v -timeout 0 ./engine/disk/internal/powercut -thorough -cuts $(CUTS) -seed $(SEED)

soak-processes: all
	$(GO_TEST) -v -timeout 2h ./test/soak $(SOAK_FLAGS)

test-cluster: test-postgres test-nats

# Needs PostgreSQL's server programs.
test-postgres: all
	$(GO_TEST) -tags postgres $(GOTESTFLAGS) -run Postgres ./engine/postgres/... ./cmd/emcue ./test/soak ./conformance

test-nats: commands
	$(NATS_TEST) $(GOTESTFLAGS) .

bench-nats: commands
	$(NATS_TEST) -run '^$$' -bench . -benchtime 1x . $(NATS_BENCH_FLAGS)

# The console needs no Node to build. Its checks do, and they install their tools from npm.
$(CONSOLE_TOOLS): $(CONSOLE)/browser/package-lock.json
	cd $(CONSOLE)/browser && npm ci --ignore-scripts --no-audit --no-fund

# Also needs chromium on PATH, or its path in CHROMIUM.
test-console: commands $(CONSOLE_TOOLS)
	$(CONSOLE_NODE) --test --test-concurrency=1 --test-reporter=spec $(CONSOLE)/browser/*.test.js

lint-console: $(CONSOLE_TOOLS)
	cd $(CONSOLE) && browser/node_modules/.bin/tsc && browser/node_modules/.bin/biome check --error-on-warnings

bench-console: commands $(CONSOLE_TOOLS)
	$(CONSOLE_NODE) $(CONSOLE)/browser/measure.js
