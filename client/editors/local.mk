# Neovim looks for packages here by itself.
nvimpackdir = $(datadir)/nvim/site/pack/darn
nvimdir = $(nvimpackdir)/start/darn/lua/darn
dist_nvim_DATA = client/editors/nvim/lua/darn/init.lua

vimautoloaddir = $(pkgdatadir)/vim/autoload
vimplugindir = $(pkgdatadir)/vim/plugin
dist_vimautoload_DATA = client/editors/vim/autoload/darn.vim
dist_vimplugin_DATA = client/editors/vim/plugin/darn.vim

vscode_files = .npmrc README.md package-lock.json package.json media/graph.css media/graph.js \
	src/coverage.js src/extension.js src/graph.js src/status.js
EXTRA_DIST += $(addprefix client/editors/vscode/,$(vscode_files))

# The extension's libraries come from npm, so unlike all else it is built only on request.
vsix = darn-$(VERSION).vsix
CLEANFILES += $(vsix)

.PHONY: vsix
vsix: $(vsix)
$(vsix): $(addprefix client/editors/vscode/,$(vscode_files))
	rm -rf build-aux/vsix
	$(MKDIR_P) build-aux/vsix
	tar --create --directory=$(srcdir)/client/editors/vscode $(vscode_files) | \
		tar --extract --directory=build-aux/vsix
	cp $(srcdir)/COPYING build-aux/vsix/LICENSE
	cd build-aux/vsix && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error && \
		npx --no vsce package --allow-missing-repository --no-git-tag-version \
			--no-update-package-json --out ../../$@ $(VERSION)
	rm -rf build-aux/vsix
