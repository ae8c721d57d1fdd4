#include "lang/js/script.h"

#include "model/each.h"
#include "model/environ.h"
#include "model/glob.h"

#include <string.h>

/* A script that is being followed. */
typedef struct Call {
    const struct Call *caller;
    Whereabouts place;
    gboolean prepares; /* it is a pre-script, or one runs it */
} Call;

/* What a package manager or a task runner was asked for. */
typedef struct {
    GPtrArray *scripts; /* names; globs for npm-run-all */
    GPtrArray *filters; /* names or folders of packages, as globs */
    gboolean fans_out;
    guint passed_on; /* the index of the first word that goes to the script */
} Order;

static void follow_text(Trail *trail, const Call *outer, const char *text);

static gboolean has_part(const char *name, const char *parts)
{
    g_autofree char *pattern = g_strdup_printf("(^|[:_.-])(%s)($|[:_.-])", parts);

    return MATCHES(name, pattern);
}

static gboolean is_following(const Call *call, const Package *package, const char *name)
{
    for (; call != NULL; call = call->caller)
        if (call->place.package == package && g_str_equal(call->place.event, name))
            return TRUE;
    return FALSE;
}

/* As `node test/format.js` does, and `node format.js test/a.js` does not. */
static gboolean runs_test_file(const Step *step)
{
    g_autofree char *program = step_program(step);
    const gboolean interprets = AMONG(program, "node tsx ts-node babel-node sh bash");

    EACH (char, word, step->words) {
        if (MATCHES(word, "^[^-].*\\.([cm]?[jt]s|sh)['\"]?$"))
            return MATCHES(word, "(^|['\"/._-])(test|spec)s?[/._-]");
        if (!interprets)
            break;
    }
    return FALSE;
}

/* A script's name gives away linters that no table has. But it may run tests as well, and a format
 * may be what it tests. */
static gboolean is_linting(const Step *step, const char *name)
{
    if (step->kind == STEP_FRAMEWORK || step->kind == STEP_TESTS)
        return FALSE;
    return has_part(name, "lint|eslint|prettier|typecheck|type-check|check-types") ||
           (has_part(name, "format|fmt") && (step->kind != STEP_OTHER || !runs_test_file(step)));
}

/* `call` names the script. `extra` is added to its text. */
static void follow_script(Trail *trail, const Call *call, const char *extra)
{
    const Whereabouts *place = &call->place;
    const char *script = package_script(place->package, place->event);
    g_autofree char *earlier = g_strconcat("pre", place->event, NULL);
    Call before = {.caller = call, .place = *place, .prepares = TRUE};

    if (script == NULL || is_following(call->caller, place->package, place->event))
        return;
    before.place.event = earlier;
    follow_script(trail, &before, "");

    g_autofree char *text = g_strconcat(script, extra, NULL);
    const guint first = trail->steps->len;

    follow_text(trail, call, text);
    for (guint i = trail->steps->len; i-- > first;)
        if (is_linting(trail->steps->pdata[i], place->event))
            g_ptr_array_remove_index(trail->steps, i);
}

/* Reads the flag at *at, and its value if it has one. */
static void read_flag(Order *order, const Step *step, const char *program, guint *at)
{
    g_autofree char *word = shell_value(step->words->pdata[*at], NULL);
    g_auto(GStrv) parts = g_strsplit(word, "=", 2);
    const gboolean filters =
        AMONG(parts[0], "--workspace --filter -F --scope --prefix -C --dir --cwd") ||
        (g_str_equal(parts[0], "-w") && g_str_equal(program, "npm"));
    const gboolean valued =
        filters || AMONG(parts[0], "--concurrency --workspace-concurrency --max-parallel --names "
                                   "--loglevel --exclude --include --ignore --jobs");
    g_autofree char *value = g_strdup(parts[1]);

    if (valued && value == NULL && *at + 1 < step->words->len)
        value = shell_value(step->words->pdata[++*at], NULL);
    if (value != NULL && filters)
        g_ptr_array_add(order->filters, g_steal_pointer(&value));
    else if (value != NULL && AMONG(parts[0], "--target --targets"))
        g_ptr_array_add(order->scripts, g_steal_pointer(&value));
    order->fans_out |= filters || AMONG(parts[0], "--workspaces -ws --ws --recursive") ||
                       (g_str_equal(parts[0], "-r") && g_str_equal(program, "pnpm"));
}

