liblang_a_SOURCES += daemon/lang/java/build/describe.c
liblang_a_SOURCES += daemon/lang/java/build/describe.h
liblang_a_SOURCES += daemon/lang/java/build/question.c
liblang_a_SOURCES += daemon/lang/java/build/question.h
liblang_a_SOURCES += daemon/lang/java/build/tool.c
liblang_a_SOURCES += daemon/lang/java/build/tool.h

# What the build tools are asked with.
askdir = $(pkgdatadir)/java
dist_ask_DATA = daemon/lang/java/build/ask daemon/lang/java/build/describe.gradle
ask_DATA = daemon/lang/java/build/maven.jar

maven_folder = $(srcdir)/daemon/lang/java/build/maven
maven_sources = $(wildcard $(maven_folder)/*.java)
EXTRA_DIST += $(maven_sources) $(maven_folder)/components

# For Java 8, since it runs in whichever JVM the user's Maven does.
daemon/lang/java/build/maven.jar: $(maven_sources) $(maven_folder)/components
	$(AM_V_GEN)rm -rf $@.d && $(MKDIR_P) $@.d/META-INF/sisu
	$(AM_V_at)javac --release 8 -proc:none -Xlint:all,-options,-path $(WERROR) \
		-cp '$(MAVEN_LIB)/*' -d $@.d $(maven_sources)
	$(AM_V_at)cat $(maven_folder)/components >$@.d/META-INF/sisu/javax.inject.Named
	$(AM_V_at)jar --create --file $@ -C $@.d . && rm -r $@.d

build-aux/mirror.stamp: build-aux/ask.stamp
build-aux/ask.stamp: $(dist_ask_DATA) $(ask_DATA)
	$(AM_V_GEN)$(call mirror,$(DATA_FROM_BIN)/java,$^)
	$(AM_V_at)touch $@

CLEANFILES += $(ask_DATA) build-aux/ask.stamp
CLEANFILES += $(addprefix bin/$(DATA_FROM_BIN)/java/,$(notdir $(dist_ask_DATA) $(ask_DATA)))
