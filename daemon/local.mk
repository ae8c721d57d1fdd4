include daemon/server/local.mk
include daemon/workspace/local.mk
include daemon/behavior/local.mk
include daemon/amplify/local.mk
include daemon/alloy/local.mk
include daemon/repair/local.mk
include daemon/explore/local.mk
include daemon/lang/local.mk
include daemon/syntax/local.mk
include daemon/exec/local.mk
include daemon/store/local.mk
include daemon/model/local.mk

# From the top layer down: each archive may use only those after it.
daemon_archives = libserver.a libworkspace.a libbehavior.a libamplify.a liballoy.a librepair.a \
	libexplore.a liblang.a libsyntax.a libexec.a libstore.a libmodel.a libproto.a libgrammars.a

bin_PROGRAMS += bin/darnd
bin_darnd_SOURCES = daemon/main.c
if THREAD_SANITIZER
bin_darnd_SOURCES += tests/threads/annotations.c
endif
bin_darnd_LDADD = $(daemon_archives) $(DAEMON_LIBS) $(JANSSON_LIBS) -lm
