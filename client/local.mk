# A prompt pays for every library that the client loads, so it links libc and jansson only.
bin_PROGRAMS += bin/darn
bin_darn_SOURCES = client/main.c
bin_darn_LDADD = libclient.a libproto.a $(JANSSON_LIBS)

noinst_LIBRARIES += libclient.a
libclient_a_SOURCES =
