#include "lang/c/runner/subject.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lang/c/runner/build.h"
#include "lang/c/runner/pages.h"
#include "lang/c/runner/session.h"
#include "model/each.h"

enum {
    MOST_SERVERS = 24,
    LISTING_FUEL = 100 * 1000 * 1000,
    LISTING_MS = 20 * 1000,
};

#define SANITIZER_OPTIONS \
    "halt_on_error=0:detect_leaks=0:allocator_may_return_null=1:detect_odr_violation=0"

Console *console;

static char *console_path;
static gint64 filled;
static GHashTable *subjects; /* by Entry */
static GQueue serving;

static void open_console(void)
{
    int fd = memfd_create("console", MFD_CLOEXEC);

    if (ftruncate(fd, sizeof *console) < 0 ||
        (console = mmap(NULL, sizeof *console, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)) ==
            MAP_FAILED)
        g_error("cannot share memory with the tests");
    console_path = g_strdup_printf("/proc/%d/fd/%d", getpid(), fd);
    subjects = g_hash_table_new(NULL, NULL);
}

void console_fill(gint64 fuel)
{
    console->fuel = filled = fuel != 0 ? fuel : G_MAXINT64;
    console->case_fuel = 0;
    console->starved = FALSE;
}

gint64 console_spent(void)
{
    return filled - CLAMP(console->fuel, 0, filled);
}

Hits *console_take_hits(void)
{
    GByteArray *words = g_byte_array_new();

    for (guint32 i = 0; i < MIN(console->hit_words, G_N_ELEMENTS(console->hits)); i++)
        if (console->hits[i] != 0) {
            g_byte_array_append(words, (guint8 *)&(HitWord){i, console->hits[i]}, sizeof(HitWord));
            console->hits[i] = 0;
        }
    console->hit_words = 0;
    return g_byte_array_free_to_bytes(words);
}

static Command *attached(const Subject *subject, const Command *own)
{
    Command *command = command_copy(own);

    command_setenv(command, CONSOLE_VARIABLE, console_path);
    if (subject->flavor == FLAVOR_SANITIZED) {
        command_setenv(command, "ASAN_OPTIONS", SANITIZER_OPTIONS);
        command_setenv(command, "UBSAN_OPTIONS", "halt_on_error=0");
    }
    return command;
}

/* Returns its status. */
static int stop_server(Subject *subject)
{
    if (subject->server.pid == 0)
        return STATUS_NOT_STARTED;
    g_queue_remove(&serving, subject);
    close(subject->socket);
    return process_stop(&subject->server);
}

static gboolean start_server(Subject *subject)
{
    g_autoptr(Command) command = attached(subject, subject->entry->commands->pdata[0]);
    int ends[2];

    if (serving.length >= MOST_SERVERS)
        stop_server(g_queue_peek_head(&serving));
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0)
        return FALSE;
    command_setenv(command, SERVER_VARIABLE, "1");
    command_setenv(command, "CMOCKA_MESSAGE_OUTPUT", "STDOUT");

    gboolean started = process_start(&subject->server, command, ends[1], subject->printed);

    close(ends[1]);
    subject->socket = ends[0];
    if (started)
        g_queue_push_tail(&serving, subject);
    else
        close(ends[0]);
    return started;
}

static void send_byte(const Subject *subject)
{
    send(subject->socket, "", 1, MSG_NOSIGNAL);
}

/* FALSE at the deadline, or if the server has ended. What was printed before a note is in. */
static gboolean await_note(Subject *subject, gint64 deadline, Note *note)
{
    for (;;) {
        struct pollfd events[] = {{subject->socket, POLLIN, 0},
                                  {subject->server.output, POLLIN, 0}};
        int timeout = deadline_timeout(deadline);

        poll(events, G_N_ELEMENTS(events), timeout);
        process_drain(&subject->server, subject->printed);
        if (events[0].revents != 0) {
            *note = (Note){0};
            return recv(subject->socket, note, sizeof *note - 1, 0) > 0;
        }
        if (timeout == 0)
            return FALSE;
    }
}

static int give_up(Subject *subject, gint64 deadline)
{
    gboolean late = deadline_timeout(deadline) == 0;

    if (console->child > 1)
        kill(-console->child, SIGKILL);

    int status = stop_server(subject);

    return late ? STATUS_LATE : status;
}

static int run_fork(Subject *subject, gint64 deadline, Stepper step, gpointer data)
{
    Note note;

    console->child = 0;
    if (subject->server.pid == 0 && !start_server(subject))
        return STATUS_NOT_STARTED;
    send_byte(subject);
    while (await_note(subject, deadline, &note)) {
        if (note.kind == NOTE_ENDED)
            return note.number;
        if (note.kind == NOTE_NAMED) {
            g_ptr_array_add(subject->names, g_utf8_make_valid(note.name, -1));
        } else if (step != NULL) {
            step(note.kind == NOTE_BEGINS ? note.number : -1, data);
            send_byte(subject);
        }
    }
    return give_up(subject, deadline);
}

