EXTRA_DIST += tests/bench

# `make bench BENCH='live screening --quick'` runs those two, with small counts.
BENCH =

.PHONY: bench
bench: all
	@$(node) $(srcdir)/tests/bench/run.js $(BENCH)
