# Builds emcue into $(BUILD), in the layout of an IBM MQ installation.

BUILD       ?= build
GO          ?= go
OBJCOPY     ?= objcopy
CFLAGS      ?= -O2 -g
GOTESTFLAGS ?=

GO_BUILD := $(GO) build -trimpath -buildvcs=false
COMPILE  := $(CC) -Wall -Wextra -Iinclude -pthread $(CPPFLAGS) $(CFLAGS)

HEADERS := $(wildcard include/*.h)
LOADERS := $(addprefix $(BUILD)/lib64/,libmqm_r.so libmqm.so libmqic_r.so libmqic.so)
CORE    := $(BUILD)/lib64/libemcue_core.so
SAMPLES := $(patsubst samples/c/%.c,$(BUILD)/samp/bin/%,$(wildcard samples/c/*.c))

.PHONY: all commands headers libraries samples install demo test generate clean FORCE
.DELETE_ON_ERROR:

all: commands headers libraries samples
headers: $(HEADERS:include/%=$(BUILD)/inc/%)
libraries: $(LOADERS) $(CORE)
samples: $(SAMPLES) commands
	@ln -sf ../../bin/emcue $(BUILD)/samp/bin/amqsevt

# Go knows what is out of date, so it is always asked.
commands:
	CGO_ENABLED=0 $(GO_BUILD) -o $(BUILD)/bin/emcue ./cmd/emcue
	@cd $(BUILD)/bin && names=$$(./emcue links) && for name in $$names; do ln -sf emcue "$$name" || exit; done

$(BUILD)/inc/%.h: include/%.h
	@mkdir -p $(@D)
	@cp $< $@

$(LOADERS): $(wildcard cgo/loader/*.[ch] cgo/guest/*.h) $(HEADERS)
	@mkdir -p $(@D)
	$(COMPILE) -Icgo/guest -DEMCUE_CLIENT_ONLY=$(if $(findstring mqic,$(@F)),true,false) -fPIC -shared -Wl,-soname,$(@F) $(LDFLAGS) -o $@ cgo/loader/*.c -ldl

$(BUILD)/obj/core.a: FORCE
	CGO_ENABLED=1 $(GO_BUILD) -buildmode=c-archive -ldflags=-w -o $@ ./cgo/core

# objcopy lets cgo/guest/runtime.c start Go's runtime, which would otherwise start itself on its own terms.
$(CORE): $(BUILD)/obj/core.a $(wildcard cgo/guest/*)
	@mkdir -p $(@D)
	$(OBJCOPY) --rename-section .init_array=go_constructors --globalize-symbol runtime.sigtable $< $(BUILD)/obj/guest.a
	$(COMPILE) -Icgo/core -fPIC -shared -Wl,-soname,$(@F),--version-script,cgo/guest/exports.map,-Bsymbolic,-z,nodelete,-z,defs \
		$(LDFLAGS) -o $@ cgo/guest/*.c $(BUILD)/obj/guest.a -ldl -lresolv

$(BUILD)/samp/bin/%: samples/c/%.c $(wildcard samples/c/*.h) $(HEADERS) | $(BUILD)/lib64/libmqm_r.so
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) -o $@ $< -L$(BUILD)/lib64 -lmqm_r -Wl,-rpath,'$$ORIGIN/../../lib64'

# The shell reads the destination from its environment, so that any character may be in it.
# Each file is renamed into place, so that a running program keeps the copy it has.
install: export destination = $(DESTDIR)$(PREFIX)
install: all
	$(if $(PREFIX),,$(error say where to install: make install PREFIX=dir))
	@set -e; for folder in bin inc lib64 samp/bin; do \
		mkdir -p "$$destination/$$folder"; \
		for file in $(BUILD)/$$folder/*; do \
			target="$$destination/$$folder/$${file##*/}"; \
			rm -f "$$target.new"; cp -P "$$file" "$$target.new"; mv -f "$$target.new" "$$target"; \
		done; \
	done; echo "Installed in $$destination"

demo: all
	$(BUILD)/bin/emcue run -- sh samples/demo.sh

test: all
	CGO_ENABLED=1 EMCUE_TEST_PREFIX="$(abspath $(BUILD))" $(GO) test -count=1 $(GOTESTFLAGS) ./...

generate:
	$(GO) generate ./...

# Only what a build makes is removed, whatever else BUILD holds.
clean:
	rm -rf $(addprefix $(BUILD)/,bin inc lib64 obj samp)
	@rmdir $(BUILD) 2>/dev/null || true

-include conformance/conformance.mk
