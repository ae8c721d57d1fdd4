# One Makefile for the whole tree. Each folder lists its files in its own local.mk.

AM_CPPFLAGS = -D_GNU_SOURCE -include build-aux/config.h -I$(srcdir) -I$(srcdir)/daemon \
	$(JANSSON_CFLAGS) $(DAEMON_CFLAGS) $(SYSTEMD_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=gnu11 -pthread -Wall -Wextra $(WERROR) $(SANITIZERS)
AM_LDFLAGS = -Wl,--as-needed

bin_PROGRAMS =
pkglibexec_PROGRAMS =
check_PROGRAMS =
noinst_PROGRAMS =
noinst_LIBRARIES =
CLEANFILES =
EXTRA_DIST = CHANGELOG.md COPYING README.md docs $(wildcard $(srcdir)/proto/*.json $(srcdir)/proto/*.md)
dist_js_DATA =
jsdir = $(pkgdatadir)/js

# Fills in a template, with the folders as make has them.
substitute = sed -e 's|@VERSION[@]|$(VERSION)|' -e 's|@bindir[@]|$(bindir)|' \
	-e 's|@docdir[@]|$(docdir)|'

include build-aux/local.mk
include build-aux/package.mk
include proto/local.mk
include client/local.mk
include client/editors/local.mk
include client/lsp/local.mk
include client/man/local.mk
include client/shell/local.mk
include daemon/local.mk
include systemd/local.mk
include tests/unit/local.mk
include tests/e2e/local.mk
include tests/fuzz/local.mk
include tests/bench/local.mk

# The build tree mirrors an installed one, so bin/darnd finds its files the same way in both.
# A layout whose folders are not beside bindir would lead out of the build tree, and gets no mirror.
EXTRA_bin_darnd_DEPENDENCIES = build-aux/mirror.stamp
CLEANFILES += build-aux/mirror.stamp

mirror = $(if $(filter ../../%,$(1)),,$(MKDIR_P) bin/$(1) $(if $(2),&& $(INSTALL) -t bin/$(1) $(2)))
unmirror = $(if $(filter ../../%,$(1)),,rm -f $(addprefix bin/$(1)/,$(notdir $(2))))

build-aux/mirror.stamp: $(dist_js_DATA) $(pkglibexec_PROGRAMS) Makefile
	$(AM_V_GEN)$(call mirror,$(DATA_FROM_BIN)/js,$(addprefix $(srcdir)/,$(dist_js_DATA)))
	$(AM_V_at)$(call mirror,$(LIBEXEC_FROM_BIN),$(pkglibexec_PROGRAMS))
	$(AM_V_at)touch $@

clean-local:
	$(call unmirror,$(DATA_FROM_BIN)/js,$(dist_js_DATA))
	$(call unmirror,$(LIBEXEC_FROM_BIN),$(pkglibexec_PROGRAMS))
