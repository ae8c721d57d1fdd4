/* `observe`, which runs nothing. Each expression is assigned to a structure, and the compiler names
 * its type as it refuses that. */
#include <string.h>

#include "lang/c/runner/channel.h"
#include "lang/c/runner/flags.h"
#include "lang/c/runner/pages.h"
#include "lang/c/runner/schemata.h"
#include "lang/c/runner/session.h"
#include "lang/c/runner/subject.h"
#include "model/each.h"
#include "syntax/language.h"

/* The last type in quotes is the one with no typedef in it. */
static guint kinds_in(const char *message)
{
    const char *end = strrchr(message, '\'');
    const char *start = end != NULL ? memrchr(message, '\'', end - message) : NULL;
    g_autofree char *type = start != NULL ? g_strndup(start + 1, end - start - 1) : NULL;

    if (type == NULL || strstr(type, "darn_asks") != NULL)
        return 0;
    if (strchr(type, '(') != NULL && strstr(type, "unnamed") == NULL &&
        strstr(type, "(*)[") == NULL)
        return KIND_FUNCTION;
    if (g_regex_match_simple("char ?(\\*[a-z ]*|\\[\\d*\\])$", type, G_REGEX_RAW, 0))
        return KIND_STRING;
    if (strpbrk(type, "*[") != NULL)
        return KIND_LIST;
    if (g_regex_match_simple("\\b(struct|union|void)\\b", type, G_REGEX_RAW, 0))
        return KIND_OBJECT;
    if (strstr(type, "_Bool") != NULL || g_str_equal(type, "bool"))
        return KIND_BOOLEAN;
    /* What is left with a name of its own is an untagged structure or enumeration. */
    return g_regex_match_simple("\\b(int|char|short|long|float|double|enum|__int128)\\b", type,
                                G_REGEX_RAW, 0)
               ? KIND_NUMBER
               : 0;
}

static void ask(const Step *step, json_t *values)
{
    g_autoptr(Command) command = flags_for(step, FLAVOR_USUAL);
    g_autoptr(GString) printed = g_string_new(NULL);
    guint lens;
    guint expression;

    COMMAND_ADD(command, "-fsyntax-only");
    command_run(command, 0, printed);

    g_autoptr(GPtrArray) diagnostics = diagnostics_parse(printed->str, command->folder);

    EACH (const Diagnostic, diagnostic, diagnostics)
        if (strstr(diagnostic->message, "darn_asks") != NULL &&
            schemata_find_question(diagnostic, &lens, &expression))
            json_array_set_new(json_array_get(values, lens), expression,
                               json_pack("[i]", kinds_in(diagnostic->message)));
}

/* Whether it is the first to read some page with switches. */
static gboolean is_needed(const Step *step, GHashTable *covered)
{
    gboolean needed = FALSE;

    EACH (Page, page, pages_of(step))
        needed |= page->switched && g_hash_table_add(covered, page);
    return needed;
}

json_t *request_observe(json_t *request, GError **error G_GNUC_UNUSED)
{
    const json_t *lenses = json_object_get(request, "lenses");
    const json_t *trial = json_object_get(request, "trial");
    g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);
    json_t *kinds = json_array();
    size_t i;
    json_t *lens;

    /* What has no type is a macro or a type's name, and at best fit to be called. */
    json_array_foreach (lenses, i, lens) {
        json_t *unknown = json_array();

        while (json_array_size(unknown) < json_array_size(json_object_get(lens, "expressions")))
            json_array_append_new(unknown, json_pack("[i]", KIND_FUNCTION));
        json_array_append_new(kinds, unknown);
    }
    schemata_question(lenses);
    EACH (const Entry, entry, session.recipe->entries) {
        if (!g_str_equal(entry->file, member_text(trial, "file")) ||
            !entry_may_have(entry, member_text(trial, "test")))
            continue;

        g_autoptr(GPtrArray) steps = steps_for(entry->programs);

        EACH (const Step, step, steps)
            if (is_needed(step, covered))
                ask(step, kinds);
    }
    return json_pack("{so}", "values", kinds);
}
