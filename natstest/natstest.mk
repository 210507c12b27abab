# The tests and the benchmark that need NATS servers. docs/clustering.md describes them.

.PHONY: test-cluster test-nats bench-nats

test-cluster: test-nats

NATS_TEST := cd natstest && CGO_ENABLED=0 EMCUE_TEST_PREFIX="$(abspath $(BUILD))" $(GO) test -count=1

test-nats: commands
	$(NATS_TEST) $(GOTESTFLAGS) .

bench-nats: commands
	$(NATS_TEST) -run '^$$' -bench . -benchtime 1x . $(NATS_BENCH_FLAGS)
