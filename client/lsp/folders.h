/* The daemon's workspaces that the editor has come across, each with its latest report. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

typedef struct Folder Folder;

struct Folder {
    char *root;
    char *alias;   /* the root as the editor spells it, which may be through a symbolic link */
    json_t *saved; /* the report on the files on disk; NULL without a daemon */
    json_t *trial; /* the report on unsaved texts, which is shown in its place; may be NULL */
    json_t *texts; /* from each file of the last check to the bytes that were checked */
    int checks;    /* that are unanswered */
    bool asked;    /* whether to watch it */
    bool paused_here;
    json_t *published; /* from each URI that has diagnostics to those */
    json_t *lensed;    /* what the lenses rested on when they were last refreshed */
    enum { PROGRESS_NONE, PROGRESS_ASKED, PROGRESS_BEGUN } progress;
    char *progress_token;
    Folder *next;
};

/* They last as long as the process. */
extern Folder *folders;

Folder *folders_find(const char *root);
Folder *folders_add(const char *root); /* or finds it */

/* The innermost watched one around a resolved path, else the innermost; NULL if there is none. */
Folder *folders_around(const char *path);
Folder *folders_around_uri(const char *uri);

/* The report to show, or NULL. */
const json_t *folder_report(const Folder *folder);

void folder_drop_trial(Folder *folder);

/* Parameters for the daemon, with `dir` set. */
json_t *folder_params(const Folder *folder);
