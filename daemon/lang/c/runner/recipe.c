#include "lang/c/runner/recipe.h"

#include "lang/c/runner/session.h"
#include "model/each.h"
#include "model/error.h"

#define COMMAND_VARIANT "(aayayaay)"
#define STEP_VARIANT "(ub" COMMAND_VARIANT "ayayauau)"
#define ENTRY_VARIANT "(ayaya" COMMAND_VARIANT "aubbiiuayayay)"
#define RECIPE_VARIANT \
    "(ayaya" STEP_VARIANT "a" ENTRY_VARIANT "au" INPUTS_VARIANT SNAPSHOT_VARIANT ")"

Recipe *recipe_new(void)
{
    Recipe *recipe = g_new0(Recipe, 1);

    recipe->steps = g_ptr_array_new();
    recipe->entries = g_ptr_array_new();
    recipe->products = g_ptr_array_new();
    recipe->by_file = g_hash_table_new(g_str_hash, g_str_equal);
    return recipe;
}

Step *recipe_add_step(Recipe *recipe, StepKind kind, Command *command, char *source, char *output)
{
    Step *step = g_new(Step, 1);

    *step = (Step){kind, FALSE, command, source, output, g_ptr_array_new(), g_ptr_array_new()};
    g_ptr_array_add(recipe->steps, step);
    return step;
}

Entry *recipe_add_entry(Recipe *recipe, char *name)
{
    Entry *entry = g_new(Entry, 1);

    *entry = (Entry){.name = name,
                     .commands = g_ptr_array_new(),
                     .programs = g_ptr_array_new(),
                     .passes = "",
                     .fails = "",
                     .skips = ""};
    g_ptr_array_add(recipe->entries, entry);
    return entry;
}

/* One of another format is never found. */
static char *recipe_path(void)
{
    return g_strdup_printf("%s/recipe-%x", session.store, g_str_hash(RECIPE_VARIANT));
}

static GVariant *pack_command(const Command *command)
{
    return g_variant_new("(^aay^ay^aay)", command->argv, command->folder, command->env);
}

static GVariant *pack_steps(const GPtrArray *steps, GHashTable *numbers)
{
    g_auto(GVariantBuilder) list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("au"));

    EACH (const Step, step, steps)
        g_variant_builder_add(&list, "u", GPOINTER_TO_UINT(g_hash_table_lookup(numbers, step)));
    return g_variant_builder_end(&list);
}

static GVariant *pack_entry(const Entry *entry, GHashTable *numbers)
{
    g_auto(GVariantBuilder) commands = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" COMMAND_VARIANT));

    EACH (const Command, command, entry->commands)
        g_variant_builder_add_value(&commands, pack_command(command));
    return g_variant_new("(^ay^ay@*@*bbiiu^ay^ay^ay)", entry->file, entry->name,
                         g_variant_builder_end(&commands), pack_steps(entry->programs, numbers),
                         entry->direct, entry->inverted, entry->skip_status, entry->error_status,
                         entry->limit_ms, entry->passes, entry->fails, entry->skips);
}

gboolean recipe_save(const Recipe *recipe, GError **error)
{
    g_auto(GVariantBuilder) steps = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" STEP_VARIANT));
    g_auto(GVariantBuilder) entries = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" ENTRY_VARIANT));
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autofree char *path = recipe_path();

    EACH (Step, step, recipe->steps)
        g_hash_table_insert(numbers, step, GUINT_TO_POINTER(g_hash_table_size(numbers)));
    EACH (Step, step, recipe->steps)
        g_variant_builder_add(&steps, "(ub@*^ay^ay@*@*)", step->kind, step->by_clang,
                              pack_command(step->command), step->source, step->output,
                              pack_steps(step->inputs, numbers),
                              pack_steps(step->reserve, numbers));
    EACH (const Entry, entry, recipe->entries)
        g_variant_builder_add_value(&entries, pack_entry(entry, numbers));

    g_autoptr(GVariant) whole = g_variant_ref_sink(
        g_variant_new("(^ay^ay@*@*@*@*@*)", recipe->key, recipe->root,
                      g_variant_builder_end(&steps), g_variant_builder_end(&entries),
                      pack_steps(recipe->products, numbers), recipe->inputs, recipe->snapshot));

    return g_file_set_contents_full(
        path, g_variant_get_data(whole), (gssize)g_variant_get_size(whole),
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, error);
}

char *recipe_relocate(const Recipe *recipe, const char *text)
{
    GString *moved = g_string_new(text);

    if (!g_str_equal(recipe->root, session.root))
        g_string_replace(moved, recipe->root, session.root, 0);
    return g_string_free(moved, FALSE);
}

static GStrv unpack_words(const Recipe *recipe, GVariantIter *words)
{
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();

    for (const char *word; g_variant_iter_next(words, "^&ay", &word);) {
        g_autofree char *moved = recipe_relocate(recipe, word);

        g_strv_builder_add(list, moved);
    }
    g_variant_iter_free(words);
    return g_strv_builder_end(list);
}

