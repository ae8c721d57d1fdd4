liblang_a_SOURCES += daemon/lang/java/grammar.c
liblang_a_SOURCES += daemon/lang/java/imports.c
liblang_a_SOURCES += daemon/lang/java/imports.h
liblang_a_SOURCES += daemon/lang/java/java.c
liblang_a_SOURCES += daemon/lang/java/java.h
liblang_a_SOURCES += daemon/lang/java/launch.c
liblang_a_SOURCES += daemon/lang/java/launch.h
liblang_a_SOURCES += daemon/lang/java/project.c
liblang_a_SOURCES += daemon/lang/java/refine.c
liblang_a_SOURCES += daemon/lang/java/scripting.c
liblang_a_SOURCES += daemon/lang/java/vocabulary.c
liblang_a_SOURCES += daemon/lang/java/writer.c
liblang_a_SOURCES += daemon/lang/java/layout.c
liblang_a_SOURCES += daemon/lang/java/layout.h
liblang_a_SOURCES += daemon/lang/java/module.c
liblang_a_SOURCES += daemon/lang/java/module.h

include daemon/lang/java/runner/local.mk
include daemon/lang/java/build/local.mk
