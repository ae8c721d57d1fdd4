#include "amplify/target.h"

#include <stdlib.h>
#include <string.h>

#include "explore/routine.h"
#include "model/each.h"
#include "model/error.h"
#include "model/path.h"

enum { MOST_LISTED = 30, EXCERPT_BYTES = 100 };

#define ANONYMOUS "(anonymous)"

guint target_column(const Source *source, guint offset)
{
    return offset - source_line_start(source, offset) + 1;
}

char *target_excerpt(Text text)
{
    GString *out = g_string_new(NULL);

    text = text_trim(text);
    for (gsize i = 0; i < text.size; i++) {
        gboolean continues = (text.data[i] & 0xC0) == 0x80;

        if (out->len >= EXCERPT_BYTES && !continues)
            return g_string_free(g_string_append(out, "..."), FALSE);
        if (!g_ascii_isspace(text.data[i]))
            g_string_append_c(out, text.data[i]);
        else if (!g_ascii_isspace(text.data[i - 1]))
            g_string_append_c(out, ' ');
    }
    return g_string_free(out, FALSE);
}

char *target_of_branch(const Source *source, const Branch *branch)
{
    guint offset = branch_offset(branch);

    return g_strdup_printf("%s:%u:%u:%s", source->path, source_line(source, offset),
                           target_column(source, offset), branch->outcome ? "true" : "false");
}

char *target_function_title(const Source *source, const Region *region)
{
    if (region->node == source->root)
        return g_strdup("(top level)");

    Text name = source_function_name(source, region->node);
    const Node *owner = node_ancestor(region->node, IS(CLASS) | IS(FUNCTION));
    Text class =
        source_text(source, node_is(owner, IS(CLASS)) ? node_child(owner, SLOT_NAME) : NULL);

    if (name.size == 0)
        return g_strdup(ANONYMOUS);
    return g_strdup_printf("%.*s%s%.*s", TEXT_ARGS(class), class.size > 0 ? "." : "",
                           TEXT_ARGS(name));
}

static guint line_of(const Source *source, const Region *region)
{
    const Node *name = node_child(region->node, SLOT_NAME);

    return source_line(source, (name != NULL ? name : region->node)->start);
}

/* By its own name, by its title, or as `darn changes` calls it. */
static gboolean goes_by(const Source *source, const Region *region, const char *name)
{
    Text own = source_function_name(source, region->node);
    const char *dot = strrchr(name, '.');

    if (own.size == 0)
        return *name == '\0' || g_str_equal(name, ANONYMOUS);
    if (!text_is(own, dot != NULL ? dot + 1 : name))
        return FALSE;

    g_autofree char *title = target_function_title(source, region);
    g_autofree char *whole = routine_name(source, region->node);

    return dot == NULL || g_str_equal(name, title) || g_str_equal(name, whole);
}

/* The functions that go by a name. For NULL, all that have one. */
static GPtrArray *functions_named(const Source *source, const char *name)
{
    GPtrArray *found = g_ptr_array_new();

    for (guint i = 1; i < source->regions->len; i++) {
        Region *region = &g_array_index(source->regions, Region, i);

        if (name != NULL ? goes_by(source, region, name)
                         : source_function_name(source, region->node).size > 0)
            g_ptr_array_add(found, region);
    }
    return found;
}

static char *function_label(const Source *source, const Region *region)
{
    g_autofree char *title = target_function_title(source, region);
    g_autoptr(GPtrArray) namesakes = functions_named(source, title);

    return namesakes->len == 1 ? g_steal_pointer(&title)
                               : g_strdup_printf("%s@%u", title, line_of(source, region));
}

char *target_of_function(const Source *source, const Region *region)
{
    g_autofree char *label = region->node != source->root ? function_label(source, region) : NULL;

    return g_strconcat(source->path, label != NULL ? ":" : NULL, label, NULL);
}

