# The benchmarks. docs/internals/performance.md describes these targets.

BENCH_PREFIX := $(abspath $(BUILD))/obj/bench-prefix
BENCH        := $(BUILD)/obj/bench -emcue "$(BENCH_PREFIX)"

.PHONY: bench bench-page bench-smoke bench-tools

bench-tools:
	$(MAKE) --no-print-directory install DESTDIR= PREFIX="$(BENCH_PREFIX)"
	cd bench && CGO_ENABLED=0 $(GO_BUILD) -o "$(abspath $(BUILD))/obj/bench" .

bench: bench-tools
	$(BENCH) $(BENCH_FLAGS)

bench-page: bench-tools
	$(BENCH) -page docs/internals/performance.md $(BENCH_FLAGS)

# Shows that emcue's side of every workload runs. Its figures mean nothing.
bench-smoke: bench-tools
	$(BENCH) -systems 'emcue*' -rounds 1 -duration 20ms -shrink 100
