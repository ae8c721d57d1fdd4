/* The lab: what the pipeline keeps from one save to the next, and knows when to throw away. */
#pragma once

#include "exec/suite.h"
#include "syntax/codebase.h"
#include "workspace/pipeline.h"
#include "workspace/scratch.h"

typedef struct {
    char *root, *data_dir;
    Scratch *scratch;
    Cache *cache;
    gboolean rehearses; /* it tests unsaved text, and so leaves no history */
    Settings *settings; /* NULL before the first update, like `codebase` and `ledger` */
    Codebase *codebase;
    Ledger *ledger;
    GPtrArray *pools; /* one for each project; NULL until runners are needed */

    /* What the ledger's results rest on, beyond the code that they reached. */
    Hash context; /* 0 until test files have been discovered */
    Hash environment;
    Hash tested; /* the digest of the version that opaque tests last ran on, or are due for */

    /* A thread that only consults the lab holds this, and may while `settled` is its version's
     * digest. The pipeline's own thread holds it to change that, or anything while that stands. */
    GMutex lock;
    Hash settled;

    GHashTable *reruns;  /* of a Case, for the version in `tested` */
    GHashTable *untried; /* paths of the files that no run has loaded since they changed */
    gint64 updated;      /* the real time of the last update */
} Lab;

Lab *lab_new(const char *root, Cache *cache, const char *data_dir, const char *cache_dir);
void lab_free(Lab *lab);

/* A lab with a copy of this one's ledger, for another thread to run tests in during one job. It
 * borrows all else. A ledger takes in results only under its lab's lock. */
Lab *lab_fork(Lab *lab);
void lab_free_fork(Lab *fork);

/* Takes in a job's version, settings and environment, and empties the ledger if something changed
 * that coverage cannot see. It runs nothing. */
gboolean lab_update(Lab *lab, const Job *job, GError **error);

/* What `context` would be if the ledger's files had just been discovered. */
Hash lab_context(const Lab *lab);

/* Notes one file, or what a run read that neither coverage nor the context accounts for. */
void lab_note_read(Lab *lab, const char *path);
void lab_note_reads(Lab *lab, const Ledger *run);

/* Whether a run, or the lab's own ledger, has read sources that are dormant; and wakes the
 * latter's. No other thread may be using the codebase then. */
gboolean lab_has_dormant_reads(const Lab *lab, const Ledger *run);
gboolean lab_wake_reads(Lab *lab, GError **error);

/* As codebase_shun(), with the same proviso. */
gboolean lab_shun(Lab *lab, const char *path, GError **error);

void lab_save(const Lab *lab);

/* Stores a job's report for `status` to recall, if it holds for the files on disk. The one
 * before it is retired. */
void lab_keep_report(const Lab *lab, const Job *job, Hash key, const Report *report);

/* A key for something of this workspace's in the cache. */
Hash lab_key(const Lab *lab, const char *what);

/* The one under which its inputs, its timeline and the texts of its sources are kept. */
static inline Hash lab_inputs_key(const Lab *lab)
{
    return lab_key(lab, "inputs");
}

/* The hash that a test file's results are for, as the workspace is now. */
Hash lab_file_hash(const Lab *lab, const char *path);
