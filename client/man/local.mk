noinst_PROGRAMS += client/man/fill
client_man_fill_SOURCES = client/man/main.c
client_man_fill_LDADD = $(bin_darn_LDADD)

man1_MANS = client/man/darn.1 client/man/darnd.1
EXTRA_DIST += client/man/darn.1.in client/man/darnd.1.in
CLEANFILES += $(man1_MANS)

client/man/%.1: client/man/%.1.in client/man/fill$(EXEEXT) Makefile
	$(AM_V_GEN)$(substitute) $< | client/man/fill >$@.new && mv $@.new $@

# The manual keeps its shape when installed, so that its links still work.
nobase_dist_doc_DATA = CHANGELOG.md README.md
manual = $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/, \
	docs/*.md docs/*.png proto/*.json proto/*.md)))
nobase_doc_DATA = $(manual)
