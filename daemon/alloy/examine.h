/* One model's way from its file to its report. */
#pragma once

#include "alloy/alloy.h"
#include "alloy/mend.h"

typedef struct {
    const Commission *commission;
    const char *path;
    Hash context;
    Report *report; /* NULL until there is a verdict, and for a file that is no model */
    json_t *opens;  /* the paths of the modules that it opens; NULL if they are not known */
    gboolean has_commands;

    Inquiry *inquiry; /* NULL unless the model has been read */
    Remedy saved;
    GStrv refusals;

    void (*progress)(gpointer data); /* `report` has changed during a search */
    gpointer data;
} Examination;

/* Reads the model, and solves each command within the usual limit. */
void examine_commands(Examination *examination, Analyzer *analyzer);

/* Gives the commands that were too large a longer limit. Returns whether more of them fail now. */
gboolean examine_longer(Examination *examination, guint limit_ms);

/* Adds suspects, and fixes if the commission asks for a search. */
void examine_failures(Examination *examination, gint64 deadline);

/* Frees all but the report and what it opens. */
void examination_close(Examination *examination);
void examination_free(Examination *examination);