static char *list_functions(const Source *source, const GPtrArray *regions, gboolean parameters)
{
    GString *list = g_string_new(NULL);

    for (guint i = 0; i < MIN(regions->len, MOST_LISTED); i++) {
        const Region *region = regions->pdata[i];
        g_autofree char *label = function_label(source, region);
        g_autofree char *taken =
            target_excerpt(source_text(source, node_child(region->node, SLOT_PARAMETERS)));

        g_string_append_printf(list, "%s%s", i > 0 ? ", " : "", label);
        if (parameters)
            g_string_append_printf(list, " %s", taken);
    }
    if (regions->len > MOST_LISTED)
        g_string_append_printf(list, " and %u more", regions->len - MOST_LISTED);
    return g_string_free(list, FALSE);
}

static gboolean read_number(const char *text, guint *number)
{
    guint64 value;

    if (text == NULL || !g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &value, NULL))
        return FALSE;
    *number = value;
    return TRUE;
}

static gboolean parse_function(Target *target, const char *text, GError **error)
{
    const Source *source = target->unit->source;
    g_auto(GStrv) parts = g_strsplit(text, "@", 2);
    g_autoptr(GPtrArray) found = functions_named(source, parts[0]);
    guint line = 0;

    read_number(parts[1], &line);
    EACH (const Region, region, found)
        if (target->region == NULL &&
            (parts[1] != NULL ? line_of(source, region) == line : found->len == 1))
            target->region = region;
    if (target->region != NULL)
        return TRUE;

    g_autoptr(GPtrArray) all = functions_named(source, NULL);
    g_autofree char *choices = list_functions(source, found->len > 0 ? found : all, found->len > 0);

    if (found->len > 0)
        return fail(error, DARN_ERROR_INVALID,
                    "`%s` does not name one function of %s; choose from %s", text, source->path,
                    choices);
    return fail(error, DARN_ERROR_NOT_FOUND, "%s has no function `%s`; %s%s", source->path, text,
                all->len > 0 ? "it has " : "name a line instead", choices);
}

static gboolean parse_place(Target *target, const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 0);
    char **part = parts;
    const Source *source = target->unit->source;
    guint lines = source_line(source, MAX(source->text.size, 1) - 1);

    part += read_number(*part, &target->line);
    part += read_number(*part, &target->column);
    target->outcome = g_strcmp0(*part, "true") == 0;
    target->has_outcome = target->outcome || g_strcmp0(*part, "false") == 0;
    if (target->line == 0 || part[target->has_outcome] != NULL)
        return fail(error, DARN_ERROR_INVALID,
                    "cannot read `%s` after %s; write LINE, LINE:true, LINE:COLUMN:false or the "
                    "name of a function",
                    text, source->path);
    if (target->line > lines)
        return fail(error, DARN_ERROR_INVALID, "%s has no line %u; it ends at line %u",
                    source->path, target->line, lines);
    return TRUE;
}

static char *existing_path(const Question *question, const char *name)
{
    g_autofree char *here = g_canonicalize_filename(name, question->folder);
    g_autofree char *at_root = g_canonicalize_filename(name, question->root);
    char *real = realpath(here, NULL);

    return real != NULL ? real : realpath(at_root, NULL);
}

static gboolean find_unit(Target *target, const Codebase *codebase, GError **error)
{
    target->unit = codebase_find(codebase, target->path);
    if (target->unit != NULL && target->unit->bases != NULL)
        return TRUE;
    return fail(error, DARN_ERROR_NOT_FOUND,
                "darn does not measure %s, which is %s; name a file "
                "that `darn coverage` lists",
                target->path,
                target->unit != NULL && target->unit->is_test
                    ? "part of the tests"
                    : "ignored, generated, too large or not source code");
}

