#include "lang/c/runner/steps.h"

#include <stdlib.h>
#include <string.h>

#include "model/each.h"
#include "model/glob.h"

#define COMPILERS "**/{,*-}{cc,gcc,g++,c++,clang,clang++}{,-[0-9]*}"
#define ARCHIVERS "**/{,*-}ar{,-[0-9]*}"
#define SOURCES "**/*.{c,cc,cpp,cxx,C,S,s}"

#define WITH_VALUE                                                                             \
    "-{o,I,D,U,L,l,x,T,u,z,B,e,MF,MT,MQ,MJ,include,imacros,isystem,iquote,idirafter,isysroot," \
    "Xlinker,Xassembler,Xpreprocessor,Xclang,-param,target,arch}"

static const char *const builds_nothing[] = {"-E",   "-S",     "-M", "-MM", "-fsyntax-only",
                                             "-cc1", "-cc1as", "-",  NULL};
static const char *const for_make[] = {"-c", "-M*", "-Wp,-M*", NULL};
static const char *const for_linker[] = {"-l*",  "-L*", "-Wl,*",     "-Xlinker",   "-z", "-shared",
                                         "-pie", "-s",  "-rdynamic", "-fuse-ld=*", NULL};

/* An option with its value, if that is a word of its own; or an input. */
typedef struct {
    const char *word, *value;
} Part;

typedef struct {
    const Launch *launch;
    GArray *parts;
    const char *output;
    gboolean compiles_only, idle;
} Line;

static gboolean is_compiler(const Launch *launch)
{
    return glob_match(COMPILERS, launch->executable + 1);
}

gboolean launch_is_tool(const Launch *launch)
{
    return is_compiler(launch) || glob_match(ARCHIVERS, launch->name);
}

/* Free of links, as far as it exists. */
static char *resolve(const char *path, const char *folder)
{
    char *whole = g_canonicalize_filename(path, folder);
    char *real = realpath(whole, NULL);

    g_free(real != NULL ? whole : NULL);
    return real != NULL ? real : whole;
}

Step *works_find(const Works *works, const char *path, const char *folder)
{
    g_autofree char *real = resolve(path, folder);

    return g_hash_table_lookup(works->makers, real);
}

static void read_words(Line *line, char **words)
{
    for (; *words != NULL; words++) {
        Part part = {*words, NULL};
        g_autofree char *list =
            **words == '@' ? resolve(*words + 1, line->launch->command->folder) : NULL;
        g_autofree char *text = NULL;
        char **listed;

        if (list != NULL && g_file_get_contents(list, &text, NULL, NULL) &&
            g_shell_parse_argv(text, NULL, &listed, NULL)) {
            read_words(line, listed);
            continue;
        }
        if (words[1] != NULL && glob_match(WITH_VALUE, *words))
            part.value = *++words;
        line->idle |= word_is_any(part.word, builds_nothing);
        line->compiles_only |= g_str_equal(part.word, "-c");
        if (g_str_has_prefix(part.word, "-o"))
            line->output = part.value != NULL ? part.value : part.word + 2;
        /* The hooks are a shared library. */
        else if (!word_is_any(part.word, for_make) && !g_str_equal(part.word, "-static"))
            g_array_append_val(line->parts, part);
    }
}

#define EACH_PART(part, line)                                    \
    for (const Part *(part) = (const Part *)(line)->parts->data; \
         (part) < (const Part *)(line)->parts->data + (line)->parts->len; (part)++)

static gboolean is_input(const Part *part)
{
    return *part->word != '-';
}

static gboolean is_source(const Part *part)
{
    return is_input(part) && glob_match(SOURCES, part->word + strspn(part->word, "./"));
}

static Step *add_step(Works *works, const Launch *launch, StepKind kind, const char *output)
{
    const Command *given = launch->command;
    Command *command = command_bare(given);
    Step *step = recipe_add_step(works->recipe, kind, command, "", resolve(output, given->folder));

    step->by_clang = strstr(strrchr(launch->executable, '/'), "clang") != NULL;
    g_hash_table_insert(works->makers, step->output, step);
    return step;
}

static Step *add_compilation(Works *works, const Line *line, const Part *source, const char *output)
{
    Step *step = add_step(works, line->launch, STEP_COMPILE, output);

    step->source = g_canonicalize_filename(source->word, step->command->folder);
    EACH_PART (part, line)
        if (part == source || (!is_input(part) && !word_is_any(part->word, for_linker)))
            COMMAND_ADD(step->command, part->word, part->value);
    return step;
}

