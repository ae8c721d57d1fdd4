liblang_a_SOURCES += daemon/lang/c/c.c
liblang_a_SOURCES += daemon/lang/c/c.h
liblang_a_SOURCES += daemon/lang/c/grammar.c
liblang_a_SOURCES += daemon/lang/c/mask.c
liblang_a_SOURCES += daemon/lang/c/project.c
liblang_a_SOURCES += daemon/lang/c/refine.c
liblang_a_SOURCES += daemon/lang/c/system.c
liblang_a_SOURCES += daemon/lang/c/system.h
liblang_a_SOURCES += daemon/lang/c/tokens.c
liblang_a_SOURCES += daemon/lang/c/tokens.h
liblang_a_SOURCES += daemon/lang/c/vocabulary.c

pkglibexec_PROGRAMS += darn-c
darn_c_LDADD = libmodel.a $(DAEMON_LIBS) $(JANSSON_LIBS)
darn_c_SOURCES =
darn_c_SOURCES += daemon/lang/c/runner/build.c
darn_c_SOURCES += daemon/lang/c/runner/build.h
darn_c_SOURCES += daemon/lang/c/runner/channel.c
darn_c_SOURCES += daemon/lang/c/runner/channel.h
darn_c_SOURCES += daemon/lang/c/runner/check.c
darn_c_SOURCES += daemon/lang/c/runner/command.c
darn_c_SOURCES += daemon/lang/c/runner/command.h
darn_c_SOURCES += daemon/lang/c/runner/diagnostics.c
darn_c_SOURCES += daemon/lang/c/runner/diagnostics.h
darn_c_SOURCES += daemon/lang/c/runner/flags.c
darn_c_SOURCES += daemon/lang/c/runner/flags.h
darn_c_SOURCES += daemon/lang/c/runner/footprint.c
darn_c_SOURCES += daemon/lang/c/runner/footprint.h
darn_c_SOURCES += daemon/lang/c/runner/frames.c
darn_c_SOURCES += daemon/lang/c/runner/frames.h
darn_c_SOURCES += daemon/lang/c/runner/harness.c
darn_c_SOURCES += daemon/lang/c/runner/harness.h
darn_c_SOURCES += daemon/lang/c/runner/learn.c
darn_c_SOURCES += daemon/lang/c/runner/listed.c
darn_c_SOURCES += daemon/lang/c/runner/main.c
darn_c_SOURCES += daemon/lang/c/runner/observe.c
darn_c_SOURCES += daemon/lang/c/runner/outcome.c
darn_c_SOURCES += daemon/lang/c/runner/outcome.h
darn_c_SOURCES += daemon/lang/c/runner/pages.c
darn_c_SOURCES += daemon/lang/c/runner/pages.h
darn_c_SOURCES += daemon/lang/c/runner/recipe.c
darn_c_SOURCES += daemon/lang/c/runner/recipe.h
darn_c_SOURCES += daemon/lang/c/runner/run.c
darn_c_SOURCES += daemon/lang/c/runner/schemata.c
darn_c_SOURCES += daemon/lang/c/runner/schemata.h
darn_c_SOURCES += daemon/lang/c/runner/screen.c
darn_c_SOURCES += daemon/lang/c/runner/session.h
darn_c_SOURCES += daemon/lang/c/runner/slim.c
darn_c_SOURCES += daemon/lang/c/runner/slim.h
darn_c_SOURCES += daemon/lang/c/runner/snapshot.c
darn_c_SOURCES += daemon/lang/c/runner/snapshot.h
darn_c_SOURCES += daemon/lang/c/runner/steps.c
darn_c_SOURCES += daemon/lang/c/runner/steps.h
darn_c_SOURCES += daemon/lang/c/runner/store.c
darn_c_SOURCES += daemon/lang/c/runner/store.h
darn_c_SOURCES += daemon/lang/c/runner/subject.c
darn_c_SOURCES += daemon/lang/c/runner/subject.h
darn_c_SOURCES += daemon/lang/c/runner/trace.c
darn_c_SOURCES += daemon/lang/c/runner/trace.h
darn_c_SOURCES += daemon/lang/c/runner/traced.c

# These two are loaded into other people's programs, and so never get darn's own sanitizers.
c_library_flags = -std=gnu11 -Wall -Wextra $(WERROR) -fPIC -fvisibility=hidden -shared

pkglibexec_PROGRAMS += darn-c-hooks.so
darn_c_hooks_so_CFLAGS = $(c_library_flags)
darn_c_hooks_so_LDADD = -ldl
darn_c_hooks_so_SOURCES =
darn_c_hooks_so_SOURCES += daemon/lang/c/hooks/cmocka.c
darn_c_hooks_so_SOURCES += daemon/lang/c/hooks/console.h
darn_c_hooks_so_SOURCES += daemon/lang/c/hooks/convoy.c
darn_c_hooks_so_SOURCES += daemon/lang/c/hooks/crash.c
darn_c_hooks_so_SOURCES += daemon/lang/c/hooks/hooks.h
darn_c_hooks_so_SOURCES += daemon/lang/c/hooks/marks.h
darn_c_hooks_so_SOURCES += daemon/lang/c/hooks/probes.c
darn_c_hooks_so_SOURCES += daemon/lang/c/hooks/server.c

pkglibexec_PROGRAMS += darn-c-spy.so
darn_c_spy_so_CFLAGS = $(c_library_flags)
darn_c_spy_so_LDADD =
darn_c_spy_so_SOURCES = daemon/lang/c/hooks/spy.c daemon/lang/c/hooks/spy.h

preludedir = $(pkgdatadir)/c
dist_prelude_DATA = daemon/lang/c/hooks/prelude.h

build-aux/mirror.stamp: build-aux/prelude.stamp
build-aux/prelude.stamp: $(dist_prelude_DATA)
	$(AM_V_GEN)$(call mirror,$(DATA_FROM_BIN)/c,$^)
	$(AM_V_at)touch $@

CLEANFILES += build-aux/prelude.stamp bin/$(DATA_FROM_BIN)/c/prelude.h