static void read_order(Order *order, const Step *step, const char *program)
{
    /* These give the script all that follows its name. The others want two dashes first. */
    const gboolean passes_all = AMONG(program, "yarn pnpm");
    guint at = 1;

    order->fans_out = AMONG(program, "lerna turbo nx");
    for (; at < step->words->len && !(passes_all && order->scripts->len > 0); at++) {
        g_autofree char *word = shell_value(step->words->pdata[at], NULL);

        if (g_str_equal(word, "--"))
            break;
        if (*word == '-')
            read_flag(order, step, program, &at);
        else if (AMONG(word, "workspaces recursive"))
            order->fans_out = TRUE;
        else if (g_str_equal(word, "workspace") && at + 1 < step->words->len)
            g_ptr_array_add(order->filters, shell_value(step->words->pdata[++at], NULL));
        else if (!AMONG(word, "run run-script run-many foreach"))
            g_ptr_array_add(order->scripts, g_strdup(AMONG(word, "t tst") ? "test" : word));
    }
    order->fans_out |= order->filters->len > 0;
    order->passed_on = at + (at < step->words->len && g_str_equal(step->words->pdata[at], "--"));
}

static char *words_from(const GPtrArray *words, guint first)
{
    GString *text = g_string_new(NULL);

    for (guint i = first; i < words->len; i++)
        g_string_append_printf(text, " %s", (char *)words->pdata[i]);
    return g_string_free(text, FALSE);
}

static gboolean is_chosen(const Order *order, const Package *member)
{
    const char *name = package_string(member, "name");
    gboolean narrowed = FALSE;
    gboolean chosen = FALSE;

    EACH (char, filter, order->filters) {
        const char *glob = filter + (*filter == '!');
        g_autofree char *below = g_build_filename(glob, "*", NULL);
        const gboolean matches = glob_match(glob, member->folder) ||
                                 glob_match(below, member->folder) ||
                                 (name != NULL && g_pattern_match_simple(glob, name));

        if (*filter == '!' && matches)
            return FALSE;
        narrowed |= *filter != '!';
        chosen |= matches;
    }
    return chosen || !narrowed;
}

/* In npm-run-all's globs a colon is what a slash is in a path. */
static gboolean names_script(const char *pattern, const char *name)
{
    g_autofree char *glob = g_strdelimit(g_strdup(pattern), ":", '/');
    g_autofree char *path = g_strdelimit(g_strdup(name), ":", '/');

    return g_str_equal(pattern, name) || glob_match(glob, path);
}

/* Follows what `task`, a name or glob with any arguments, names in a package. FALSE if nothing. */
static gboolean follow_task(Trail *trail, const Call *caller, const Step *step,
                            const Package *package, const char *task, const char *passed)
{
    g_autofree char *pattern = g_strndup(task, strcspn(task, " "));
    const char *own = task + strlen(pattern);
    g_autofree char *extra =
        g_strconcat(own + (g_str_has_prefix(own, " -- ") ? 3 : 0), passed, NULL);
    gboolean found = FALSE;
    const char *name;
    json_t *script;

    json_object_foreach (json_object_get(package->manifest, "scripts"), name, script) {
        const Call call = {
            .caller = caller,
            .place = {package, name, package->folder, step->variables, trail->env},
            .prepares = caller->prepares,
        };

        if (names_script(pattern, name)) {
            found = TRUE;
            follow_script(trail, &call, extra);
        }
    }
    return found;
}

static const Package *package_at(const Trail *trail, const Step *step)
{
    if (g_str_equal(step->folder, step->package->folder))
        return step->package;
    EACH (Package, member, trail->members)
        if (g_str_equal(member->folder, step->folder))
            return member;
    return NULL;
}

/* FALSE if only the manager itself knows what it would run. */
static gboolean follow_in_members(Trail *trail, const Call *call, const Step *step,
                                  const Order *order, const char *passed)
{
    gboolean followed = FALSE;

    EACH (char, name, order->scripts) {
        /* Builds stay with the manager, which knows their order. */
        if (has_part(name, "build|compile"))
            return FALSE;
    }
    EACH (char, name, order->scripts)
        EACH (Package, member, trail->members)
            if (is_chosen(order, member))
                followed |= follow_task(trail, call, step, member, name, passed);
    return followed;
}

