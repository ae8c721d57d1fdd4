noinst_LIBRARIES += librepair.a
librepair_a_SOURCES =
