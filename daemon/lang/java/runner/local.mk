jvmdir = $(pkgdatadir)/java
jvm_DATA = daemon/lang/java/runner/runner.jar

jvm_folder = $(srcdir)/daemon/lang/java/runner
jvm_sources = $(wildcard $(jvm_folder)/darn/*.java)
jvm_adapters = $(wildcard $(jvm_folder)/frameworks/*.java)
EXTRA_DIST += $(jvm_sources) $(jvm_adapters)

# The adapters go in as text: the runner compiles them against the project's own JUnit. Strings are
# joined without invokedynamic, which is slow to start.
daemon/lang/java/runner/runner.jar: $(jvm_sources) $(jvm_adapters)
	$(AM_V_GEN)rm -rf $@.d && $(MKDIR_P) $@.d/frameworks
	$(AM_V_at)javac -J-XX:TieredStopAtLevel=1 --release 17 -proc:none -XDstringConcat=inline \
		-Xlint:all,-path $(WERROR) -d $@.d $(jvm_sources)
	$(AM_V_at)$(INSTALL_DATA) $(jvm_adapters) $@.d/frameworks
	$(AM_V_at)jar --create --no-compress --file $@ -C $@.d . && rm -r $@.d

build-aux/mirror.stamp: build-aux/jvm.stamp
build-aux/jvm.stamp: $(jvm_DATA)
	$(AM_V_GEN)$(call mirror,$(DATA_FROM_BIN)/java,$^)
	$(AM_V_at)touch $@

CLEANFILES += $(jvm_DATA) build-aux/jvm.stamp
CLEANFILES += $(addprefix bin/$(DATA_FROM_BIN)/java/,$(notdir $(jvm_DATA)))
