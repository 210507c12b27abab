# The conformance suite. docs/reference/conformance.md describes these targets.

TRANSCRIPT ?= $(BUILD)/conformance-transcript.json
TRANSPORTS ?= local tcp tls

# mq-golang's runner loads whichever libmqm_r.so is on the library path.
ibmmq_runner = CGO_ENABLED=1 CGO_CFLAGS="-I$(abspath $1)/inc" CGO_LDFLAGS="-L$(abspath $1)/lib64" \
	$(GO_BUILD) -tags ibmmq -o $2 ./conformance

.PHONY: conformance conformance-record conformance-compare

$(BUILD)/obj/conformance: FORCE
	CGO_ENABLED=0 $(GO_BUILD) -o $@ ./conformance

# The tests set RUNNER_PREFIX to link with an installation that is already built.
$(BUILD)/obj/conformance-ibmmq: FORCE $(if $(RUNNER_PREFIX),,all)
	$(call ibmmq_runner,$(or $(RUNNER_PREFIX),$(BUILD)),$@)

conformance: all $(BUILD)/obj/conformance $(BUILD)/obj/conformance-ibmmq
	set -e; for transport in $(TRANSPORTS); do for runner in conformance conformance-ibmmq; do \
		LD_LIBRARY_PATH="$(abspath $(BUILD))/lib64" $(BUILD)/obj/$$runner run -emcue $(BUILD) -transport $$transport $(CONFORMANCE_FLAGS); \
	done; done

# Status 1 only says that the queue manager disagrees with some rows, which is worth recording.
conformance-record:
	$(if $(MQ_PREFIX),,$(error say where the other queue manager's client is installed: make $@ MQ_PREFIX=/opt/mqm))
	$(call ibmmq_runner,$(MQ_PREFIX),$(BUILD)/obj/conformance-other)
	LD_LIBRARY_PATH="$(abspath $(MQ_PREFIX))/lib64" $(BUILD)/obj/conformance-other run -save "$(TRANSCRIPT)" $(CONFORMANCE_FLAGS) || [ $$? = 1 ]

conformance-compare: all $(BUILD)/obj/conformance $(if $(MQ_PREFIX),conformance-record)
	$(BUILD)/obj/conformance compare -emcue $(BUILD) "$(TRANSCRIPT)"
