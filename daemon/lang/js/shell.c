#include "lang/js/shell.h"

#include "syntax/text.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"
#define BLANKS " \t\r"
#define OPERATORS "&|;<>()\n"

static void command_free(gpointer data)
{
    ShellCommand *command = data;

    g_ptr_array_unref(command->words);
    g_free(command->rest);
    g_free(command);
}

static ShellCommand *command_add(GPtrArray *commands)
{
    ShellCommand *command = g_new0(ShellCommand, 1);

    command->words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(commands, command);
    return command;
}

/* Past one character, escape, quotation or substitution. NULL if it is never closed. */
static const char *skip_piece(const char *at)
{
    const gboolean substitutes = at[0] == '$' && at[1] == '(';

    if (*at == '\\')
        return at[1] != '\0' ? at + 2 : NULL;
    if (!substitutes && strchr("'\"`", *at) == NULL)
        return at + 1;

    const int close = substitutes ? ')' : *at;

    for (at += substitutes ? 2 : 1; *at != close; at++) {
        if (*at == '\\' && close != '\'')
            at++;
        if (*at == '\0')
            return NULL;
    }
    return at + 1;
}

static const char *skip_word(const char *at)
{
    while (at != NULL && strchr(BLANKS OPERATORS, *at) == NULL)
        at = skip_piece(at);
    return at;
}

/* To the end of a command. NULL where the syntax is beyond this file. */
static const char *skip_rest(const char *at)
{
    for (char last = ' '; at != NULL; at = skip_piece(at)) {
        if (strchr(";\n#", *at) != NULL && (*at != '#' || last == ' '))
            return at;
        if (g_str_has_prefix(at, "&&"))
            return at;
        if (strchr("(){", *at) != NULL && (*at != '{' || last == ' '))
            return NULL;
        if (*at == '&' && last != '>')
            return NULL;
        last = *at;
    }
    return NULL;
}

/* Returns where the next command starts, or NULL. */
static const char *read_command(const char *at, ShellCommand *command)
{
    for (;;) {
        at += strspn(at, BLANKS);

        const char *end = skip_word(at);

        if (end == NULL)
            return NULL;
        /* The 2 of 2>&1 is no argument. */
        if (end == at || *at == '#' || (g_ascii_isdigit(*at) && at[1] == '>'))
            break;
        g_ptr_array_add(command->words, g_strndup(at, end - at));
        at = end;
    }

    const char *end = skip_rest(at);
    const char *first = command->words->len > 0 ? command->words->pdata[0] : "";

    if (end == NULL || text_among(text_of(first), "if for while until case !"))
        return NULL;
    if (g_str_equal(first, "{"))
        return NULL;
    command->rest = g_strstrip(g_strndup(at, end - at));
    if (*end == '#')
        end += strcspn(end, "\n");
    return end + strspn(end, "&;\n");
}

GPtrArray *shell_split(const char *script)
{
    GPtrArray *commands = g_ptr_array_new_with_free_func(command_free);
    const char *at = script;

    while (at != NULL && *at != '\0')
        at = read_command(at, command_add(commands));
    if (at == NULL) {
        g_ptr_array_set_size(commands, 0);
        command_add(commands)->rest = g_strdup(script);
    }
    return commands;
}

/* `at` follows a dollar sign. Returns what follows the variable, or NULL if there is none. */
static const char *append_variable(GString *value, const char *at, GStrv env)
{
    const gboolean braced = *at == '{';
    g_autofree char *name = g_strndup(at + braced, strspn(at + braced, NAME_CHARACTERS));
    const char *end = at + braced + strlen(name);
    const char *found = *name != '\0' ? g_environ_getenv(env, name) : NULL;
    const char *close = braced ? strchr(end, '}') : NULL;

    if (*name == '\0' || (braced && close == NULL))
        return NULL;
    if (found != NULL && *found != '\0')
        g_string_append(value, found);
    else if (braced && g_str_has_prefix(end, ":-"))
        g_string_append_len(value, end + 2, close - end - 2);
    return braced ? close + 1 : end;
}

char *shell_value(const char *word, GStrv env)
{
    GString *value = g_string_new(NULL);
    char quote = '\0';

    while (*word != '\0') {
        const char c = *word++;
        const gboolean special = quote != '\'';
        const char *after =
            c == '$' && special && env != NULL ? append_variable(value, word, env) : NULL;

        if (after != NULL)
            word = after;
        else if (c == quote)
            quote = '\0';
        else if (quote == '\0' && (c == '\'' || c == '"'))
            quote = c;
        else if (c == '\\' && special && *word != '\0' && (!quote || strchr("$`\"\\", *word)))
            g_string_append_c(value, *word++);
        else
            g_string_append_c(value, c);
    }
    return g_string_free(value, FALSE);
}

gboolean shell_expands(const char *word)
{
    for (const char *at = word, *end; at != NULL && *at != '\0'; at = end) {
        end = skip_piece(at);
        if (strchr("*?[{~$`", *at) != NULL)
            return TRUE;
        if (*at == '"' && end != NULL && at + strcspn(at, "$`") < end)
            return TRUE;
    }
    return FALSE;
}

gboolean shell_assigns(const char *word)
{
    const gsize length = strspn(word, NAME_CHARACTERS);

    return length > 0 && word[length] == '=' && !g_ascii_isdigit(*word);
}
