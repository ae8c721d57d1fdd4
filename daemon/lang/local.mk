noinst_LIBRARIES += liblang.a
liblang_a_SOURCES =

# The runner's files go in dist_js_DATA, which installs them side by side in $(pkgdatadir)/js.
