EXTRA_DIST += tests/bench

.PHONY: bench
bench: all
	$(node) $(srcdir)/tests/bench/run.js
