# The long forms of the tests on a simulated disk. docs/reliability.md describes them.

CUTS ?= 10000
SEED ?= 1

.PHONY: soak soak-power-cuts

soak: soak-power-cuts

soak-power-cuts:
	$(GO) test ./engine/disk/internal/powercut -count=1 -timeout 0 -v -thorough -cuts $(CUTS) -seed $(SEED)
