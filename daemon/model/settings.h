/* darn.conf: the workspace's file over the user's. Only the user's may loosen the sandbox. */
#pragma once

#include "model/hash.h"

typedef enum { SANDBOX_AUTO, SANDBOX_BUBBLEWRAP, SANDBOX_LANDLOCK, SANDBOX_OFF } SandboxMode;

typedef struct {
    SandboxMode mode;
    guint memory_mb; /* resident, for one runner and all it starts */
    guint processes;
} SandboxSettings;

/* What one workspace's blocked tests may do. */
typedef struct {
    gboolean network;
    GStrv paths;         /* absolute: folders or sockets outside the workspace, made writable */
    gboolean candidates; /* the second opt-in: candidates run with the grant too */
} Grant;

/* A section that a language brings. Each of its keys holds a list. */
typedef struct {
    const char *name;
    const char *keys; /* space-separated */
} SettingsSection;

/* Lists are never NULL. */
typedef struct {
    GStrv include, exclude; /* globs over test files */
    char *command, *build;  /* NULL: as detected */
    guint test_seconds;     /* for a test whose framework sets no limit; 0 if not set */
    gboolean background;    /* search after a save, and not only on request */
    gboolean hints;         /* for a model, say where a fix is and withhold it */
    gboolean changes;       /* compare behaviour after a save, likewise */
    guint budget_seconds;   /* of search for each save */
    guint battery_seconds;  /* the most of those while on battery */
    guint jobs;             /* runners at work at once */
    SandboxSettings sandbox;
    Grant grant;
    GTree *lists; /* see settings_list() */
    Hash digest;  /* of every value above */
} Settings;

/* DARN_ERROR_INVALID names the file and line of an unknown key or a bad value. `sections`
 * ends with a zeroed row, or is NULL. */
Settings *settings_load(const char *root, const SettingsSection *sections, GError **error);
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)

/* The value of a key in a language's section; NULL if it is not set. */
const char *const *settings_list(const Settings *settings, const char *section, const char *key);

/* Whether `include` and `exclude` let this test file run. */
gboolean settings_selects(const Settings *settings, const char *path);

gboolean grant_is_empty(const Grant *grant);

/* The lines that the user would add to their own file, and its name, to give this grant. */
char *grant_advice(const char *root, gboolean network, const char *const *paths);

/* Whether they leave any test files out. */
static inline gboolean settings_narrow(const Settings *settings)
{
    return *settings->include != NULL || *settings->exclude != NULL;
}
