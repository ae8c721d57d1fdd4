noinst_LIBRARIES += libworkspace.a
libworkspace_a_SOURCES =
libworkspace_a_SOURCES += daemon/workspace/apply.c
libworkspace_a_SOURCES += daemon/workspace/apply.h
libworkspace_a_SOURCES += daemon/workspace/draft.c
libworkspace_a_SOURCES += daemon/workspace/draft.h
