# Builds emcue into $(BUILD), in the layout of an IBM MQ installation. V=1 shows each command.

BUILD       ?= build
GO          ?= go
OBJCOPY     ?= objcopy
CFLAGS      ?= -O2 -g
GOTESTFLAGS ?=
# A cross build names one that runs on this machine.
HOST_EMCUE  ?= $(BUILD)/bin/emcue

# The releases of Go on which cgo/runtime has passed the tests in cgo/ctest.
CHECKED_GO  := go1.26 go1.27

BUILD_FLAGS := -trimpath -buildvcs=false
GO_BUILD := $(GO) build $(BUILD_FLAGS)
COMPILE  := $(CC) -Wall -Wextra -Iinclude -pthread $(CPPFLAGS) $(CFLAGS)

# The programs that tests build get these flags too, so no package is compiled twice and no link writes DWARF.
GO_TEST := GOFLAGS="$$($(GO) env GOFLAGS) $(BUILD_FLAGS) -ldflags=-w" CGO_ENABLED=1 EMCUE_TEST_PREFIX="$(abspath $(BUILD))" $(GO) test -count=1
# Many tests wait for other processes, so a small machine runs more of them at once than it has processors.
TEST_JOBS ?= $(shell [ "$$(nproc)" -ge 4 ] || echo -p 4 -parallel 4)

