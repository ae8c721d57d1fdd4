#include "explore/lexicon.h"

#include <string.h>

#include "syntax/regex_parse.h"

enum { LONGEST = 60, MOST_FROM_ONE_VALUE = 400, REGEX_MATCHES = 6 };

#define WORDY (IS(NUMBER) | IS(STRING) | IS(REGEX) | IS(FIELD))

typedef enum { TIER_EDITED, TIER_NEAR, TIER_FAR, TIERS } Tier;

struct Lexicon {
    GPtrArray *words[TIERS][LEXEME_KINDS];
    GHashTable *known;
};

typedef struct {
    Lexicon *lexicon;
    const Source *source;
    Tier tier;
    GRand *chance;
} Reader;

Lexicon *lexicon_new(void)
{
    Lexicon *lexicon = g_new(Lexicon, 1);

    for (Tier tier = 0; tier < TIERS; tier++)
        for (Lexeme kind = 0; kind < LEXEME_KINDS; kind++)
            lexicon->words[tier][kind] = g_ptr_array_new_with_free_func(g_free);
    lexicon->known = g_hash_table_new(NULL, NULL);
    return lexicon;
}

void lexicon_free(Lexicon *lexicon)
{
    for (Tier tier = 0; tier < TIERS; tier++)
        for (Lexeme kind = 0; kind < LEXEME_KINDS; kind++)
            g_ptr_array_unref(lexicon->words[tier][kind]);
    g_hash_table_unref(lexicon->known);
    g_free(lexicon);
}

static void add(const Reader *reader, Lexeme kind, const char *word)
{
    Hash key = hash_add_string(kind * TIERS + reader->tier, word);

    if (strlen(word) <= LONGEST && g_utf8_validate(word, -1, NULL) &&
        g_hash_table_add(reader->lexicon->known, HASH_KEY(key)))
        g_ptr_array_add(reader->lexicon->words[reader->tier][kind], g_strdup(word));
}

static void append_character(GString *out, gunichar c)
{
    if (c != 0 && g_unichar_validate(c))
        g_string_append_unichar(out, c);
}

static void read_number(const Reader *reader, const char *literal)
{
    g_autoptr(GString) digits = g_string_new(literal);
    g_autoptr(GString) character = g_string_new(NULL);
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_replace(digits, "_", "", 0);

    double number = g_ascii_strtod(digits->str, NULL);

    if (number < 1e300)
        add(reader, LEXEME_NUMBER, g_ascii_dtostr(text, sizeof text, number));
    if (number >= '\t' && number <= G_MAXUINT16 &&
        (number < 0x7F || strpbrk(literal, "xX") != NULL)) {
        append_character(character, (gunichar)number);
        add(reader, LEXEME_STRING, character->str);
    }
}

static void read_string(const Reader *reader, Quoted literal, Lexeme kind)
{
    static const char letters[] = "nrtfv";
    static const char meanings[] = "\n\r\t\f\v";
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree char *open = text_copy(literal.open);
    g_autofree char *inside = text_copy(literal.inside);
    const char *raw_prefixes = reader->source->language->vocabulary->raw_prefixes;
    gboolean is_raw = raw_prefixes != NULL && strpbrk(open, raw_prefixes) != NULL;

    for (const char *at = inside; *at != '\0'; at++) {
        if (*at != '\\' || is_raw || at[1] == '\0') {
            g_string_append_c(out, *at);
            continue;
        }

        const char *letter = strchr(letters, *++at);
        gsize width = *at == 'u' ? 4 : *at == 'x' ? 2 : 0;
        g_autofree char *digits = g_strndup(at + 1, width);

        if (width > 0)
            append_character(out, g_ascii_strtoull(digits, NULL, 16));
        else
            g_string_append_c(out, letter != NULL ? meanings[letter - letters] : *at);
        at += strlen(digits);
    }
    add(reader, kind, out->str);
}

static const RegexNode *any_part(const RegexNode *node, GRand *chance)
{
    const RegexNode *chosen = NULL;
    int count = 0;

    EACH_PART (part, node)
        if (g_rand_int_range(chance, 0, ++count) == 0)
            chosen = part;
    return chosen;
}

static gunichar any_character(const RegexNode *node, GRand *chance)
{
    static const char common[] = "a0 Z_-9\n.x/";
    int first = g_rand_int_range(chance, 0, sizeof common - 1);

    if (node->kind == REGEX_LITERAL || node->kind == REGEX_RANGE)
        return node->kind == REGEX_RANGE && g_rand_boolean(chance) ? node->high : node->low;
    if (node->kind == REGEX_CLASS && !node->negated && node->first != NULL)
        return any_character(any_part(node, chance), chance);
    for (gsize i = 0; i < sizeof common - 1; i++) {
        gunichar c = (guchar)common[(first + i) % (sizeof common - 1)];

        if (regex_covers(node, c) != node->negated)
            return c;
    }
    return 0;
}

