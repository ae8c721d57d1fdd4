/* Turns the failing test's strings and the project's other patterns into pieces for edits. */
#include "repair/regex_edit.h"

#include "model/each.h"

#include <string.h>

enum {
    MAX_SOURCES = 64,     /* inputs, or siblings */
    MAX_INPUT_SIZE = 400, /* read of each */
    MAX_PIECE_SIZE = 48,
    MAX_CHARACTERS = 32,
    MAX_PIECES = 16, /* of every other kind */
};

static const char often_forgotten[] = "_-. \n\r\t/\\:,+$@'\"";

/* Whoever thinks of one of these tends to add the rest. */
static const char *const families[] = {
    "()", "[]", "{}", "<>", "'\"", "'\"`", "\r\n", " \t", "+-", "/\\", "_-", ".,", "?#", "()[]{}",
};

RegexSpelling regex_spell(gunichar c, gboolean in_class)
{
    static const char controls[] = "\f\n\r\t\v", letters[] = "fnrtv";
    RegexSpelling spelling;
    char *out = spelling.text;
    gsize room = sizeof spelling.text;

    /* Escapes mean the same in a source file of any encoding. */
    if (c > 0xFFFF)
        g_snprintf(out, room, "\\u{%X}", c);
    else if (c >= 0x80)
        g_snprintf(out, room, "\\u%04X", c);
    else if (c && strchr(controls, (int)c))
        g_snprintf(out, room, "\\%c", letters[strchr(controls, (int)c) - controls]);
    else if (!g_ascii_isprint(c))
        g_snprintf(out, room, "\\x%02X", c);
    else if (strchr(in_class ? "\\]^-" : "\\^$.*+?()[]{}|/", (int)c))
        g_snprintf(out, room, "\\%c", c);
    else
        g_snprintf(out, room, "%c", c);
    return spelling;
}

/* Keeps the shelf sorted and no longer than `room`; of equals, the first comes first. */
static void stock(GPtrArray *shelf, guint room, double weight, gunichar c, Text text, Text member)
{
    if (text.size == 0 || text.size > MAX_PIECE_SIZE)
        return;
    guint place = 0;
    for (guint i = 0; i < shelf->len; i++) {
        const RegexPiece *old = shelf->pdata[i];
        gboolean same = text_is(text, old->text);
        if (old->weight >= weight && same)
            return;
        if (old->weight >= weight)
            place = i + 1;
        else if (same)
            g_ptr_array_remove_index(shelf, i);
    }
    RegexPiece *piece = g_malloc0(sizeof *piece + text.size + member.size + 2);
    piece->weight = weight;
    piece->character = c;
    memcpy(piece->text, text.data, text.size);
    piece->member = memcpy(piece->text + text.size + 1, member.data, member.size);
    g_ptr_array_insert(shelf, (gint)place, piece);
    g_ptr_array_set_size(shelf, (gint)MIN(shelf->len, room));
}

static void stock_character(RegexPantry *pantry, double weight, gunichar c)
{
    RegexSpelling text = regex_spell(c, FALSE), member = regex_spell(c, TRUE);
    if (pantry->utf8 && c >= 0x80 && g_unichar_isalpha(c)) {
        text.text[g_unichar_to_utf8(c, text.text)] = '\0';
        member = text;
    }
    stock(pantry->characters, MAX_CHARACTERS, weight, c, text_of(text.text), text_of(member.text));
}

static void append_spelled(GString *out, Text characters, gboolean in_class)
{
    for (const char *at = characters.data; at < characters.data + characters.size;)
        g_string_append(out, regex_spell(regex_next_character(&at), in_class).text);
}

static void stock_set(RegexPantry *pantry, double weight, const char *characters)
{
    g_autoptr(GString) members = g_string_new(NULL);
    append_spelled(members, text_of(characters), TRUE);
    g_autofree char *text = g_strdup_printf("[%s]", members->str);
    stock(pantry->sets, MAX_PIECES, weight, 0, text_of(text), text_of(members->str));
}

static void stock_word(RegexPantry *pantry, double weight, Text word)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_spelled(text, word, FALSE);
    stock(pantry->words, MAX_PIECES, weight, 0, text_of(text->str), text_of(""));
}

static double character_weight(gunichar c)
{
    if (c >= 0x80)
        return 0.7;
    if (g_ascii_isalnum(c))
        return g_ascii_isdigit(c) ? 0.4 : 0.25;
    return 1;
}

