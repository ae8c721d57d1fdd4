# The Debian package. Like the release archive that it is built from, it needs no network.

debian_files = $(addprefix build-aux/debian/,changelog.in control copyright lintian-overrides rules source/format)
EXTRA_DIST += $(debian_files)

deb_tree = build-aux/deb/$(distdir)

# The grammars' licences end debian/copyright, so that none is left out when a language is added.
.PHONY: deb
deb: dist
	rm -rf build-aux/deb
	$(MKDIR_P) build-aux/deb
	tar --extract --file=$(distdir).tar.gz --directory=build-aux/deb
	cp -R $(deb_tree)/build-aux/debian $(deb_tree)/debian
	cd $(deb_tree)/debian && $(substitute) changelog.in >changelog && rm changelog.in
	sed -s -e 's/^\s*$$/./' -e 's/^/ /' -e '$$a\ .' $(deb_tree)/build-aux/grammars/*/LICENSE \
		| sed '$$d' >>$(deb_tree)/debian/copyright
	cd $(deb_tree) && env -u MAKEFLAGS -u MAKELEVEL dpkg-buildpackage --build=binary --no-sign
	mv build-aux/deb/darn_$(VERSION)_*.deb .
	rm -rf build-aux/deb

# Automake takes the files away, and leaves their folders.
uninstall-hook:
	for folder in '$(pkgdatadir)' '$(pkglibexecdir)' '$(docdir)' '$(nvimpackdir)'; do \
		test ! -d "$(DESTDIR)$$folder" || find "$(DESTDIR)$$folder" -type d -empty -delete; \
	done