static gboolean follow_order(Trail *trail, const Call *call, const Step *step, const Order *order)
{
    g_autofree char *program = step_program(step);
    g_autofree char *passed = words_from(step->words, order->passed_on);
    const Package *package = package_at(trail, step);
    gboolean followed = FALSE;

    if (order->fans_out)
        return follow_in_members(trail, call, step, order, passed);
    if (package == NULL)
        return FALSE;
    EACH (char, task, order->scripts) {
        const gboolean short_for_script = MATCHES(task, "^(p?npm|yarn):");
        const char *name = short_for_script ? strchr(task, ':') + 1 : task;
        const gboolean is_text = g_str_equal(program, "concurrently") && !short_for_script;

        if (AMONG(task, "install i ci audit link ls prune dedupe") &&
            !package_script(package, task))
            return TRUE;
        if (!is_text && follow_task(trail, call, step, package, name, passed)) {
            followed = TRUE;
        } else if (is_text ? strchr(task, ' ') != NULL : AMONG(program, "yarn pnpm")) {
            /* Yarn and pnpm run an installed program where there is no such script. */
            g_autofree char *text = g_strconcat(task, passed, NULL);
            Call inner = *call;

            inner.place.variables = step->variables;
            follow_text(trail, &inner, text);
            followed = TRUE;
        }
    }
    EACH (char, word, step->words)
        followed |= g_str_equal(word, "--if-present");
    return followed;
}

static gboolean follow_manager(Trail *trail, const Call *call, const Step *step)
{
    g_autofree char *program = step_program(step);
    g_autoptr(GPtrArray) scripts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) filters = g_ptr_array_new_with_free_func(g_free);
    Order order = {.scripts = scripts, .filters = filters};
    const guint first = trail->steps->len;

    read_order(&order, step, program);

    const gboolean followed = follow_order(trail, call, step, &order);

    /* What nyc preloads reaches every process under it. */
    for (guint i = first; i < trail->steps->len; i++)
        EACH (char, flag, step->flags)
            g_ptr_array_add(((Step *)trail->steps->pdata[i])->flags, g_strdup(flag));
    return followed;
}

/* The folder that `cd` leads to, relative to the root. NULL if that is outside the workspace. */
static char *folder_after(const Step *step)
{
    g_autofree char *target = shell_value(step->words->pdata[1], NULL);
    g_autofree char *here = g_build_filename("/root", step->folder, NULL);
    g_autofree char *there = g_canonicalize_filename(target, here);

    if (g_str_equal(there, "/root"))
        return g_strdup("");
    return g_str_has_prefix(there, "/root/") ? g_strdup(there + strlen("/root/")) : NULL;
}

static void follow_text(Trail *trail, const Call *outer, const char *text)
{
    g_autoptr(GPtrArray) commands = shell_split(text);
    g_auto(GStrv) variables = g_strdupv(outer->place.variables);
    g_autofree char *folder = g_strdup(outer->place.folder);
    Call call = *outer;

    EACH (ShellCommand, command, commands) {
        call.place.variables = variables;
        call.place.folder = folder;

        g_autoptr(Step) step = step_new(command, &call.place);
        g_autofree char *program = step_program(step);

        if (step->words->len == 0)
            variables = environ_overlay(variables, step->variables);
        if (g_str_equal(program, "cd") && step->words->len == 2) {
            g_free(folder);
            if ((folder = folder_after(step)) == NULL)
                return;
            continue;
        }
        if (step->kind == STEP_MANAGER)
            step->kind = follow_manager(trail, &call, step) ? STEP_IGNORED : STEP_OTHER;
        if (step->kind == STEP_OTHER && (call.prepares || has_part(step->event, "build|compile")))
            step->kind = STEP_BUILD;
        if (step->kind != STEP_IGNORED)
            g_ptr_array_add(trail->steps, g_steal_pointer(&step));
    }
}

static Call first_call(const Trail *trail, const Package *package, const char *name)
{
    return (Call){.place = {package, name, package->folder, NULL, trail->env}};
}

void script_follow(Trail *trail, const Package *package, const char *name)
{
    const Call call = first_call(trail, package, name);

    follow_script(trail, &call, "");
}

void script_follow_text(Trail *trail, const Package *package, const char *text)
{
    const Call call = first_call(trail, package, "");

    follow_text(trail, &call, text);
}
