# The grammars are generated code that build-aux/setup downloads: no warnings, no sanitizers.
noinst_LIBRARIES += libgrammars.a
libgrammars_a_CPPFLAGS = -I$(srcdir)/build-aux/grammars/typescript/typescript/src
libgrammars_a_CFLAGS = -std=gnu11 -w
libgrammars_a_SOURCES = \
	build-aux/grammars/javascript/src/parser.c \
	build-aux/grammars/javascript/src/scanner.c \
	build-aux/grammars/typescript/tsx/src/parser.c \
	build-aux/grammars/typescript/tsx/src/scanner.c \
	build-aux/grammars/typescript/typescript/src/parser.c \
	build-aux/grammars/typescript/typescript/src/scanner.c

EXTRA_DIST += build-aux/grammars build-aux/setup
