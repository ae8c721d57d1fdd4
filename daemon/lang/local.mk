noinst_LIBRARIES += liblang.a
liblang_a_SOURCES =

# The runner's files go in dist_js_DATA, which installs them side by side in $(pkgdatadir)/js.
liblang_a_SOURCES += daemon/lang/languages.c
liblang_a_SOURCES += daemon/lang/languages.h
liblang_a_SOURCES += daemon/lang/js/grammar.c
liblang_a_SOURCES += daemon/lang/js/js.c
liblang_a_SOURCES += daemon/lang/js/js.h
liblang_a_SOURCES += daemon/lang/js/vocabulary.c

dist_js_DATA += daemon/lang/js/runner/build.js
dist_js_DATA += daemon/lang/js/runner/channel.js
dist_js_DATA += daemon/lang/js/runner/child.js
dist_js_DATA += daemon/lang/js/runner/effects.js
dist_js_DATA += daemon/lang/js/runner/failure.js
dist_js_DATA += daemon/lang/js/runner/imports.mjs
dist_js_DATA += daemon/lang/js/runner/main.js
dist_js_DATA += daemon/lang/js/runner/mocha-suite.js
dist_js_DATA += daemon/lang/js/runner/mocha.js
dist_js_DATA += daemon/lang/js/runner/modules.js
dist_js_DATA += daemon/lang/js/runner/names.js
dist_js_DATA += daemon/lang/js/runner/observe.js
dist_js_DATA += daemon/lang/js/runner/run.js
dist_js_DATA += daemon/lang/js/runner/runtime.js
dist_js_DATA += daemon/lang/js/runner/screen.js
dist_js_DATA += daemon/lang/js/runner/session.js
dist_js_DATA += daemon/lang/js/runner/types.js
