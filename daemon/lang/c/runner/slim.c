#include "lang/c/runner/slim.h"

#include <string.h>
#include <unistd.h>

#include "lang/c/runner/channel.h"
#include "lang/c/runner/session.h"
#include "lang/c/runner/store.h"
#include "model/each.h"
#include "model/parallel.h"

enum { LEAST_MEMBERS = 12 }; /* for which asking the linker pays */

typedef struct {
    GPtrArray *programs;
    char **traces; /* by program; NULL where the linker gave none */
    gint taken;
} Inquiry;

static gboolean is_worth_asking(const Step *program)
{
    guint members = 0;

    EACH (const Step, input, program->inputs)
        members += input->kind == STEP_ARCHIVE ? input->inputs->len : 0;
    return members >= LEAST_MEMBERS;
}

/* GNU ld names members only if it is asked twice. It fails, and the program keeps its whole
 * archives, if the project compiled some of it as it linked. */
static char *trace_link(const Step *program)
{
    g_autoptr(Command) command = command_copy(program->command);
    g_autoptr(GString) printed = g_string_new(NULL);
    g_autofree char *output = store_draft(program->output);

    COMMAND_ADD(command, "-Wl,--trace,--trace,--strip-all", "-o", output);

    int status = command_run(command, 0, printed);

    unlink(output);
    return status == 0 ? g_strdup(printed->str) : NULL;
}

static void trace_links(guint index G_GNUC_UNUSED, gpointer data)
{
    Inquiry *inquiry = data;

    for (guint at; (at = g_atomic_int_add(&inquiry->taken, 1)) < inquiry->programs->len;) {
        inquiry->traces[at] = trace_link(inquiry->programs->pdata[at]);
        channel_pulse();
    }
}

/* As `(libx.a)name.o`, `libx.a(name.o)` or, from a thin archive, by its path. */
static gboolean names(const char *trace, const char *member)
{
    const char *name = strrchr(member, '/') + 1;

    for (const char *at = trace; (at = strstr(at, name)) != NULL; at++)
        if (at == trace || strchr("()/\n", at[-1]) != NULL)
            return TRUE;
    return FALSE;
}

static Step *slim_archive(Recipe *recipe, const Step *whole, const char *trace)
{
    const Command *own = whole->command;
    Step *slim = recipe_add_step(recipe, STEP_ARCHIVE, command_bare(own), "", whole->output);

    for (char **member = own->argv + 1; *member != NULL; member++)
        if (names(trace, *member))
            COMMAND_ADD(slim->command, *member);
    EACH (Step, input, whole->inputs)
        if (names(trace, input->output))
            g_ptr_array_add(slim->inputs, input);
    return slim;
}

void slim_programs(Recipe *recipe)
{
    g_autoptr(GPtrArray) programs = g_ptr_array_new();

    EACH (const Entry, entry, recipe->entries)
        EACH (Step, program, entry->programs)
            if (is_worth_asking(program) && !g_ptr_array_find(programs, program, NULL))
                g_ptr_array_add(programs, program);

    g_autofree char **traces = g_new0(char *, programs->len);

    parallel(member_number(session.start, "jobs"), trace_links, &(Inquiry){programs, traces, 0});
    for (guint i = 0; i < programs->len; i++) {
        g_autofree char *trace = traces[i];
        Step *program = programs->pdata[i];

        if (trace == NULL)
            continue;
        g_ptr_array_extend(program->reserve, program->inputs, NULL, NULL);
        for (guint at = 0; at < program->inputs->len; at++)
            if (((const Step *)program->inputs->pdata[at])->kind == STEP_ARCHIVE)
                program->inputs->pdata[at] =
                    slim_archive(recipe, program->inputs->pdata[at], trace);
    }
}
