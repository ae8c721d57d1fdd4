liblang_a_SOURCES += daemon/lang/python/grammar.c
liblang_a_SOURCES += daemon/lang/python/launch.c
liblang_a_SOURCES += daemon/lang/python/launch.h
liblang_a_SOURCES += daemon/lang/python/margins.c
liblang_a_SOURCES += daemon/lang/python/margins.h
liblang_a_SOURCES += daemon/lang/python/project.c
liblang_a_SOURCES += daemon/lang/python/python.c
liblang_a_SOURCES += daemon/lang/python/python.h
liblang_a_SOURCES += daemon/lang/python/refine.c
liblang_a_SOURCES += daemon/lang/python/scripting.c
liblang_a_SOURCES += daemon/lang/python/site.c
liblang_a_SOURCES += daemon/lang/python/site.h
liblang_a_SOURCES += daemon/lang/python/vocabulary.c
liblang_a_SOURCES += daemon/lang/python/writer.c

pysitedir = $(pkgdatadir)/python
pyrunnerdir = $(pysitedir)/darn_runner
dist_pysite_DATA = daemon/lang/python/runner/sitecustomize.py
dist_pyrunner_DATA =
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/__init__.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/__main__.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/attack.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/bench.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/channel.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/convoy.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/effects.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/failure.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/forks.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/gauges.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/loader.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/observe.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/properties.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/pytest_suite.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/record.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/run.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/runtime.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/screen.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/server.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/signatures.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/spool.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/stage.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/suite.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/survey.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/trial.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/unittest_suite.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/values.py
dist_pyrunner_DATA += daemon/lang/python/runner/darn_runner/world.py

build-aux/mirror.stamp: build-aux/python.stamp
build-aux/python.stamp: $(dist_pysite_DATA) $(dist_pyrunner_DATA) Makefile
	$(AM_V_GEN)$(call mirror,$(DATA_FROM_BIN)/python,$(srcdir)/$(dist_pysite_DATA))
	$(AM_V_at)$(call mirror,$(DATA_FROM_BIN)/python/darn_runner,$(addprefix $(srcdir)/,$(dist_pyrunner_DATA)))
	$(AM_V_at)touch $@

CLEANFILES += build-aux/python.stamp bin/$(DATA_FROM_BIN)/python/sitecustomize.py
CLEANFILES += $(addprefix bin/$(DATA_FROM_BIN)/python/darn_runner/,$(notdir $(dist_pyrunner_DATA)))