HEADERS := $(wildcard include/*.h)
BOOKS   := $(notdir $(wildcard include/cobol/*.cpy))
LOADERS := $(foreach name,mqm mqic mqmcb mqicb,$(BUILD)/lib64/lib$(name).so $(BUILD)/lib64/lib$(name)_r.so)
CORE    := $(BUILD)/lib64/libemcue_core.so
SAMPLES := $(patsubst samples/c/%.c,$(BUILD)/samp/bin/%,$(wildcard samples/c/*.c))
CLIENT_SAMPLES := $(addsuffix c,$(filter $(BUILD)/samp/bin/amqs%,$(SAMPLES)))
HA_SAMPLES := $(patsubst samples/c/ha/%.c,$(BUILD)/samp/bin/%,$(wildcard samples/c/ha/*.c))
SUPPRESSIONS := $(addprefix $(BUILD)/share/emcue/,valgrind.supp tsan.supp)

.PHONY: all check-go commands headers libraries samples install demo test generate clean FORCE
.DELETE_ON_ERROR:

ifneq ($(V),1)
.SILENT:
endif

# progress prints a line, except under make --silent.
progress := $(if $(findstring s,$(firstword -$(MAKEFLAGS))),:,echo)

all: commands headers libraries samples $(SUPPRESSIONS) $(BUILD)/README.Client
headers: $(HEADERS:include/%=$(BUILD)/inc/%) $(BUILD)/inc/cobcpy64
libraries: $(LOADERS) $(CORE) $(LOADERS:$(BUILD)/lib64/%=$(BUILD)/lib/%)
samples: $(SAMPLES) $(CLIENT_SAMPLES) $(HA_SAMPLES) commands
	@ln -sf ../../bin/emcue $(BUILD)/samp/bin/amqsevt
	@ln -sf ../../bin/emcue $(BUILD)/samp/bin/amqsstop

check-go:
	@version=$$($(GO) env GOVERSION) || exit; \
	for release in $(CHECKED_GO); do case $$version in $$release | $$release[!0-9]*) exit 0;; esac; done; \
	echo "emcue's C library depends on Go's internals, which have been checked in $(CHECKED_GO), but not in $$version." >&2; \
	[ "$(ALLOW_UNCHECKED_GO)" = 1 ] && exit 0; \
	echo "Build with a checked release: make GOTOOLCHAIN=$(lastword $(CHECKED_GO)).0" >&2; \
	echo "Or go on with this one, and test the result: make test ALLOW_UNCHECKED_GO=1" >&2; exit 1

# Go knows what is out of date, so it is always asked.
commands: check-go
	@$(progress) 'Building the queue manager and its commands'
	CGO_ENABLED=0 $(GO_BUILD) -ldflags '$(COMMAND_LDFLAGS)' -o $(BUILD)/bin/emcue ./cmd/emcue
	@names=$$($(HOST_EMCUE) links) && cd $(BUILD)/bin && for name in $$names; do ln -sf emcue "$$name" || exit; done

$(BUILD)/inc/%.h: include/%.h
	@mkdir -p $(@D)
	@cp $< $@

$(BUILD)/share/emcue/%.supp: cgo/suppressions/%.supp
	@mkdir -p $(@D)
	@cp $< $@

$(BUILD)/inc/cobcpy64: $(addprefix include/cobol/,$(BOOKS))
	@mkdir -p $@
	@cp $^ $(@D)
	@ln -sf $(addprefix ../,$(BOOKS)) $@

# The crate libmqm-sys reads the version from this file.
$(BUILD)/README.Client: commands
	@$(HOST_EMCUE) dspmqver | grep '^Version:' > $@

$(LOADERS): $(wildcard cgo/loader/*.[ch] cgo/runtime/*.h cgo/runtime/log.c) $(HEADERS)
	@mkdir -p $(@D)
	$(COMPILE) -Icgo/runtime -DEMCUE_CLIENT_ONLY=$(if $(findstring mqic,$(@F)),true,false) -fPIC -shared -Wl,-soname,$(@F) $(LDFLAGS) -o $@ \
		cgo/loader/loader.c cgo/runtime/log.c cgo/loader/$(if $(findstring cb,$(@F)),cobol_)entries_gen.c -ldl

# IBM's lib has 32-bit libraries, but 64-bit builds look there too, to see what is installed.
$(BUILD)/lib/%.so: | $(BUILD)/lib64/%.so
	@mkdir -p $(@D)
	@ln -sf ../lib64/$(@F) $@

$(BUILD)/obj/core.a: check-go FORCE
	@$(progress) 'Building the C libraries and samples'
	CGO_ENABLED=1 GO="$(GO)" sh cgo/runtime/build.sh $(BUILD_FLAGS) -buildmode=c-archive -ldflags '-w $(CORE_LDFLAGS)' -o $@ ./cgo/core

# objcopy lets cgo/runtime/runtime.c start Go's runtime, which would otherwise start itself on its own terms.
# --wrap gives Go the memory and threads that cgo/runtime has reserved.
$(CORE): $(BUILD)/obj/core.a $(wildcard cgo/runtime/*)
	@mkdir -p $(@D)
	$(OBJCOPY) --rename-section .init_array=go_constructors --globalize-symbol runtime.sigtable $< $(BUILD)/obj/runtime.a
	$(COMPILE) -Icgo/core -fPIC -shared -Wl,-soname,$(@F),--version-script,cgo/runtime/exports.map,-Bsymbolic,-z,nodelete,-z,defs \
		-Wl,--wrap=mmap,--wrap=pthread_create $(LDFLAGS) -o $@ cgo/runtime/*.c $(BUILD)/obj/runtime.a -ldl -lresolv

$(BUILD)/samp/bin/%: samples/c/%.c $(wildcard samples/c/*.h) $(HEADERS) | $(BUILD)/lib64/libmqm_r.so
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) -o $@ $< -L$(BUILD)/lib64 -lmqm_r -Wl,-rpath,'$$ORIGIN/../../lib64'

$(CLIENT_SAMPLES): $(BUILD)/samp/bin/%c: samples/c/%.c $(wildcard samples/c/*.h) $(HEADERS) | $(BUILD)/lib64/libmqic_r.so
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) -o $@ $< -L$(BUILD)/lib64 -lmqic_r -Wl,-rpath,'$$ORIGIN/../../lib64'

$(HA_SAMPLES): $(BUILD)/samp/bin/%: samples/c/ha/%.c $(wildcard samples/c/*.h samples/c/ha/*.h) $(HEADERS) | $(BUILD)/lib64/libmqic_r.so
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) -o $@ $< -L$(BUILD)/lib64 -lmqic_r -Wl,-rpath,'$$ORIGIN/../../lib64'

# The shell reads the destination from its environment, so that any character may be in it.
# Each file is renamed into place, so that a running program keeps the copy it has. Where lib is lib64, it needs no links.
install: export destination = $(DESTDIR)$(PREFIX)
install: all
	$(if $(PREFIX),,$(error say where to install: make install PREFIX=dir))
	@set -e; for folder in bin inc/cobcpy64 lib lib64/pkgconfig samp/bin share/cmake/emcue share/emcue; do mkdir -p "$$destination/$$folder"; done; \
	for file in $(addprefix $(BUILD)/,bin/* inc/*.* inc/cobcpy64/* lib/*.so lib64/*.so lib64/pkgconfig/* samp/bin/* share/cmake/emcue/* share/emcue/* README.Client); do \
		target="$$destination/$${file#$(BUILD)/}"; \
		case $$file in $(BUILD)/lib/*) [ ! "$$destination/lib" -ef "$$destination/lib64" ] || continue;; esac; \
		rm -f "$$target.new"; cp -P "$$file" "$$target.new"; mv -f "$$target.new" "$$target"; \
	done; echo "Installed in $$destination"

demo: all
	$(BUILD)/bin/emcue run -- sh samples/demo.sh

# test leaves the largest sizes and the exhaustive repeats to test-long, and go vet to .ci/run.
test: all
	$(GO_TEST) -vet=off $(TEST_JOBS) -short $(GOTESTFLAGS) ./...

generate:
	$(GO) generate ./...

# Only what a build makes is removed, whatever else BUILD holds.
clean:
	rm -rf $(addprefix $(BUILD)/,bin clients dist inc lib lib64 obj releases samp share README.Client)
	@rmdir $(BUILD) 2>/dev/null || true

-include packaging/packaging.mk
-include conformance/conformance.mk
-include bench/bench.mk
-include test/test.mk
-include java/java.mk
