#include "lang/c/runner/harness.h"

#include <string.h>

#include "lang/c/runner/channel.h"
#include "lang/c/runner/session.h"
#include "model/each.h"

static gboolean is_users(const char *path, GHashTable *written)
{
    return session_relative(path) != NULL && !g_hash_table_contains(written, path) &&
           g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static gboolean looks_like_test(const char *path)
{
    return g_regex_match_simple("test|check|spec|(^|/)t/", session_relative(path),
                                G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static char *read_source(const Step *step)
{
    char *text = NULL;

    return g_file_get_contents(step->source, &text, NULL, NULL) ? text : g_strdup("");
}

static guint claim_of(const Step *compilation, const Step *program)
{
    g_autofree char *text = read_source(compilation);
    g_autofree char *name = g_path_get_basename(program->output);
    g_autofree char *namesake = g_strdup_printf("/%s.c", name);

    return 4 * looks_like_test(compilation->source) +
           2 * g_str_has_suffix(compilation->source, namesake) +
           g_regex_match_simple("\\bmain\\s*\\(", text, G_REGEX_RAW, 0);
}

/* The compilation of a program's own source, or NULL. */
static const Step *heart_of(const Step *program, GHashTable *written)
{
    const Step *best = NULL;
    guint most = 0;

    EACH (const Step, input, program->inputs) {
        guint claim = is_users(input->source, written) ? claim_of(input, program) : 0;

        if (claim > most) {
            most = claim;
            best = input;
        }
    }
    return best;
}

/* A test file is never edited, so a tool that a test merely runs must not be taken for one. */
static char *file_of(const Entry *entry, const Step *heart, GHashTable *written)
{
    const Command *command = entry->commands->pdata[0];

    for (int i = 0; !entry->direct && i < 2 && command->argv[i] != NULL; i++) {
        g_autofree char *script = g_canonicalize_filename(command->argv[i], command->folder);

        if (is_users(script, written))
            return g_strdup(session_relative(script));
    }
    if (heart != NULL &&
        (looks_like_test(heart->source) || (entry->direct && command->argv[1] == NULL)))
        return g_strdup(session_relative(heart->source));
    return g_strdup(member_text(session.start, "manifest"));
}

/* Nothing is linked with it, so a program may load it as it runs. */
static gboolean is_plugin(const Step *step)
{
    return step_has_word(step, "-shared") &&
           (!g_str_has_prefix(strrchr(step->output, '/'), "/lib") ||
            !step_has_word(step, "*soname*"));
}

static GPtrArray *spare_programs(const Works *works)
{
    g_autoptr(GHashTable) spoken_for = g_hash_table_new(NULL, NULL);
    GPtrArray *spare = g_ptr_array_new();

    EACH (const Entry, entry, works->recipe->entries)
        if (entry->direct && g_str_has_suffix(entry->file, ".c"))
            g_hash_table_add(spoken_for, entry->programs->pdata[0]);
    EACH (Step, step, works->recipe->steps)
        if (step->kind == STEP_LINK && !g_hash_table_contains(spoken_for, step) &&
            g_hash_table_lookup(works->makers, step->output) == step &&
            g_file_test(step->output, G_FILE_TEST_EXISTS))
            g_ptr_array_add(spare, step);
    return spare;
}

static void add_strings(GString *out, const char *text)
{
    g_autoptr(GRegex) quoted = g_regex_new("(?<!include )\"[^\"\\n]*\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(quoted, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *string = g_match_info_fetch(match, 0);

        g_string_append(out, string);
    }
}

/* Wherever a test program could get another's name from. */
static char *mentions_of(const Entry *entry, const Step *heart)
{
    const Command *command = entry->commands->pdata[0];
    GString *mentions = g_string_new(NULL);

    for (GStrv *words = (GStrv[]){command->argv + 1, command->env, NULL}; *words != NULL; words++)
        for (char **word = *words; *word != NULL; word++)
            g_string_append_printf(mentions, " %s ", *word);
    if (heart != NULL) {
        g_autofree char *text = read_source(heart);
        g_autofree char *flags = g_strjoinv(" ", heart->command->argv);

        add_strings(mentions, text);
        add_strings(mentions, flags);
    }
    return g_string_free(mentions, FALSE);
}

static gboolean is_mentioned(const Step *program, const char *mentions)
{
    const char *name = strrchr(program->output, '/') + 1;

    for (const char *at = mentions; *at != '\0' && (at = strstr(at + 1, name)) != NULL;)
        if (strchr("\"/ =", at[-1]) != NULL && strspn(at + strlen(name), "\" ") > 0)
            return TRUE;
    return FALSE;
}

static void make_unique(Entry *entry, GHashTable *taken)
{
    const char *name = entry->name;

    for (guint count = 2; !g_hash_table_add(taken, g_strjoin("/", entry->file, entry->name, NULL));
         count++)
        entry->name = g_strdup_printf("%s (%u)", name, count);
}

void harness_finish(Works *works, GHashTable *written)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) hearts = g_hash_table_new(NULL, NULL); /* by program */

    EACH (Entry, entry, works->recipe->entries) {
        Step *program = each_at(entry->programs, 0);

        if (program != NULL && !g_hash_table_contains(hearts, program))
            g_hash_table_insert(hearts, program, (gpointer)heart_of(program, written));
        entry->file = file_of(entry, g_hash_table_lookup(hearts, program), written);
        make_unique(entry, taken);
    }

    g_autoptr(GPtrArray) spare = spare_programs(works);

    EACH (Entry, entry, works->recipe->entries) {
        g_autofree char *mentions =
            mentions_of(entry, g_hash_table_lookup(hearts, each_at(entry->programs, 0)));

        EACH (Step, program, spare)
            if (!g_ptr_array_find(entry->programs, program, NULL) &&
                (!entry->direct || is_plugin(program) || is_mentioned(program, mentions)))
                g_ptr_array_add(entry->programs, program);
    }
}
