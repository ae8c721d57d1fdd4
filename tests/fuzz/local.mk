# libFuzzer targets. clang compiles each with the parsers that it aims at, and the archives give the
# rest. `make fuzz` makes a few seeded runs of each; `make fuzz FUZZ=-max_total_time=600` goes on.
EXTRA_DIST += tests/fuzz
FUZZ = -seed=1 -runs=400

fuzzed_socket = daemon/server/connection.c
fuzzed_lsp = client/lsp/editor.c client/lsp/text.c
fuzzed_replies = daemon/exec/runner.c daemon/exec/suite.c daemon/model/hits.c
fuzzed_tap = daemon/lang/c/runner/outcome.c daemon/lang/c/runner/main.c
fuzzed_regex = daemon/syntax/regex_parse.c $(subst $(srcdir)/,,$(wildcard $(srcdir)/daemon/repair/regex*.c))
fuzzed_source = $(addprefix daemon/syntax/,parse.c marks.c regions.c branches.c instrument.c flow.c)

linked_lsp = libclient.a libproto.a
linked_tap = -Dmain=runner_main $(filter-out %/main.o %/outcome.o,$(darn_c_OBJECTS)) libmodel.a

fuzzers = $(addprefix tests/fuzz/,socket.fuzzer lsp.fuzzer replies.fuzzer tap.fuzzer regex.fuzzer \
	source.fuzzer)
CLEANFILES += $(fuzzers)

tests/fuzz/%.fuzzer: tests/fuzz/%.c $(daemon_archives) libclient.a darn-c
	$(AM_V_GEN)$(MKDIR_P) $(@D) && clang -g -fsanitize=fuzzer,address,undefined \
		-fno-sanitize-recover=all $(DEFS) $(AM_CPPFLAGS) -I. \
		-o $@ $< $(addprefix $(srcdir)/,$(fuzzed_$*)) $(or $(linked_$*),$(daemon_archives)) \
		$(DAEMON_LIBS) $(JANSSON_LIBS) -lm

.PHONY: fuzz
fuzz: $(fuzzers:=-run)

tests/fuzz/%.fuzzer-run: tests/fuzz/%.fuzzer
	@$(MKDIR_P) $<.corpus && G_SLICE=always-malloc G_DEBUG=fatal-criticals $< $(FUZZ) -max_len=1024 \
		-timeout=20 -artifact_prefix=$<. $<.corpus $(srcdir)/tests/fuzz/seeds/$* 2>$<.log || \
		{ tail -n 60 $<.log; exit 1; }
	@echo "  FUZZ     $*: $$(tail -n 1 $<.log)"