static Command *unpack_command(const Recipe *recipe, GVariant *packed)
{
    Command *command = g_new(Command, 1);
    GVariantIter *argv;
    GVariantIter *env;
    const char *folder;

    g_variant_get(packed, "(aay^&ayaay)", &argv, &folder, &env);
    *command = (Command){unpack_words(recipe, argv), recipe_relocate(recipe, folder),
                         unpack_words(recipe, env)};
    return command;
}

static void unpack_steps(const Recipe *recipe, GVariantIter *numbers, GPtrArray *steps)
{
    for (guint32 number; g_variant_iter_next(numbers, "u", &number);)
        if (number < recipe->steps->len)
            g_ptr_array_add(steps, recipe->steps->pdata[number]);
}

static void unpack_step(const Recipe *recipe, Step *step, GVariant *packed)
{
    g_autoptr(GVariant) command = NULL;
    g_autoptr(GVariantIter) inputs = NULL;
    g_autoptr(GVariantIter) reserve = NULL;
    const char *source;
    const char *output;

    g_variant_get(packed, "(ub@*^&ay^&ayauau)", &step->kind, &step->by_clang, &command, &source,
                  &output, &inputs, &reserve);
    step->command = unpack_command(recipe, command);
    step->source = recipe_relocate(recipe, source);
    step->output = recipe_relocate(recipe, output);
    unpack_steps(recipe, inputs, step->inputs);
    unpack_steps(recipe, reserve, step->reserve);
}

static void unpack_entry(Recipe *recipe, GVariant *packed)
{
    Entry *entry = recipe_add_entry(recipe, NULL);
    g_autoptr(GVariantIter) commands = NULL;
    g_autoptr(GVariantIter) programs = NULL;
    GVariant *command;

    g_variant_get(packed, "(^ay^aya*aubbiiu^ay^ay^ay)", &entry->file, &entry->name, &commands,
                  &programs, &entry->direct, &entry->inverted, &entry->skip_status,
                  &entry->error_status, &entry->limit_ms, &entry->passes, &entry->fails,
                  &entry->skips);
    while (g_variant_iter_loop(commands, "@*", &command))
        g_ptr_array_add(entry->commands, unpack_command(recipe, command));
    unpack_steps(recipe, programs, entry->programs);
    if (!g_hash_table_contains(recipe->by_file, entry->file))
        g_hash_table_insert(recipe->by_file, entry->file, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(recipe->by_file, entry->file), entry);
}

const GPtrArray *recipe_entries_in(const Recipe *recipe, const char *file)
{
    static const GPtrArray none;
    const GPtrArray *entries = g_hash_table_lookup(recipe->by_file, file);

    return entries != NULL ? entries : &none;
}

Recipe *recipe_load(GError **error)
{
    g_autofree char *path = recipe_path();
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);

    if (file == NULL) {
        fail(error, DARN_ERROR_NOT_FOUND, "darn's notes on the build are gone; run `darn rerun`");
        return NULL;
    }

    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    g_autoptr(GVariant) whole =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(RECIPE_VARIANT), bytes, FALSE));
    g_autoptr(GVariantIter) steps = NULL;
    g_autoptr(GVariantIter) entries = NULL;
    g_autoptr(GVariantIter) products = NULL;
    Recipe *recipe = recipe_new();
    GVariant *item;

    g_variant_get(whole, "(^ay^aya*a*au@*@*)", &recipe->key, &recipe->root, &steps, &entries,
                  &products, &recipe->inputs, &recipe->snapshot);
    while (recipe->steps->len < g_variant_iter_n_children(steps))
        recipe_add_step(recipe, STEP_COMPILE, NULL, NULL, NULL);
    for (guint i = 0; g_variant_iter_loop(steps, "@*", &item); i++)
        unpack_step(recipe, recipe->steps->pdata[i], item);
    while (g_variant_iter_loop(entries, "@*", &item))
        unpack_entry(recipe, item);
    unpack_steps(recipe, products, recipe->products);
    return recipe;
}

static void add_needed(GPtrArray *needed, GHashTable *seen, const GPtrArray *steps)
{
    EACH (Step, step, steps)
        if (g_hash_table_add(seen, step)) {
            add_needed(needed, seen, step->inputs);
            g_ptr_array_add(needed, step);
        }
}

GPtrArray *steps_for(const GPtrArray *programs)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *needed = g_ptr_array_new();

    add_needed(needed, seen, programs);
    return needed;
}

GPtrArray *recipe_untested(const Recipe *recipe)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    GPtrArray *untested = g_ptr_array_new();

    EACH (const Entry, entry, recipe->entries)
        add_needed(steps, seen, entry->programs);
    g_ptr_array_set_size(steps, 0);
    add_needed(steps, seen, recipe->products);
    EACH (Step, step, steps)
        if (step->kind == STEP_COMPILE)
            g_ptr_array_add(untested, step);
    return untested;
}

gboolean recipe_is_strict(const Recipe *recipe)
{
    EACH (const Step, step, recipe->steps)
        if (step_has_word(step, "-Werror*") || step_has_word(step, "-pedantic-errors"))
            return TRUE;
    return FALSE;
}

gboolean step_has_word(const Step *step, const char *pattern)
{
    char **word = step->command->argv;

    while (*word != NULL && !g_pattern_match_simple(pattern, *word))
        word++;
    return *word != NULL;
}
