/* A program to run, and running it. Any thread may. */
#pragma once

#include <glib.h>

typedef struct {
    GStrv argv;
    char *folder;
    GStrv env; /* NAME=VALUE, over the runner's own */
} Command;

/* Copies all three. `env` may be NULL. */
Command *command_new(const char *const *argv, const char *folder, const char *const *env);
Command *command_copy(const Command *command);
Command *command_bare(const Command *command); /* a copy without the arguments */
void command_free(Command *command);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Command, command_free)

void command_add(Command *command, const char *const *words);
#define COMMAND_ADD(command, ...) command_add(command, (const char *const[]){__VA_ARGS__, NULL})

/* By g_pattern_match_simple(), since options are not paths. */
gboolean word_is_any(const char *word, const char *const *patterns);

void command_setenv(Command *command, const char *name, const char *value);

/* A process that leads a group of its own. */
typedef struct {
    GPid pid;
    int exit;   /* readable once it has ended */
    int output; /* all that it prints; does not block */
} Process;

/* `socket` becomes its SERVER_FD, unless that is -1. A program that cannot be started says so in
 * `printed`. */
gboolean process_start(Process *process, const Command *command, int socket, GString *printed);

/* Appends what it has printed since, keeping only the two ends of a flood. */
void process_drain(Process *process, GString *printed);

/* Ends its group, and returns its status as wait() has it. */
int process_stop(Process *process);

#define STATUS_NOT_STARTED (127 << 8)
#define STATUS_LATE (-1)

/* Runs a command to its end, or to a monotonic deadline unless that is 0. Returns its status. */
int command_run(const Command *command, gint64 deadline, GString *printed);

/* For poll(): the milliseconds until a deadline. */
int deadline_timeout(gint64 deadline);
