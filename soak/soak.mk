# The long versions of the tests in soak/. docs/reliability.md describes them.

SOAK_FLAGS ?= -kills 200 -steps 1000000 -depth 200000

.PHONY: soak soak-processes

soak: soak-processes

soak-processes: all
	CGO_ENABLED=1 EMCUE_TEST_PREFIX="$(abspath $(BUILD))" $(GO) test -count=1 -v -timeout 2h ./soak $(SOAK_FLAGS)