int subject_run(Subject *subject, guint ms, Stepper step, gpointer data)
{
    gint64 deadline = ms != 0 ? g_get_monotonic_time() + ms * G_TIME_SPAN_MILLISECOND : 0;
    int status = 0;

    g_string_truncate(subject->printed, 0);
    console->stepping = step != NULL;
    console->traces = !subject->probed;
    console->frame_count = 0;
    if (subject->entry->direct)
        return run_fork(subject, deadline, step, data);
    EACH (const Command, own, subject->entry->commands) {
        g_autoptr(Command) command = attached(subject, own);

        status = status == 0 ? command_run(command, deadline, subject->printed) : status;
    }
    return status;
}

void subject_want(const Subject *subject, guint first, guint last)
{
    console->cases = subject->has_cases ? CASES_WANTED : CASES_ALL;
    for (guint i = 0; i < subject->names->len; i++)
        console->wanted[i] = first <= i && i <= last;
}

static gboolean uses_cmocka(const Entry *entry)
{
    return entry->direct && !entry->inverted && *entry->passes == '\0' && *entry->fails == '\0' &&
           *entry->skips == '\0' && step_has_word(entry->programs->pdata[0], "*cmocka*");
}

/* The cases of such an entry have its name before their own. */
static gboolean entry_shares_file(const Entry *entry)
{
    return recipe_entries_in(session.recipe, entry->file)->len > 1;
}

static void tell_apart(Subject *subject)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gboolean shared = entry_shares_file(subject->entry);

    for (guint i = 0; i < subject->names->len; i++) {
        char *own = subject->names->pdata[i];
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, own)) + 1;
        GString *name = g_string_new(NULL);

        if (shared)
            g_string_printf(name, "%s: ", subject->entry->name);
        g_string_append(name, own);
        if (count > 1)
            g_string_append_printf(name, " (%u)", count);
        g_hash_table_insert(counts, own, GUINT_TO_POINTER(count));
        subject->names->pdata[i] = g_string_free(name, FALSE);
    }
}

/* A cmocka program that fails before its first case has only the test that stands for loading. */
static void list_tests(Subject *subject)
{
    gboolean loads = TRUE;

    g_ptr_array_set_size(subject->names, 0);
    if (uses_cmocka(subject->entry)) {
        console->cases = CASES_LIST;
        console_fill(LISTING_FUEL);
        loads =
            subject_run(subject, LISTING_MS, NULL, NULL) == 0 || entry_shares_file(subject->entry);
        g_bytes_unref(console_take_hits());
        tell_apart(subject);
    }
    subject->has_cases = subject->names->len > 0;
    if (!subject->has_cases)
        g_ptr_array_add(subject->names, g_strdup(loads ? subject->entry->name : ""));
}

Subject *subject_get(const Entry *entry, Flavor flavor, GError **error)
{
    Hash built = 1;

    if (console == NULL)
        open_console();
    if (!build(entry->programs, flavor, &built, error))
        return NULL;

    Subject *subject = g_hash_table_lookup(subjects, entry);

    if (subject == NULL) {
        subject = g_new(Subject, 1);
        *subject =
            (Subject){entry, g_ptr_array_new_with_free_func(g_free), .printed = g_string_new(NULL)};
        g_hash_table_insert(subjects, (gpointer)entry, subject);
    }
    if (subject->built != built) {
        g_autoptr(GPtrArray) pages = pages_of_entry(entry);

        stop_server(subject);
        subject->built = built;
        subject->flavor = flavor;
        subject->probed = FALSE;
        EACH (const Page, page, pages)
            subject->probed |= page->probed;
        list_tests(subject);
    }
    return subject;
}

gboolean entry_may_have(const Entry *entry, const char *test)
{
    gsize size = strlen(entry->name);

    return !entry_shares_file(entry) ||
           (g_str_has_prefix(test, entry->name) && (test[size] == '\0' || test[size] == ':'));
}

Subject *subject_find(const char *file, const char *test, guint *number, GError **error)
{
    EACH (const Entry, entry, recipe_entries_in(session.recipe, file)) {
        if (!entry_may_have(entry, test))
            continue;

        Subject *subject = subject_get(entry, FLAVOR_USUAL, error);

        if (subject == NULL ||
            g_ptr_array_find_with_equal_func(subject->names, test, g_str_equal, number))
            return subject;
    }
    return NULL;
}
