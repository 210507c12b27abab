# The tests that make test leaves out, because they are long or need other programs.

.PHONY: promises

# Adds what is new to the lists of what every later release must keep. It never drops a line.
promises: all
	EMCUE_TEST_PREFIX="$(abspath $(BUILD))" $(GO) test -count=1 ./test/compat -update

# The long forms of the tests on a simulated disk. docs/internals/reliability.md describes them.

CUTS ?= 10000
SEED ?= 1

.PHONY: soak soak-power-cuts

soak: soak-power-cuts

soak-power-cuts:
	$(GO) test ./engine/disk/internal/powercut -count=1 -timeout 0 -v -thorough -cuts $(CUTS) -seed $(SEED)

# The long versions of the tests in test/soak/. docs/internals/reliability.md describes them.

SOAK_FLAGS ?= -kills 200 -steps 1000000 -depth 200000

.PHONY: soak soak-processes

soak: soak-processes

soak-processes: all
	CGO_ENABLED=1 EMCUE_TEST_PREFIX="$(abspath $(BUILD))" $(GO) test -count=1 -v -timeout 2h ./test/soak $(SOAK_FLAGS)

# The tests that need PostgreSQL's server programs. docs/reference/clustering.md describes them.

.PHONY: test-cluster test-postgres

test-cluster: test-postgres

test-postgres: all
	CGO_ENABLED=1 EMCUE_TEST_PREFIX="$(abspath $(BUILD))" $(GO) test -count=1 -tags postgres $(GOTESTFLAGS) -run Postgres \
		./engine/postgres/... ./test/soak ./conformance

# The tests and the benchmark that need NATS servers. docs/reference/clustering.md describes them.

.PHONY: test-cluster test-nats bench-nats

test-cluster: test-nats

NATS_TEST := cd test/nats && CGO_ENABLED=0 EMCUE_TEST_PREFIX="$(abspath $(BUILD))" $(GO) test -count=1

test-nats: commands
	$(NATS_TEST) $(GOTESTFLAGS) .

bench-nats: commands
	$(NATS_TEST) -run '^$$' -bench . -benchtime 1x . $(NATS_BENCH_FLAGS)

# The console needs no Node to build. These targets do, and they install their tools from npm.
CONSOLE_TOOLS := cmd/emcue/internal/web/console/browser/node_modules

.PHONY: test-console lint-console bench-console

$(CONSOLE_TOOLS)/.package-lock.json: cmd/emcue/internal/web/console/browser/package-lock.json
	cd cmd/emcue/internal/web/console/browser && npm ci --ignore-scripts --no-audit --no-fund

# Also needs chromium on PATH, or its path in CHROMIUM.
test-console: commands $(CONSOLE_TOOLS)/.package-lock.json
	EMCUE="$(abspath $(BUILD))/bin/emcue" node --test --test-concurrency=1 --test-reporter=spec cmd/emcue/internal/web/console/browser/*.test.js

lint-console: $(CONSOLE_TOOLS)/.package-lock.json
	cd cmd/emcue/internal/web/console && browser/node_modules/.bin/tsc && browser/node_modules/.bin/biome check --error-on-warnings

bench-console: commands $(CONSOLE_TOOLS)/.package-lock.json
	EMCUE="$(abspath $(BUILD))/bin/emcue" node cmd/emcue/internal/web/console/browser/measure.js
