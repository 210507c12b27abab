.PHONY: promises

# Adds what is new to the lists of what every later release must keep. It never drops a line.
promises: all
	EMCUE_TEST_PREFIX="$(abspath $(BUILD))" $(GO) test -count=1 ./internal/promises -update
