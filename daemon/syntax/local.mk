noinst_LIBRARIES += libsyntax.a
libsyntax_a_SOURCES =
