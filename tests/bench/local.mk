.PHONY: bench
bench: all
	$(node) $(srcdir)/tests/bench/run.js
