EXTRA_DIST += tests/.npmrc tests/e2e tests/examples tests/package-lock.json tests/package.json

node = DARN_BIN='$(abs_builddir)/bin' node

# `make e2e E2E=apply` runs tests/e2e/apply.test.js alone.
E2E = *

.PHONY: e2e soak soak-threads
e2e: all
	$(node) --test --test-reporter=spec --test-concurrency=$$(nproc) \
		$(srcdir)/tests/e2e/$(E2E).test.js
soak: all
	DARN_SOAK=1 $(node) --test --test-reporter=spec --test-concurrency=$$(nproc) \
		$(wildcard $(srcdir)/tests/e2e/$(E2E).test.js $(srcdir)/tests/e2e/$(E2E).soak.js)
	$(if $(filter *,$(E2E)),$(MAKE) soak-threads distcheck && $(MAKE) fuzz FUZZ=-max_total_time=600)

# The end-to-end tests of the daemon's threads, on a build of their own.
soak-threads:
	$(MKDIR_P) threads && cd threads && $(abs_srcdir)/configure --quiet --enable-sanitizers=thread
	for name in cli server long selection changes lsp; do $(MAKE) -C threads e2e E2E=$$name || exit; done
