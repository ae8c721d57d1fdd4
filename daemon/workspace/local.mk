noinst_LIBRARIES += libworkspace.a
libworkspace_a_SOURCES =
