# DARN_PATH_FROM_BIN(NAME, FOLDER)
# Substitutes NAME, and defines DARN_NAME, as the way from bindir to the installation FOLDER.
AC_DEFUN([DARN_PATH_FROM_BIN], [
$1=$(
    test "$prefix" = NONE && prefix=$ac_default_prefix
    test "$exec_prefix" = NONE && exec_prefix=$prefix
    from=$bindir to="$2"
    # A folder is named after others, at most three deep: datadir, datarootdir, prefix.
    for depth in 1 2 3; do eval "from=\"$from\" to=\"$to\""; done
    realpath --canonicalize-missing --no-symlinks --relative-to="$from" "$to"
) || AC_MSG_ERROR([GNU realpath is missing; install coreutils])
AC_SUBST([$1])
AC_DEFINE_UNQUOTED([DARN_$1], ["$$1"], [The way from bindir to $2.])
])
