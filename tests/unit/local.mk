# A test is one line below: tests/unit/NAME_test is built from tests/unit/NAME_test.c.
LDADD = $(daemon_archives) libclient.a libproto.a $(CMOCKA_LIBS) $(DAEMON_LIBS) $(JANSSON_LIBS) -lm
TESTS = $(check_PROGRAMS)
AM_TESTS_ENVIRONMENT = export DARN_BIN='$(abs_builddir)/bin' G_SLICE=always-malloc \
	G_DEBUG=fatal-criticals DARN_SAMPLES='$(abs_srcdir)/tests/examples/stores';

EXTRA_DIST += tests/unit/samples.h tests/unit/unit.h
check_PROGRAMS += tests/unit/behavior_test
check_PROGRAMS += tests/unit/explore_test
check_PROGRAMS += tests/unit/glob_test
check_PROGRAMS += tests/unit/report_test
check_PROGRAMS += tests/unit/settings_test

# Beside darnd, so that it finds the launcher as darnd does.
check_PROGRAMS += bin/sandbox_test
bin_sandbox_test_SOURCES =
bin_sandbox_test_SOURCES += tests/unit/sandbox/acts.c
bin_sandbox_test_SOURCES += tests/unit/sandbox/acts.h
bin_sandbox_test_SOURCES += tests/unit/sandbox/confinement.c
bin_sandbox_test_SOURCES += tests/unit/sandbox/fixture.c
bin_sandbox_test_SOURCES += tests/unit/sandbox/fixture.h
bin_sandbox_test_SOURCES += tests/unit/sandbox/main.c
bin_sandbox_test_SOURCES += tests/unit/sandbox/processes.c
bin_sandbox_test_SOURCES += tests/unit/sandbox/view.c

check_PROGRAMS += tests/unit/diff_test
check_PROGRAMS += tests/unit/patch_test
check_PROGRAMS += tests/unit/apply_test
check_PROGRAMS += tests/unit/output_test
EXTRA_DIST += tests/unit/texts.h
check_PROGRAMS += tests/unit/cache_test
check_PROGRAMS += tests/unit/decisions_test
check_PROGRAMS += tests/unit/scanner_test
check_PROGRAMS += tests/unit/power_test
check_PROGRAMS += tests/unit/settle_test
check_PROGRAMS += tests/unit/version_test
check_PROGRAMS += tests/unit/watcher_test
EXTRA_DIST += tests/unit/scratch.h
EXTRA_DIST += tests/unit/versions.h
check_PROGRAMS += tests/unit/board_test
check_PROGRAMS += tests/unit/regex_test
check_PROGRAMS += tests/unit/detect_test
EXTRA_DIST += tests/unit/code.h
check_PROGRAMS += tests/unit/hits_test
check_PROGRAMS += tests/unit/syntax_test
check_PROGRAMS += tests/unit/branches_test
check_PROGRAMS += tests/unit/writer_test
check_PROGRAMS += tests/unit/junit_test
check_PROGRAMS += tests/unit/operators_test
check_PROGRAMS += tests/unit/python_test
check_PROGRAMS += tests/unit/turn_test

# Beside darnd too, for the launcher and the Analyzer.
check_PROGRAMS += bin/alloy_test
bin_alloy_test_SOURCES =
bin_alloy_test_SOURCES += tests/unit/alloy/differential.c
bin_alloy_test_SOURCES += tests/unit/alloy/fixture.c
bin_alloy_test_SOURCES += tests/unit/alloy/fixture.h
bin_alloy_test_SOURCES += tests/unit/alloy/generate.c
bin_alloy_test_SOURCES += tests/unit/alloy/texts.c
check_PROGRAMS += tests/unit/c_test
check_PROGRAMS += tests/unit/c_store_test
tests_unit_c_store_test_SOURCES = tests/unit/c_store_test.c daemon/lang/c/runner/store.c