static void add_input(Works *works, Step *step, const char *path)
{
    Step *maker = works_find(works, path, step->command->folder);

    if (maker != NULL && maker != step && !g_ptr_array_find(step->inputs, maker, NULL))
        g_ptr_array_add(step->inputs, maker);
    else if (maker == NULL)
        g_hash_table_insert(works->foreign, resolve(path, step->command->folder), step);
}

static void add_library(Works *works, Step *step, const Line *line, const char *name)
{
    EACH_PART (part, line) {
        const char *folder = part->value != NULL ? part->value : part->word + 2;

        for (const char *const *ending = (const char *const[]){".so", ".a", NULL};
             g_str_has_prefix(part->word, "-L") && *ending != NULL; ending++) {
            g_autofree char *path = *name == ':' ? g_strconcat(folder, "/", name + 1, NULL)
                                                 : g_strconcat(folder, "/lib", name, *ending, NULL);

            if (works_find(works, path, step->command->folder) != NULL)
                add_input(works, step, path);
        }
    }
}

static void add_linked(Works *works, Step *step, const Line *line, const Part *part)
{
    g_auto(GStrv) passed = g_strsplit(part->word, ",", -1);

    if (is_input(part))
        add_input(works, step, part->word);
    else if (g_str_has_prefix(part->word, "-l"))
        add_library(works, step, line, part->value != NULL ? part->value : part->word + 2);
    for (char **word = passed; g_str_has_prefix(part->word, "-Wl,") && *word != NULL; word++)
        if (works_find(works, *word, step->command->folder) != NULL)
            add_input(works, step, *word);
}

/* Sources that it compiles on the way get steps of their own. */
static void add_link(Works *works, const Line *line)
{
    const char *output = line->output != NULL ? line->output : "a.out";
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    guint used = 0;

    EACH_PART (part, line)
        if (is_source(part)) {
            g_autofree char *object = g_strdup_printf("%s-%u.o", output, objects->len);

            g_ptr_array_add(objects, add_compilation(works, line, part, object));
        }

    Step *step = add_step(works, line->launch, STEP_LINK, output);

    EACH_PART (part, line) {
        Part linked =
            is_source(part) ? (Part){((Step *)objects->pdata[used++])->output, NULL} : *part;

        if (!g_str_equal(linked.word, "-x"))
            COMMAND_ADD(step->command, linked.word, linked.value);
        add_linked(works, step, line, &linked);
    }
}

static void add_compilations(Works *works, const Line *line)
{
    EACH_PART (part, line)
        if (is_source(part)) {
            g_autofree char *name = g_path_get_basename(part->word);
            g_autofree char *object =
                g_strdup_printf("%.*s.o", (int)(strrchr(name, '.') - name), name);

            add_compilation(works, line, part, line->output != NULL ? line->output : object);
        }
}

/* `ar KEYS ARCHIVE MEMBER...`, which may add to what an earlier one made. */
static void add_archive(Works *works, const Launch *launch)
{
    char **words = launch->command->argv + 1;
    gboolean adds = FALSE;

    for (; *words != NULL && (words == launch->command->argv + 1 || **words == '-'); words++)
        adds |= !g_str_has_prefix(*words, "--") && strpbrk(*words, "rq") != NULL;
    if (!adds || *words == NULL)
        return;

    Step *earlier = works_find(works, *words, launch->command->folder);
    Step *step = add_step(works, launch, STEP_ARCHIVE, *words);

    if (earlier != NULL)
        command_add(step->command, (const char *const *)earlier->command->argv + 1);
    while (*++words != NULL) {
        g_autofree char *member = resolve(*words, step->command->folder);

        if (!g_strv_contains((const char *const *)step->command->argv, member))
            COMMAND_ADD(step->command, member);
    }
    for (words = step->command->argv + 1; *words != NULL; words++)
        add_input(works, step, *words);
}

void works_add(Works *works, const Launch *launch)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    Line line = {launch, .parts = parts};
    gboolean has_input = FALSE;

    if (!launch_is_tool(launch) || (launch->parent != NULL && launch_is_tool(launch->parent)))
        return;
    if (!is_compiler(launch)) {
        add_archive(works, launch);
        return;
    }
    read_words(&line, launch->command->argv + 1);
    EACH_PART (part, &line)
        has_input |= is_input(part) && !g_str_has_suffix(part->word, ".h");
    if (has_input && !line.idle)
        (line.compiles_only ? add_compilations : add_link)(works, &line);
}
