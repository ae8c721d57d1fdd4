noinst_LIBRARIES += liballoy.a
liballoy_a_SOURCES =
liballoy_a_SOURCES += daemon/alloy/account.c
liballoy_a_SOURCES += daemon/alloy/account.h
liballoy_a_SOURCES += daemon/alloy/alloy.c
liballoy_a_SOURCES += daemon/alloy/alloy.h
liballoy_a_SOURCES += daemon/alloy/analyzer.c
liballoy_a_SOURCES += daemon/alloy/analyzer.h
liballoy_a_SOURCES += daemon/alloy/bank.c
liballoy_a_SOURCES += daemon/alloy/bank.h
liballoy_a_SOURCES += daemon/alloy/confirm.c
liballoy_a_SOURCES += daemon/alloy/distance.c
liballoy_a_SOURCES += daemon/alloy/distance.h
liballoy_a_SOURCES += daemon/alloy/draft.c
liballoy_a_SOURCES += daemon/alloy/evaluate.c
liballoy_a_SOURCES += daemon/alloy/evaluate.h
liballoy_a_SOURCES += daemon/alloy/examine.c
liballoy_a_SOURCES += daemon/alloy/examine.h
liballoy_a_SOURCES += daemon/alloy/exhibit.c
liballoy_a_SOURCES += daemon/alloy/exhibit.h
liballoy_a_SOURCES += daemon/alloy/expr.c
liballoy_a_SOURCES += daemon/alloy/expr.h
liballoy_a_SOURCES += daemon/alloy/formulas.c
liballoy_a_SOURCES += daemon/alloy/frames.c
liballoy_a_SOURCES += daemon/alloy/frames.h
liballoy_a_SOURCES += daemon/alloy/hunt.c
liballoy_a_SOURCES += daemon/alloy/hunt.h
liballoy_a_SOURCES += daemon/alloy/inquiry.c
liballoy_a_SOURCES += daemon/alloy/inquiry.h
liballoy_a_SOURCES += daemon/alloy/instance.c
liballoy_a_SOURCES += daemon/alloy/instance.h
liballoy_a_SOURCES += daemon/alloy/localize.c
liballoy_a_SOURCES += daemon/alloy/localize.h
liballoy_a_SOURCES += daemon/alloy/manuscript.c
liballoy_a_SOURCES += daemon/alloy/manuscript.h
liballoy_a_SOURCES += daemon/alloy/mark.c
liballoy_a_SOURCES += daemon/alloy/mend.c
liballoy_a_SOURCES += daemon/alloy/mend.h
liballoy_a_SOURCES += daemon/alloy/mutate.c
liballoy_a_SOURCES += daemon/alloy/mutate.h
liballoy_a_SOURCES += daemon/alloy/mutate_binders.c
liballoy_a_SOURCES += daemon/alloy/number.c
liballoy_a_SOURCES += daemon/alloy/ops.c
liballoy_a_SOURCES += daemon/alloy/print.c
liballoy_a_SOURCES += daemon/alloy/print.h
liballoy_a_SOURCES += daemon/alloy/pursuit.c
liballoy_a_SOURCES += daemon/alloy/pursuit.h
liballoy_a_SOURCES += daemon/alloy/rel.c
liballoy_a_SOURCES += daemon/alloy/rel.h
liballoy_a_SOURCES += daemon/alloy/relax.c
liballoy_a_SOURCES += daemon/alloy/standings.c
liballoy_a_SOURCES += daemon/alloy/sample.c
liballoy_a_SOURCES += daemon/alloy/sample.h
liballoy_a_SOURCES += daemon/alloy/sieve.c
liballoy_a_SOURCES += daemon/alloy/sieve.h
liballoy_a_SOURCES += daemon/alloy/simplify.c
liballoy_a_SOURCES += daemon/alloy/spec.c
liballoy_a_SOURCES += daemon/alloy/spec.h
liballoy_a_SOURCES += daemon/alloy/steps.c
liballoy_a_SOURCES += daemon/alloy/stock.c
liballoy_a_SOURCES += daemon/alloy/stock.h
liballoy_a_SOURCES += daemon/alloy/walk.c
liballoy_a_SOURCES += daemon/alloy/walk.h

alloydir = $(pkgdatadir)/alloy
alloy_DATA = daemon/alloy/runner.jar
dist_alloy_DATA = build-aux/analyzer/analyzer.jar

alloy_sources = $(wildcard $(srcdir)/daemon/alloy/runner/darn/*.java)
alloy_plumbing = $(patsubst %,$(jvm_folder)/darn/%.java,Channel Json Message Refusal)
EXTRA_DIST += $(alloy_sources) build-aux/analyzer/sha256

daemon/alloy/runner.jar: $(alloy_sources) $(alloy_plumbing)
	$(AM_V_GEN)rm -rf $@.d && $(MKDIR_P) $@.d
	$(AM_V_at)javac -J-XX:TieredStopAtLevel=1 --release 17 -proc:none -XDstringConcat=inline \
		-Xlint:all,-path,-classfile $(WERROR) -cp $(srcdir)/$(dist_alloy_DATA) -d $@.d $^
	$(AM_V_at)jar --create --no-compress --file $@ -C $@.d . && rm -r $@.d

build-aux/mirror.stamp: build-aux/alloy.stamp
build-aux/alloy.stamp: $(alloy_DATA) $(dist_alloy_DATA)
	$(AM_V_GEN)$(call mirror,$(DATA_FROM_BIN)/alloy,$^)
	$(AM_V_at)touch $@

CLEANFILES += $(alloy_DATA) build-aux/alloy.stamp
CLEANFILES += $(addprefix bin/$(DATA_FROM_BIN)/alloy/,runner.jar analyzer.jar)
