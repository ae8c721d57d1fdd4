/* A workspace, a folder beside it, and a sandbox whose program is a shell that runs what it is
 * told. Every test runs once for each Scenario, in a process that main.c has set up for it. */
#pragma once

#include "tests/unit/unit.h"

#include "exec/sandbox.h"

typedef struct {
    const char *name;
    SandboxMode mode;
    gboolean no_namespaces; /* as in most containers */
    gboolean no_landlock;
} Scenario;

extern const Scenario *scenario;

/* Absolute. `outside` is visible to the program; `base` holds them all, and the XDG folders. */
extern char *base, *root, *outside, *scratch, *self;
extern SandboxSettings settings;
extern Grant grant;
extern Sandbox *sandbox;

int fixture_set_up(void **state);
int fixture_tear_down(void **state);

/* The shell has $OUTSIDE, $WORKSPACE and $SELF, this program, for the acts in acts.h. */
Sandbox *try_start(GError **error);
void start(void);

void tell(const char *command);
char *read_line(void); /* NULL at the end of the channel */
gboolean succeeds(const char *format, ...) G_GNUC_PRINTF(1, 2);
void assert_prints(const char *command, const char *expected);

/* Runs a shell command for real, in the workspace. */
void host(const char *command);

void put(const char *path, const char *text);

/* Waits for what the kernel offers no event for. */
#define EVENTUALLY(condition)                                                              \
    for (gint64 deadline = g_get_monotonic_time() + 30 * G_TIME_SPAN_SECOND; !(condition); \
         g_thread_yield())                                                                 \
    assert_true(g_get_monotonic_time() < deadline)

#define SANDBOX_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

/* Plays a daemon that dies of SIGKILL while its sandbox is at work. */
void be_killed_with_a_sandbox(void);

/* Each returns how many failed. */
int run_view_tests(void);
int run_confinement_tests(void);
int run_process_tests(void);
int run_refusal_tests(void);