static void stock_characters(RegexPantry *pantry, double weight, const char *input,
                             gboolean unicode)
{
    g_autoptr(GString) marks = g_string_new(NULL);
    for (const char *at = input; *at;) {
        gunichar c = regex_next_character(&at);
        if (c <= 0xFFFF || unicode)
            stock_character(pantry, weight * character_weight(c), c);
        if (c < 0x80 && g_ascii_ispunct(c) && !strchr(marks->str, (int)c))
            g_string_append_c(marks, (char)c);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(families); i++) {
        gsize present = 0, size = strlen(families[i]);
        for (const char *c = families[i]; *c; c++)
            present += strchr(input, *c) != NULL;
        if (present)
            stock_set(pantry, weight * (double)present / (double)size, families[i]);
    }
    if (marks->len > 1)
        stock_set(pantry, weight / (double)marks->len, marks->str);
}

/* The whole of a short input, and its runs of letters, of digits and of marks. */
static void stock_words(RegexPantry *pantry, double weight, const char *input)
{
    static const char *const alphabets[] = {
        G_CSET_A_2_Z G_CSET_a_2_z,
        G_CSET_DIGITS,
        G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-",
        "!#$%&*+-./:<=>?@\\^|~",
    };
    gsize size = strlen(input);
    if (size <= 12)
        stock_word(pantry, weight * 0.5, text_of(input));
    for (gsize i = 0; i < G_N_ELEMENTS(alphabets); i++) {
        for (const char *at = input; *(at += strcspn(at, alphabets[i]));) {
            Text word = {at, strspn(at, alphabets[i])};
            if (word.size > 1)
                stock_word(pantry, weight * (word.size == size ? 1 : 0.7), word);
            at += word.size;
        }
    }
}

static void stock_parts(RegexPantry *pantry, double weight, const RegexTree *tree, gboolean own)
{
    EACH (RegexNode, node, tree->nodes) {
        Text text = {node->start, node->end - node->start};
        if (node->kind == REGEX_CLASS) {
            Text members = {node->body, node->negated ? 0 : node->end - 1 - node->body};
            stock(pantry->classes, MAX_PIECES, weight, 0, text, members);
        } else if (node->kind == REGEX_BRANCH && !own) {
            double share = node->previous || node->next ? 1 : 0.4;
            stock(pantry->branches, MAX_PIECES, weight * share, 0, text, text_of(""));
        } else if (node->kind == REGEX_LITERAL && own && node->low < 0x80) {
            stock_character(pantry, 0.35 * character_weight(node->low), node->low);
        }
    }
}

static guint count_sources(const GPtrArray *sources)
{
    return sources ? MIN(sources->len, MAX_SOURCES) : 0;
}

void regex_pantry_fill(RegexPantry *pantry, const RegexTree *tree, const char *flags,
                       const RegexIngredients *ingredients)
{
    const char *pattern = tree->root->start;
    *pantry = (RegexPantry){
        g_ptr_array_new_with_free_func(g_free),
        g_ptr_array_new_with_free_func(g_free),
        g_ptr_array_new_with_free_func(g_free),
        g_ptr_array_new_with_free_func(g_free),
        g_ptr_array_new_with_free_func(g_free),
        .utf8 = !g_str_is_ascii(pattern) && g_utf8_validate(pattern, -1, NULL),
    };
    for (guint i = 0; i < count_sources(ingredients->inputs); i++) {
        g_autofree char *input = g_strndup(ingredients->inputs->pdata[i], MAX_INPUT_SIZE);
        /* The shorter an input, the more each part of it has to do with the failure. */
        double weight = 1 / (1 + (double)strlen(input) / 200 + i / 50.0);
        stock_characters(pantry, weight, input, strpbrk(flags, "uv") != NULL);
        stock_words(pantry, weight, input);
    }
    for (const char *c = often_forgotten; *c; c++)
        stock_character(pantry, 0.26, (guchar)*c);

    stock_parts(pantry, 1, tree, TRUE);
    for (guint i = 0; i < count_sources(ingredients->siblings); i++) {
        const char *other = ingredients->siblings->pdata[i];
        g_autoptr(RegexTree) sibling =
            strlen(other) <= REGEX_MAX_SIZE ? regex_parse(other, flags) : NULL;
        if (sibling)
            stock_parts(pantry, 1 / (1 + i / 4.0), sibling, FALSE);
    }
}

void regex_pantry_clear(RegexPantry *pantry)
{
    g_ptr_array_unref(pantry->characters);
    g_ptr_array_unref(pantry->sets);
    g_ptr_array_unref(pantry->words);
    g_ptr_array_unref(pantry->classes);
    g_ptr_array_unref(pantry->branches);
}