gboolean target_parse(Target *target, const Codebase *codebase, const Question *question,
                      const char *text, GError **error)
{
    g_autofree char *name = g_strdup(text);
    g_autofree char *real = NULL;
    gsize root_size = strlen(question->root);

    *target = (Target){0};
    /* A file's own name may hold colons. */
    while ((real = existing_path(question, name)) == NULL && strchr(name, ':') != NULL)
        *strrchr(name, ':') = '\0';
    if (real == NULL || *name == '\0')
        return fail(error, DARN_ERROR_INVALID,
                    "there is no file `%s`; write FILE, FILE:LINE or "
                    "FILE:FUNCTION",
                    name);
    if (!g_str_has_prefix(real, question->root) || strchr("/", real[root_size]) == NULL)
        return fail(error, DARN_ERROR_INVALID, "%s is outside the workspace %s", name,
                    question->root);

    const char *rest = text + strlen(name);

    target->path = g_strdup(real + root_size + (real[root_size] == '/'));
    if (*rest == '\0' && g_file_test(real, G_FILE_TEST_IS_DIR))
        return TRUE;
    if (!find_unit(target, codebase, error))
        return FALSE;
    if (*rest++ == '\0')
        return TRUE;
    return (*rest == '\0' || g_ascii_isdigit(*rest) ? parse_place : parse_function)(target, rest,
                                                                                    error);
}

void target_clear(Target *target)
{
    g_clear_pointer(&target->path, g_free);
}

static gboolean takes_in(const Target *target, const Unit *unit)
{
    const char *path = unit->source->path;

    if (target->unit != NULL)
        return target->unit == unit;
    return *target->path == '\0' ||
           (g_str_has_prefix(path, target->path) && path[strlen(target->path)] == '/');
}

GArray *targets_parse(const Codebase *codebase, const Question *question)
{
    GArray *targets = g_array_new(FALSE, TRUE, sizeof(Target));

    g_array_set_clear_func(targets, (GDestroyNotify)target_clear);
    g_array_set_size(targets, g_strv_length(question->targets));
    for (guint i = 0; i < targets->len; i++)
        target_parse(&g_array_index(targets, Target, i), codebase, question, question->targets[i],
                     NULL);
    return targets;
}

/* Where tests have probes, that is only so as to know which of them an edit reaches. */
static gboolean is_of_tests(const Case *sought, GHashTable *test_paths, const Unit *unit)
{
    const char *path = unit->source->path;
    gboolean found = unit->is_test || g_hash_table_contains(test_paths, path);

    if (!unit->source->language->probes_tests)
        return FALSE;
    for (guint i = 0; sought->pools != NULL && i < sought->pools->len; i++) {
        GStrv frozen = pool_project(sought->pools->pdata[i])->frozen;

        found |= frozen != NULL && path_under(path, frozen) != NULL;
    }
    return found;
}

GPtrArray *target_units(const Case *sought, const Question *question, GError **error)
{
    const Codebase *codebase = sought->codebase;
    g_autoptr(GPtrArray) all = codebase_units(codebase);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);

    for (char **text = question->targets; *text != NULL; text++) {
        g_auto(Target) target = {0};

        if (!target_parse(&target, codebase, question, *text, error))
            return NULL;
        EACH (Unit, unit, all)
            if (takes_in(&target, unit))
                g_hash_table_add(named, unit);
    }

    GPtrArray *units = g_ptr_array_new();
    g_autoptr(GHashTable) test_paths = g_hash_table_new(g_str_hash, g_str_equal);

    EACH (const TestFile, file, sought->ledger->files)
        g_hash_table_add(test_paths, file->path);
    EACH (Unit, unit, all)
        if (unit->bases != NULL && !is_of_tests(sought, test_paths, unit) &&
            (question->targets[0] == NULL || g_hash_table_contains(named, unit)))
            g_ptr_array_add(units, unit);
    return units;
}

const Region *target_region(const Target *target)
{
    const Source *source = target->unit->source;
    const Region *best = &g_array_index(source->regions, Region, 0);

    if (target->region != NULL)
        return target->region;
    for (guint i = 1; i < source->regions->len; i++) {
        const Region *region = &g_array_index(source->regions, Region, i);
        guint first = source_line(source, region->node->start);
        guint last = source_line(source, region->node->end);

        /* A callback in the middle of a line is seldom what the line is about. */
        if (first <= target->line && target->line <= last &&
            (first < last || best->node == source->root))
            best = region;
    }
    return best;
}

gboolean target_holds(const Target *target, const Node *node)
{
    if (target->region != NULL)
        return node_holds(target->region->node, node);
    return target->line == 0 || source_line(target->unit->source, node->start) == target->line;
}
