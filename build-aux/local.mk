# The grammars are generated code that build-aux/setup downloads: no warnings, no sanitizers.
noinst_LIBRARIES += libgrammars.a
libgrammars_a_CPPFLAGS = -I$(srcdir)/build-aux/grammars/typescript/typescript/src
libgrammars_a_CFLAGS = -std=gnu11 -w
libgrammars_a_SOURCES = \
	build-aux/grammars/c/src/parser.c \
	build-aux/grammars/java/src/parser.c \
	build-aux/grammars/javascript/src/parser.c \
	build-aux/grammars/javascript/src/scanner.c \
	build-aux/grammars/python/src/parser.c \
	build-aux/grammars/python/src/scanner.c \
	build-aux/grammars/typescript/tsx/src/parser.c \
	build-aux/grammars/typescript/tsx/src/scanner.c \
	build-aux/grammars/typescript/typescript/src/parser.c \
	build-aux/grammars/typescript/typescript/src/scanner.c

# By pattern, since naming the folder would put its objects in the archive too.
EXTRA_DIST += $(wildcard $(addprefix $(srcdir)/build-aux/grammars/*/, \
	LICENSE sha256 common/*.h src/tree_sitter/*.h */src/tree_sitter/*.h))

.PHONY: format lint
format:
	@$(srcdir)/build-aux/lint/run format
lint:
	@$(srcdir)/build-aux/lint/run check $(DEFS) $(AM_CPPFLAGS) $(CPPFLAGS) -std=gnu11

AM_DISTCHECK_CONFIGURE_FLAGS = --enable-werror --quiet CFLAGS=-O2

EXTRA_DIST += \
	.ci/run \
	.clang-format \
	.clang-tidy \
	.prettierrc.json \
	build-aux/common.sh \
	build-aux/demo \
	build-aux/lint/.npmrc \
	build-aux/lint/checkstyle.xml \
	build-aux/lint/eslint.config.js \
	build-aux/lint/layers.awk \
	build-aux/lint/package-lock.json \
	build-aux/lint/package.json \
	build-aux/lint/run \
	build-aux/lint/tsconfig.json \
	build-aux/lint/tsconfig.vscode.json \
	build-aux/setup \
	build-aux/soak/.npmrc \
	build-aux/soak/package-lock.json \
	build-aux/soak/package.json \
	build-aux/test
