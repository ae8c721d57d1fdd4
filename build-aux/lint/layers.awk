#!/usr/bin/awk -f
# Checks that includes point down the list of folders, never up, and that the client and the daemon
# share only proto/. File names are relative to the top of the checkout.

BEGIN {
    count = split("daemon server workspace behavior amplify alloy repair explore lang syntax " \
                  "exec store model proto", names)
    for (i = 1; i <= count; i++)
        depth[names[i]] = i
}

# "daemon/lang/js/detect.c" and "lang/languages.h" are in lang; "daemon/main.c" is in daemon.
function folder_of(path,    parts, n) {
    n = split(path, parts, "/")
    return parts[1] == "daemon" && n > 2 ? parts[2] : parts[1]
}

function may_include(from, to) {
    if (from == to || from == "tests" || to == "proto")
        return 1
    return (from in depth) && (to in depth) && depth[from] < depth[to]
}

/^#include ".*\/.*"/ {
    split($0, quoted, "\"")
    if (!may_include(folder_of(FILENAME), folder_of(quoted[2]))) {
        printf "%s:%d: %s/ may not include %s\n", FILENAME, FNR, folder_of(FILENAME), quoted[2]
        status = 1
    }
}

END { exit status }
