/* Build systems: which one a workspace has, and the commands that a person would run with it. */
#pragma once

#include "syntax/language.h"

#define SYSTEM_VARIABLES                                                                     \
    "CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS LDLIBS LIBS CPATH C_INCLUDE_PATH LIBRARY_PATH " \
    "LD_LIBRARY_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH CMAKE_GENERATOR"

/* The commands are lines of shell, for the root, and may be empty. */
typedef struct {
    const char *name;
    const char *program; /* that must be installed */
    const char *harness; /* that lists the tests; empty if they are to be traced */
    char *manifest;      /* the build file */
    char *folder;        /* that the build goes in */
    char *configure, *build, *test;
    gboolean borrows; /* its folder is the user's, and names the sources by their real path */
    char *fallback;   /* for when `test` starts no built program; may be NULL */
} System;

/* NULL if the workspace has no build with tests. */
System *system_find(const Survey *survey, gboolean may_borrow);
void system_free(System *system);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(System, system_free)

/* For the Language. */
char *system_find_root(const char *folder);
gboolean system_is_output(const char *folder, const char *name);
gboolean system_knows_command(const char *command);
