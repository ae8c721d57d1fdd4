noinst_LIBRARIES += libproto.a
libproto_a_SOURCES =
libproto_a_SOURCES += proto/places.c
libproto_a_SOURCES += proto/places.h
libproto_a_SOURCES += proto/protocol.c
libproto_a_SOURCES += proto/protocol.h
EXTRA_DIST += proto/socket.md proto/socket.schema.json
