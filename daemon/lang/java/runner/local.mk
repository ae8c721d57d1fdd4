jvmdir = $(pkgdatadir)/java
jvm_DATA = daemon/lang/java/runner/runner.jar

jvm_folder = $(srcdir)/daemon/lang/java/runner
jvm_sources = $(wildcard $(patsubst %,$(jvm_folder)/%/*.java,darn scripts/darn scripts/darn/weaving))
jvm_adapters = $(wildcard $(jvm_folder)/frameworks/*.java)
jvm_libraries = -cp '$(ASM_LIB)/asm.jar:$(ASM_LIB)/asm-tree.jar'
EXTRA_DIST += $(jvm_sources) $(jvm_adapters)

# The adapters go in as text: the runner compiles them against the project's own JUnit. Strings are
# joined without invokedynamic, which is slow to start. Weaver.java says why some classes are hidden.
daemon/lang/java/runner/runner.jar: $(jvm_sources) $(jvm_adapters)
	$(AM_V_GEN)rm -rf $@.d && $(MKDIR_P) $@.d/frameworks $@.d/hidden/darn
	$(AM_V_at)javac -J-XX:TieredStopAtLevel=1 --release 17 -proc:none -XDstringConcat=inline \
		-Xlint:all,-path $(WERROR) $(jvm_libraries) -d $@.d $(jvm_sources)
	$(AM_V_at)cd $@.d/hidden && mv ../darn/weaving darn && \
		jar -xf '$(ASM_LIB)/asm.jar' org && jar -xf '$(ASM_LIB)/asm-tree.jar' org
	$(AM_V_at)$(INSTALL_DATA) $(jvm_adapters) $@.d/frameworks
	$(AM_V_at)jar --create --no-compress --file $@ -C $@.d . && rm -r $@.d

# The compiler's classes, laid out for the JVM to map, which halves the time that a runner takes to
# compile its first file. They suit only this JDK, so launch.c compares its `release` file.
jvm_DATA += daemon/lang/java/runner/compiler.jsa daemon/lang/java/runner/compiler.release

daemon/lang/java/runner/compiler.jsa:
	$(AM_V_GEN)rm -rf $@.d && $(MKDIR_P) $@.d
	$(AM_V_at)java -XX:TieredStopAtLevel=1 -XX:DumpLoadedClassList=$@.d/classes \
		com.sun.tools.javac.Main -g -proc:none $(jvm_libraries) -d $@.d $(jvm_sources)
	$(AM_V_at)java -Xshare:dump -XX:+UseSerialGC -XX:SharedClassListFile=$@.d/classes \
		-XX:SharedArchiveFile=$@ >/dev/null && rm -r $@.d

daemon/lang/java/runner/compiler.release: daemon/lang/java/runner/compiler.jsa
	$(AM_V_GEN)cat "$$(java -XshowSettings:properties -version 2>&1 | \
		sed -n 's/^ *java.home = //p')/release" >$@

build-aux/mirror.stamp: build-aux/jvm.stamp
build-aux/jvm.stamp: $(jvm_DATA)
	$(AM_V_GEN)$(call mirror,$(DATA_FROM_BIN)/java,$^)
	$(AM_V_at)touch $@

CLEANFILES += $(jvm_DATA) build-aux/jvm.stamp
CLEANFILES += $(addprefix bin/$(DATA_FROM_BIN)/java/,$(notdir $(jvm_DATA)))