static void append_match(GString *out, const RegexNode *node, GRand *chance)
{
    int repeats = MIN(node->min + g_rand_int_range(chance, 0, 3), node->max);

    for (int i = 0; i < repeats && out->len <= LONGEST && i <= LONGEST; i++) {
        if (node->kind == REGEX_BRANCH) {
            EACH_PART (term, node)
                append_match(out, term, chance);
        } else if (node->kind == REGEX_ROOT || node->kind == REGEX_GROUP) {
            append_match(out, any_part(node, chance), chance);
        } else if (node->kind >= REGEX_CLASS && node->kind <= REGEX_DOT) {
            append_character(out, any_character(node, chance));
        }
    }
}

static void read_regex(const Reader *reader, Quoted literal)
{
    g_autoptr(GString) pattern = g_string_new_len(literal.inside.data, (gssize)literal.inside.size);
    g_autofree char *close = text_copy(literal.close);

    /* The parser takes only what could stand between slashes. */
    if (*close != '/') {
        g_string_replace(pattern, "\\/", "/", 0);
        g_string_replace(pattern, "/", "\\/", 0);
    }

    g_autoptr(RegexTree) tree = regex_parse(pattern->str, close + (*close != '\0'));

    for (guint i = 0; tree != NULL && i < REGEX_MATCHES; i++) {
        g_autoptr(GString) match = g_string_new(NULL);

        append_match(match, tree->root, reader->chance);
        add(reader, LEXEME_STRING, match->str);
    }
}

static void read_node(const Reader *reader, const Node *node)
{
    if (!node_is(node, WORDY) || node_has(node, NODE_FROZEN) ||
        node_ancestor(node, IS(THROW)) != NULL)
        return;

    g_autofree char *text = text_copy(source_text(reader->source, node));

    if (node_is(node, IS(NUMBER)))
        read_number(reader, text);
    else if (node_is(node, IS(STRING)))
        read_string(reader, source_quoted(reader->source, node),
                    node->slot == SLOT_VALUE && node_is(node_parent(node), IS(INDEX))
                        ? LEXEME_KEY
                        : LEXEME_STRING);
    else if (node_is(node, IS(REGEX)))
        read_regex(reader, source_quoted(reader->source, node));
    else if (node_is(node_parent(node), IS(PAIR)))
        add(reader, LEXEME_STRING, text);
    else if (node_parent(node)->slot != SLOT_CALLEE && node->slot == SLOT_KEY)
        add(reader, LEXEME_KEY, text);
}

static void read_value(const Reader *reader, const Node *value)
{
    for (guint i = 0; i < MIN(value->size, MOST_FROM_ONE_VALUE); i++)
        read_node(reader, value + i);
}

void lexicon_skim(Lexicon *lexicon, const Source *source, GRand *chance)
{
    if (g_hash_table_add(lexicon->known, HASH_KEY(source->hash)))
        EACH_UNDER (node, source->root)
            read_node(&(Reader){lexicon, source, TIER_FAR, chance}, node);
}

void lexicon_read(Lexicon *lexicon, const Routine *routine, GRand *chance)
{
    const Source *source = routine->unit->source;
    Reader near = {lexicon, source, TIER_NEAR, chance};
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);

    lexicon_skim(lexicon, source, chance);
    EACH_UNDER (node, routine->node) {
        read_node(&near, node);
        if (node_is(node, IS(NAME)))
            g_hash_table_add(names, HASH_KEY(text_hash_tokens(source_text(source, node))));
    }
    EACH_UNDER (node, source->root) {
        if (node->region == 0 && node_is(node, IS(DECLARATOR)) &&
            g_hash_table_contains(names, HASH_KEY(text_hash_tokens(
                                             source_text(source, node_child(node, SLOT_NAME))))))
            read_value(&near, node);
    }
}

static gpointer line_key(const Source *source, const Node *node)
{
    return HASH_KEY(text_hash_tokens(source_slice(source, source_line_start(source, node->start),
                                                  source_line_end(source, node->start))));
}

void lexicon_stress(Lexicon *lexicon, const Routine *own, const Routine *twin, GRand *chance)
{
    const Source *source = own->unit->source;
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);

    EACH_UNDER (node, twin->node)
        if (node_is(node, WORDY))
            g_hash_table_add(shared, line_key(twin->unit->source, node));
    EACH_UNDER (node, own->node)
        if (node_is(node, WORDY) && !g_hash_table_contains(shared, line_key(source, node)))
            read_node(&(Reader){lexicon, source, TIER_EDITED, chance}, node);
}

const char *lexicon_pick(const Lexicon *lexicon, Lexeme kind, GRand *chance)
{
    const GPtrArray *words = lexicon->words[TIER_EDITED][kind];

    if (words->len == 0 || g_rand_int_range(chance, 0, 3) > 0)
        words = lexicon->words[TIER_NEAR][kind];
    if (words->len == 0 || g_rand_int_range(chance, 0, 5) == 0)
        words = lexicon->words[TIER_FAR][kind];
    return words->len > 0 ? words->pdata[g_rand_int_range(chance, 0, (int)words->len)] : NULL;
}
