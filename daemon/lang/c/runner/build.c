#include "lang/c/runner/build.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lang/c/runner/channel.h"
#include "lang/c/runner/diagnostics.h"
#include "lang/c/runner/pages.h"
#include "lang/c/runner/schemata.h"
#include "lang/c/runner/session.h"
#include "lang/c/runner/snapshot.h"
#include "lang/c/runner/store.h"
#include "model/each.h"
#include "model/error.h"
#include "model/parallel.h"

/* A compiler may keep quiet about one error until another is gone. */
enum { MOST_ATTEMPTS = 8 };

/* One step, as it stands for the view's present text. */
typedef struct {
    const Step *step;
    Command *command;
    Hash key;
    gboolean fleeting; /* it has switches, and will not be wanted again */
    char *product;
    GString *printed; /* NULL unless it has just run */
    gboolean failed;
} Task;

typedef struct {
    GPtrArray *tasks; /* each after those of its inputs */
    GHashTable *by_step;
    GPtrArray *due;
    gint taken;
} Plan;

static GHashTable *placed;   /* from a path in the view to the key of what was put there */
static GHashTable *fleeting; /* from a Step to its last such product */

static void task_free(gpointer data)
{
    Task *task = data;

    command_free(task->command);
    g_free(task->product);
    if (task->printed != NULL)
        g_string_free(task->printed, TRUE);
    g_free(task);
}

