# systemd looks here under /usr, /usr/local and ~/.local alike.
systemduserunitdir = $(datadir)/systemd/user
EXTRA_DIST += systemd/darn.service.in

if HAVE_SYSTEMD
dist_systemduserunit_DATA = systemd/darn.socket
systemduserunit_DATA = systemd/darn.service
CLEANFILES += systemd/darn.service
endif

systemd/darn.service: systemd/darn.service.in Makefile
	$(AM_V_GEN)$(MKDIR_P) systemd && $(substitute) $< >$@

libserver_a_SOURCES += daemon/server/manager.c daemon/server/manager.h
