EXTRA_DIST += tests/e2e tests/examples tests/package-lock.json tests/package.json

node = DARN_BIN='$(abs_builddir)/bin' node

# `make e2e E2E=apply` runs tests/e2e/apply.test.js alone.
E2E = *

.PHONY: e2e soak
e2e: all
	$(node) --test --test-reporter=spec --test-concurrency=$$(nproc) \
		$(srcdir)/tests/e2e/$(E2E).test.js
soak: all
	DARN_SOAK=1 $(node) --test --test-reporter=spec --test-concurrency=$$(nproc) \
		$(wildcard $(srcdir)/tests/e2e/$(E2E).test.js $(srcdir)/tests/e2e/$(E2E).soak.js)
