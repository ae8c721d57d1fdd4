AC_PREREQ([2.69])
AC_INIT([darn], [0.1.0])
AC_CONFIG_SRCDIR([daemon/model/report.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_CONFIG_HEADERS([build-aux/config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_RANLIB
AM_PROG_AR
AC_SYS_LARGEFILE
AC_SUBST([ARFLAGS], [cr])

dnl Libraries

PKG_CHECK_MODULES([JANSSON], [jansson >= 2.14])
PKG_CHECK_MODULES([DAEMON], [glib-2.0 >= 2.74 libevent_core >= 2.1 libevent_pthreads sqlite3
                             tree-sitter libxxhash >= 0.8 zlib])
AC_CHECK_LIB([inotifytools], [inotifytools_initialize],
             [DAEMON_LIBS="$DAEMON_LIBS -linotifytools"],
             [AC_MSG_ERROR([libinotifytools is missing; build-aux/setup installs it])])
PKG_CHECK_MODULES([SYSTEMD], [libsystemd],
                  [AC_DEFINE([HAVE_SYSTEMD], [1], [Whether systemd can start the daemon.])
                   DAEMON_LIBS="$DAEMON_LIBS $SYSTEMD_LIBS"],
                  [AC_MSG_NOTICE([libsystemd is missing; there will be no user service])])
AM_CONDITIONAL([HAVE_SYSTEMD], [test -n "$SYSTEMD_LIBS"])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
                  [AC_MSG_NOTICE([cmocka is missing; only "make check" needs it])])

AS_IF([test ! -f "$srcdir/build-aux/grammars/javascript/src/parser.c"],
      [AC_MSG_ERROR([the grammars are missing; run build-aux/setup first])])

AS_IF([! javac --release 17 --version >/dev/null 2>&1],
      [AC_MSG_ERROR([JDK 17 or later is missing; build-aux/setup installs it])])

AC_ARG_VAR([MAVEN_LIB], [the folder of Maven's own jars, which darn's extension is compiled against])
AS_IF([test -z "$MAVEN_LIB"],
      [MAVEN_LIB=$(dirname "$(dirname "$(realpath "$(command -v mvn)")")")/lib])
AS_IF([! ls "$MAVEN_LIB"/maven-core-*.jar >/dev/null 2>&1],
      [AC_MSG_ERROR([Maven is missing; build-aux/setup installs it, or set MAVEN_LIB])])

AC_ARG_VAR([ASM_LIB], [the folder of asm.jar and asm-tree.jar @<:@/usr/share/java@:>@])
: "${ASM_LIB:=/usr/share/java}"
AS_IF([test ! -f "$ASM_LIB/asm-tree.jar"],
      [AC_MSG_ERROR([ASM is missing; build-aux/setup installs it, or set ASM_LIB])])

dnl Options

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_ARG_ENABLE([sanitizers],
              [AS_HELP_STRING([--enable-sanitizers@<:@=thread@:>@],
                              [build with ASan and UBSan, or with ThreadSanitizer])])
AS_CASE([$enable_sanitizers],
        [yes], [SANITIZERS="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"],
        [thread], [SANITIZERS=-fsanitize=thread])
AC_SUBST([SANITIZERS])
AM_CONDITIONAL([THREAD_SANITIZER], [test "$enable_sanitizers" = thread])

dnl The programs find their files relative to themselves, so an installed tree can be moved.

DARN_PATH_FROM_BIN([DATA_FROM_BIN], [$datadir/$PACKAGE])
DARN_PATH_FROM_BIN([LIBEXEC_FROM_BIN], [$libexecdir/$PACKAGE])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
