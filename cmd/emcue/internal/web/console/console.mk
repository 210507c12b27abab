# The console needs no Node to build. These targets do, and they install their tools from npm.
CONSOLE_TOOLS := cmd/emcue/internal/web/console/browser/node_modules

.PHONY: test-console lint-console bench-console

$(CONSOLE_TOOLS)/.package-lock.json: cmd/emcue/internal/web/console/browser/package-lock.json
	cd cmd/emcue/internal/web/console/browser && npm ci --ignore-scripts --no-audit --no-fund

# Also needs chromium on PATH, or its path in CHROMIUM.
test-console: commands $(CONSOLE_TOOLS)/.package-lock.json
	EMCUE="$(abspath $(BUILD))/bin/emcue" node --test --test-concurrency=1 --test-reporter=spec cmd/emcue/internal/web/console/browser/*.test.js

lint-console: $(CONSOLE_TOOLS)/.package-lock.json
	cd cmd/emcue/internal/web/console && browser/node_modules/.bin/tsc && browser/node_modules/.bin/biome check --error-on-warnings

bench-console: commands $(CONSOLE_TOOLS)/.package-lock.json
	EMCUE="$(abspath $(BUILD))/bin/emcue" node cmd/emcue/internal/web/console/browser/measure.js
