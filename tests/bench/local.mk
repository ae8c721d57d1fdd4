EXTRA_DIST += tests/bench

# `make bench BENCH='live screening --quick'` runs those two, with small counts.
BENCH =

EXTRA_PROGRAMS = tests/bench/stopwatch
tests_bench_stopwatch_LDADD = libproto.a
CLEANFILES += $(EXTRA_PROGRAMS)

.PHONY: bench
bench: all $(EXTRA_PROGRAMS)
	@$(node) $(srcdir)/tests/bench/run.js $(BENCH)
