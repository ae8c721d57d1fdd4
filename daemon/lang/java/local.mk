liblang_a_SOURCES += daemon/lang/java/layout.c
liblang_a_SOURCES += daemon/lang/java/layout.h
liblang_a_SOURCES += daemon/lang/java/module.c
liblang_a_SOURCES += daemon/lang/java/module.h
