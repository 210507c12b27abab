# The tests that need PostgreSQL's server programs. docs/clustering.md describes them.

.PHONY: test-cluster test-postgres

test-cluster: test-postgres

test-postgres: all
	CGO_ENABLED=1 EMCUE_TEST_PREFIX="$(abspath $(BUILD))" $(GO) test -count=1 -tags postgres $(GOTESTFLAGS) -run Postgres \
		./engine/postgres/... ./soak ./conformance
