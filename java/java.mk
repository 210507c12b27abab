# The Java client. Only these targets need a JDK and Maven. docs/reference/install.md describes them.

MVN      ?= mvn
MVNFLAGS ?=

JAVA_OBJ := $(BUILD)/obj/java
# What emcue-binary holds, and where in it emcue-junit looks.
JAVA_BINARIES := $(JAVA_OBJ)/binaries
BINARY_FOLDER := $(JAVA_BINARIES)/io/github/emcue/binary

MAVEN := $(MVN) --batch-mode --no-transfer-progress --file java -Demcue.binaries="$(abspath $(JAVA_BINARIES))" $(MVNFLAGS)
# The property also leaves out the test modules and their dependencies.
MAVEN_UNTESTED := $(MAVEN) $(if $(filter 1,$(V)),,--quiet) -Dmaven.test.skip
JAVA_BENCH     := -cp 'java/bench/target/classes:java/bench/target/dependency/*' io.github.emcue.bench.Bench "$(abspath $(BUILD))/bin/emcue"
JAVA_PROMISES  := $(GO_TEST) -tags java -run Java ./test/compat -jars "$(abspath $(JAVA_OBJ))/repository"

.PHONY: check-java java-binaries java-jars install-java install-m2 test-java bench-java promises-java clean-java

check-java:
	@for tool in javac jar $(firstword $(MVN)); do command -v "$$tool" >/dev/null || \
		{ echo "$$tool is missing. The Java client needs a JDK of 17 or later, and Maven. On Debian: apt-get install default-jdk-headless maven" >&2; exit 1; }; done

$(JAVA_OBJ)/linux-%/emcue: check-java FORCE
	@$(progress) 'Building the queue manager for emcue-junit on $*'
	CGO_ENABLED=0 GOOS=linux GOARCH=$* $(GO_BUILD) -ldflags '-s -w $(COMMAND_LDFLAGS)' -o $@ ./cmd/emcue

java-binaries: $(ARCHES:%=$(JAVA_OBJ)/linux-%/emcue)
	rm -rf $(JAVA_BINARIES) && mkdir -p $(BINARY_FOLDER) $(JAVA_BINARIES)/META-INF
	set -e; for arch in $(ARCHES); do \
		cp $(JAVA_OBJ)/linux-$$arch/emcue $(BINARY_FOLDER)/linux-$$arch; \
		sha256sum < $(BINARY_FOLDER)/linux-$$arch | cut -c 1-64 > $(BINARY_FOLDER)/linux-$$arch.sha256; \
	done
	cp LICENSE $(JAVA_BINARIES)/META-INF
	GO="$(GO)" bash packaging/notices.sh > $(JAVA_BINARIES)/META-INF/THIRD_PARTY_NOTICES

# Only the copies in lib get a Class-Path, because its names would be wrong in a Maven repository.
# Maven caches what it deploys under the repository's id, so that id is not the one that users give an installation.
java-jars: java-binaries
	@$(progress) 'Building the Java client'
	rm -rf $(JAVA_OBJ)/repository $(JAVA_OBJ)/lib
	$(MAVEN_UNTESTED) -Dmaven.install.skip -Demcue.lib="$(abspath $(JAVA_OBJ))/lib" \
		-DaltDeploymentRepository="emcue-staging::file:$(abspath $(JAVA_OBJ))/repository" deploy
	$(call add_class_path,jakarta,javax)
	$(call add_class_path,javax,jakarta)

# add_class_path NAMESPACE,OTHER
add_class_path = cd $(JAVA_OBJ)/lib && echo Class-Path: $$(ls | grep -v -e emcue-$1 -e $2) > ../manifest && \
	jar --update --file emcue-$1.jar --manifest ../manifest

# As in install, the destination comes by the environment, and each jar is renamed into place.
install-java: export destination = $(DESTDIR)$(PREFIX)
install-java: $(if $(PREFIX),java-jars)
	$(if $(PREFIX),,$(error say where to install: make install-java PREFIX=dir))
	@set -e; mkdir -p "$$destination/java/lib" "$$destination/java/repository"; \
	for file in $(JAVA_OBJ)/lib/*.jar; do \
		target="$$destination/java/lib/$${file##*/}"; \
		rm -f "$$target.new"; cp "$$file" "$$target.new"; mv -f "$$target.new" "$$target"; \
	done; \
	rm -rf "$$destination/java/repository/io/github/emcue-mq"; cp -R $(JAVA_OBJ)/repository/. "$$destination/java/repository"; \
	printf 'Installed in %s/java\n' "$$destination"

install-m2: java-binaries
	$(MAVEN_UNTESTED) install
	@echo "Installed in Maven's local repository"

# It cleans first, because the linters see only what is compiled.
test-java: all java-binaries
	PATH="$(abspath $(BUILD))/bin:$$PATH" EMCUE_TEST_PREFIX="$(abspath $(BUILD))" $(MAVEN) -Plint clean verify
	java -Dbench.rounds=1 -Dbench.millis=10 $(JAVA_BENCH) >/dev/null
	MVN="$(MVN) $(MVNFLAGS)" bash java/tests/ban/run.sh
	$(MAKE) --assume-old=java-binaries java-jars
	$(JAVA_PROMISES)
	+MVN="$(MVN) $(MVNFLAGS)" bash java/tests/installed.sh "$(abspath $(BUILD))"

# docs/internals/performance.md describes it.
bench-java: commands java-binaries
	$(MAVEN) --quiet -DskipTests --projects bench --also-make package
	java $(JAVA_BENCH_FLAGS) $(JAVA_BENCH)

promises: promises-java
promises-java: java-jars
	$(JAVA_PROMISES) -update

clean: clean-java
clean-java:
	rm -rf java/target java/*/target java/tests/*/target samples/java/target samples/java/*/target
