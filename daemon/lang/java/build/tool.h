/* The build tools that darn can ask about a project, and where their builds and programs are. */
#pragma once

#include "syntax/language.h"

typedef struct {
    const char *name, *program, *package; /* the last is Debian's */
    const char *const *markers;           /* a folder with one of these files holds a build */
    const char *whole_marker;             /* if not NULL: how the name starts of the top one's */
    const char *outputs;                  /* the folders that it writes beside them */

    /* Where it keeps its downloads: the variable's value, or else this in the home folder. */
    const char *home_variable, *home;
    const char *wrapper, *wrapper_settings;
    const char *const *variables; /* how those start that bear on its answer */
    const char *const *settings;  /* and the files in its home that do */

    const char *const *arguments; /* %s stands for the folder of darn's files for Java */

    /* Regular expressions over what it prints when it fails. */
    const char *complaint; /* its first group says what went wrong */
    const char *noise;     /* within that */
} BuildTool;

typedef struct {
    const BuildTool *tool;
    char *folder; /* relative to the workspace's root; "" for the root */
} Build;

/* The workspace's outermost Builds that have tests in Java, by folder. */
GPtrArray *builds_find(const Survey *survey);

/* The top folder of the build that this folder is the top or a module of, or NULL. */
char *builds_find_root(const char *folder);

/* Whether this entry of a folder is what a build there writes. */
gboolean builds_write(const char *folder, const char *name);

char *build_home(const Build *build, const Survey *survey);

/* The version that the build's wrapper has installed, or else the one on the PATH. */
char *build_program(const Build *build, const Survey *survey, GError **error);

/* What the user would type to download all that the tests need. */
char *build_fetch_command(const Build *build, const Survey *survey);