static void plan_clear(Plan *plan)
{
    g_ptr_array_unref(plan->due);
    g_hash_table_unref(plan->by_step);
    g_ptr_array_unref(plan->tasks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

/* Where views are copies, each has another root. */
static const char *portable(const char *path)
{
    return g_str_has_prefix(path, session.root) ? path + strlen(session.root) : path;
}

static Hash hash_command(const Command *command)
{
    Hash hash = hash_add_string(0, member_text(session.start, "toolchain"));

    for (char **word = command->argv; *word != NULL; word++)
        hash = hash_add_string(hash, *word);
    for (char **entry = command->env; *entry != NULL; entry++)
        hash += hash_add_string(0, *entry);
    return hash_add_string(hash, portable(command->folder));
}

static Hash hash_of_inputs(void)
{
    static Hash hash;

    if (hash == 0 && session.recipe != NULL)
        hash = hash_data(g_variant_get_data(session.recipe->inputs),
                         g_variant_get_size(session.recipe->inputs));
    return hash;
}

static void plan_add(Plan *plan, const Step *step, Flavor flavor)
{
    Task *task = g_new0(Task, 1);

    task->step = step;
    task->command = flags_for(step, flavor);
    task->key = hash_command(task->command);
    EACH (const Page, page, pages_of(step)) {
        task->key = hash_add(hash_add_string(task->key, portable(page->path)), page->hash);
        task->fleeting |= page->switched;
    }
    EACH (const Step, input, step->inputs) {
        const Task *earlier = g_hash_table_lookup(plan->by_step, input);

        task->key = hash_add(task->key, earlier->key);
        task->fleeting |= earlier->fleeting;
    }
    /* It may also take in any of the recipe's inputs: a linker script, or a file that a macro
     * names. */
    task->key = hash_add(task->key, hash_of_inputs());
    task->product = store_path(task->key, step->kind == STEP_COMPILE ? ".o" : "", task->fleeting);
    g_ptr_array_add(plan->tasks, task);
    g_hash_table_insert(plan->by_step, (gpointer)step, task);
}

static Plan plan_for(const GPtrArray *targets, Flavor flavor)
{
    g_autoptr(GPtrArray) steps = steps_for(targets);
    Plan plan = {g_ptr_array_new_with_free_func(task_free), g_hash_table_new(NULL, NULL),
                 g_ptr_array_new(), 0};

    if (placed == NULL) {
        placed = g_hash_table_new(g_str_hash, g_str_equal);
        fleeting = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    }
    EACH (const Step, step, steps)
        plan_add(&plan, step, flavor);
    return plan;
}

static void perform(Task *task)
{
    g_autofree char *draft = store_draft(task->product);

    task->printed = g_string_new(NULL);
    COMMAND_ADD(task->command, "-o", draft);
    task->failed = command_run(task->command, 0, task->printed) != 0;
    if (!task->failed && !task->fleeting && task->step->kind == STEP_COMPILE) {
        g_autofree char *log = store_path(task->key, ".log", FALSE);

        g_file_set_contents(log, task->printed->str, (gssize)task->printed->len, NULL);
    }
    if (task->failed)
        unlink(draft);
    else
        store_keep(draft, task->product);
    channel_pulse();
}

static void perform_due(guint index G_GNUC_UNUSED, gpointer data)
{
    Plan *plan = data;

    for (Task *task; (task = each_at(plan->due, g_atomic_int_add(&plan->taken, 1))) != NULL;)
        perform(task);
}

static void make_due(Plan *plan, Task *task)
{
    const char *last = task->fleeting ? g_hash_table_lookup(fleeting, task->step) : NULL;

    if (last != NULL)
        unlink(last);
    if (task->fleeting)
        g_hash_table_insert(fleeting, (gpointer)task->step, g_strdup(task->product));
    g_ptr_array_add(plan->due, task);
}

static void compile_due(Plan *plan)
{
    if (plan->due->len > 0)
        parallel(MIN(plan->due->len, member_number(session.start, "jobs")), perform_due, plan);
}

static gboolean is_placed(const Task *task)
{
    return g_hash_table_lookup(placed, task->step->output) == HASH_KEY(task->key) &&
           access(task->step->output, F_OK) == 0;
}

static gboolean place(Plan *plan, const Step *step, GError **error);

/* A thin archive only names its members, and takes no time to write. */
static gboolean archive(Task *task, GError **error)
{
    const Command *own = task->command;
    g_autoptr(Command) command = command_bare(own);
    g_autoptr(GString) printed = g_string_new(NULL);

    COMMAND_ADD(command, "rcsT", task->step->output);
    command_add(command, (const char *const *)own->argv + 1);
    return command_run(command, 0, printed) == 0 ||
           diagnostics_fail(error, printed->str, own->folder);
}

/* A program that is in the store needs only its shared libraries. */
static gboolean place_inputs(Plan *plan, const Task *task, gboolean all, GError **error)
{
    EACH (const Step, input, task->step->inputs)
        if ((all || input->kind == STEP_LINK) && !place(plan, input, error))
            return FALSE;
    return TRUE;
}

static gboolean place(Plan *plan, const Step *step, GError **error)
{
    Task *task = g_hash_table_lookup(plan->by_step, step);
    gboolean links = step->kind == STEP_LINK && !is_placed(task) && !store_has(task->product);

    if (!place_inputs(plan, task, links || step->kind == STEP_ARCHIVE, error))
        return FALSE;
    if (is_placed(task))
        return TRUE;
    g_hash_table_remove(placed, step->output);
    snapshot_clear(step->output);
    if (links) {
        make_due(plan, task);
        perform(task);
    }
    if (task->failed)
        return diagnostics_fail(error, task->printed->str, task->command->folder);
    if (step->kind == STEP_ARCHIVE && !archive(task, error))
        return FALSE;
    /* A program may look for files beside itself, and so is not a link. */
    if (step->kind == STEP_LINK      ? !store_copy(task->product, step->output)
        : step->kind == STEP_COMPILE ? symlink(task->product, step->output) < 0
                                     : FALSE)
        return fail(error, DARN_ERROR_FAILED, "cannot write %s: %s", step->output,
                    g_strerror(errno));
    g_hash_table_insert(placed, step->output, HASH_KEY(task->key));
    return TRUE;
}

/* Lays what the compilers said to the choices that caused it. Returns the first task that failed.
 */
static const Task *review(const Plan *plan, gboolean *mended)
{
    const Task *failed = NULL;

    EACH (const Task, task, plan->due) {
        g_autoptr(GPtrArray) diagnostics =
            task->fleeting ? diagnostics_parse(task->printed->str, task->command->folder) : NULL;

        *mended |= diagnostics != NULL && schemata_mend(diagnostics, task->failed);
        failed = failed == NULL && task->failed ? task : failed;
    }
    return failed;
}

static gboolean try_to_build(const GPtrArray *targets, Flavor flavor, Hash *key, GError **error)
{
    for (guint attempt = 1;; attempt++) {
        g_auto(Plan) plan = plan_for(targets, flavor);
        gboolean mended = FALSE;
        gboolean switched = FALSE;

        EACH (Task, task, plan.tasks)
            if (task->step->kind == STEP_COMPILE && !store_has(task->product)) {
                make_due(&plan, task);
                switched |= task->fleeting;
            }
        if (switched && schemata_trim())
            continue;
        compile_due(&plan);

        const Task *failed = review(&plan, &mended);

        if (mended && attempt < MOST_ATTEMPTS)
            continue;
        if (failed != NULL)
            return diagnostics_fail(error, failed->printed->str, failed->command->folder);
        EACH (const Step, target, targets) {
            if (!place(&plan, target, error))
                return FALSE;
            if (key != NULL)
                *key = hash_add(*key, ((Task *)g_hash_table_lookup(plan.by_step, target))->key);
        }
        return TRUE;
    }
}

/* An edit may have a program need members that it did not. Returns whether there are any. */
static gboolean call_up_reserves(const GPtrArray *targets, const GError *failure)
{
    gboolean any = FALSE;

    EACH (Step, target, targets)
        if (target->reserve->len > 0 && strstr(failure->message, "undefined") != NULL) {
            g_ptr_array_unref(target->inputs);
            target->inputs = target->reserve;
            target->reserve = g_ptr_array_new();
            any = TRUE;
        }
    return any;
}

gboolean build(const GPtrArray *targets, Flavor flavor, Hash *key, GError **error)
{
    g_autoptr(GError) failure = NULL;

    if (try_to_build(targets, flavor, key, &failure))
        return TRUE;
    if (call_up_reserves(targets, failure))
        return try_to_build(targets, flavor, key, error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

GPtrArray *build_diagnose(const GPtrArray *steps, Flavor flavor, gboolean warnings)
{
    GPtrArray *diagnostics = diagnostics_parse("", "/");
    g_auto(Plan) plan = plan_for(steps, flavor);

    EACH (Task, task, plan.tasks) {
        g_autofree char *log = store_path(task->key, ".log", FALSE);
        g_autofree char *printed = NULL;

        if (g_file_get_contents(log, &printed, NULL, NULL) ||
            (!warnings && store_has(task->product)))
            task->printed = g_string_new(printed);
        else
            make_due(&plan, task);
    }
    compile_due(&plan);
    EACH (const Task, task, plan.tasks)
        g_ptr_array_extend_and_steal(diagnostics,
                                     diagnostics_parse(task->printed->str, task->command->folder));
    return diagnostics;
}

void build_adopt(const Step *step)
{
    g_autoptr(GPtrArray) one = g_ptr_array_new();

    if (step->kind != STEP_COMPILE)
        return;
    g_ptr_array_add(one, (gpointer)step);

    g_auto(Plan) plan = plan_for(one, FLAVOR_USUAL);
    const Task *task = plan.tasks->pdata[0];
    g_autofree char *draft = store_draft(task->product);

    if (store_copy(step->output, draft))
        store_keep(draft, task->product);
    else
        unlink(draft);
}
