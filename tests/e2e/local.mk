node = DARN_BIN='$(abs_builddir)/bin' node

.PHONY: e2e soak
e2e: all
	$(node) --test --test-reporter=spec $(srcdir)/tests/e2e/*.test.js
soak: all
	$(node) --test --test-reporter=spec $(srcdir)/tests/e2e/*.soak.js
