/* Edits to lists: arguments, elements and properties. */
#include <string.h>

#include "model/each.h"
#include "repair/operators.h"

enum { MOST_SWAPPED = 6, LONGEST_ELEMENT = 24 };

static void swap_texts(Proposer *proposer, const Node *a, const Node *b, double prior)
{
    const Source *source = proposer->source;

    if (a != NULL && b != NULL)
        propose_text(proposer, a->start, b->end,
                     format(proposer, "%.*s%.*s%.*s", TEXT_ARGS(source_text(source, b)),
                            TEXT_ARGS(source_slice(source, a->end, b->start)),
                            TEXT_ARGS(source_text(source, a))),
                     0, prior);
}

static const Node *value_of(const Node *argument)
{
    return node_is(argument, IS(PAIR)) ? node_child(argument, SLOT_VALUE) : argument;
}

void swap_items(Proposer *proposer, const Node *list)
{
    guint count = node_count(list, SLOT_ITEM);

    for (const Node *a = node_child(list, SLOT_ITEM); a != NULL; a = node_next(a)) {
        double prior = node_is(list, IS(ARRAY)) ? 0.3 : 1;

        for (const Node *b = node_next(a); b != NULL;
             b = count <= MOST_SWAPPED ? node_next(b) : NULL) {
            /* An argument with a keyword keeps its place, and trades only its value. */
            if (node_is(b, IS(PAIR))) {
                swap_texts(proposer, value_of(a), value_of(b), prior / 2);
                continue;
            }
            swap_texts(proposer, a, b, prior);
            prior /= 2;
        }
    }
}

void drop_item(Proposer *proposer, const Node *list)
{
    const Node *previous = NULL;

    proposer->flags |= CANDIDATE_REMOVES;
    for (const Node *item = node_child(list, SLOT_ITEM); item != NULL; item = node_next(item)) {
        const Node *next = node_next(item);
        double prior = node_is(list, IS(ARGUMENTS)) && next != NULL ? 0.2 : 1;

        prior *= typing_overloads(typing_at(proposer), list, item, NULL);
        if (next != NULL)
            propose_text(proposer, item->start, next->start, "", 0, prior);
        else if (previous != NULL)
            propose_text(proposer, previous->end, item->end, "", 0, prior);
        else
            propose_text(proposer, list->start + 1, list->end - 1, "", 0, prior / 2);
        previous = item;
    }
}

/* Adds an item before `next`, or last if that is NULL, laid out like its neighbours. */
static void propose_item(Proposer *proposer, const Node *list, const Node *next, Expression item,
                         double prior)
{
    const Source *source = proposer->source;
    const Node *last = NULL;

    EACH_CHILD (child, list)
        last = child;
    prior *= item.weight * typing_overloads(typing_at(proposer), list, next, &item);
    if (last == NULL) {
        propose_text(proposer, list->start + 1, list->end - 1,
                     node_is(list, IS(OBJECT)) && proposer->words->pair == NULL
                         ? format(proposer, " %s ", item.text)
                         : item.text,
                     item.traits, prior);
        return;
    }

    const Node *beside = next != NULL ? next : last;
    Text indent = source_indent(source, beside->start);
    const char *space =
        indent.data + indent.size == source->text.data + beside->start
            ? format(proposer, "%s%.*s", source_line_break(source), TEXT_ARGS(indent))
            : " ";
    Edit edit = {proposer->suspicion->unit, .start = next != NULL ? next->start : last->end};

    edit.end = edit.start;
    edit.text = (char *)(next != NULL ? format(proposer, "%s,%s", item.text, space)
                                      : format(proposer, ",%s%s", space, item.text));
    edit_anchor_at(&edit, list);
    propose_edit(proposer, &edit, item.traits, prior);
}

static gboolean has_item(const Source *source, const Node *list, Text text)
{
    EACH_CHILD (item, list)
        if (text_equal(source_text(source, node_is(item, IS(PAIR)) ? item + 1 : item), text))
            return TRUE;
    return FALSE;
}

/* Those that another call of the same function has. */
static void add_keywords(Proposer *proposer, const Node *list, const Node *other)
{
    const Source *source = proposer->source;

    for (const Node *item = node_child(other, SLOT_ITEM); item != NULL; item = node_next(item))
        if (node_is(item, IS(PAIR)) && !has_item(source, list, source_text(source, item + 1)) &&
            terms_stranger(terms_of(proposer->suspicion), source, item) == NULL)
            propose_item(proposer, list, NULL, expression_of(proposer, item), 1);
}

static void add_argument(Proposer *proposer, const Node *list)
{
    const Source *source = proposer->source;
    guint count = node_count(list, SLOT_ITEM);
    Text callee = source_callee_name(source, node_parent(list));
    double short_of = 0.25;
    const Node *keywords = node_child(list, SLOT_ITEM); /* the first, which the others precede */

    while (keywords != NULL && !node_is(keywords, IS(PAIR)))
        keywords = node_next(keywords);

    /* Other calls of the same function may show what is missing. */
    EACH (const Stock, stock, proposer->larder->calls) {
        const Node *other = node_child(stock->first, SLOT_ARGUMENTS);
        const Node *extra = node_child(other, SLOT_ITEM);

        if (text_equal(source_callee_name(source, stock->first), callee))
            add_keywords(proposer, list, other);
        for (guint i = 0; extra != NULL && i < count; i++)
            extra = node_next(extra);
        if (extra == NULL || !text_equal(source_callee_name(source, stock->first), callee))
            continue;
        short_of = 0.7;
        if (!node_is(extra, IS(PAIR)) &&
            terms_stranger(terms_of(proposer->suspicion), source, extra) == NULL)
            propose_item(proposer, list, keywords, expression_of(proposer, extra), 1);
    }
    EACH_TERM (term, proposer) {
        double fresh = has_item(source, list, text_of(term->expression.text)) ? 0.1 : 1;

        propose_item(proposer, list, keywords, term->expression, short_of * fresh);
        for (const Node *next = node_child(list, SLOT_ITEM); next != keywords && term->is_local;
             next = node_next(next))
            propose_item(proposer, list, next, term->expression, short_of * fresh * 0.15);
    }
    EACH_IDIOM (idiom, proposer->words->constants)
        propose_item(proposer, list, keywords,
                     expression_idiom(proposer, idiom, (Expression){0}, (Expression){0}),
                     short_of * 0.6);
}

static void add_clue_words(Proposer *proposer, const Node *list)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    char quote = proposer->larder->quote;

    proposer->flags |= CANDIDATE_BORROWS;
    EACH (const char, clue, pantry_clues(proposer->pantry, proposer->lead)) {
        Text rest = text_of(clue);

        for (Text word; text_next_token(&rest, &word);) {
            const char *text = format(proposer, "%c%.*s%c", quote, TEXT_ARGS(word), quote);

            if (word.size <= LONGEST_ELEMENT && strchr("'\"\\", *word.data) == NULL &&
                g_ascii_isgraph(*word.data) && g_hash_table_add(seen, (gpointer)text))
                propose_item(proposer, list, NULL, expression_atom(text, KIND_STRING), 0.15);
        }
    }
}

static void add_element(Proposer *proposer, const Node *list)
{
    const Source *source = proposer->source;
    const Node *first = node_child(list, SLOT_ITEM);

    EACH (const Stock, stock, proposer->larder->literals)
        if ((first == NULL || stock->first->role == first->role) &&
            !has_item(source, list, source_text(source, stock->first)))
            propose_item(proposer, list, NULL, expression_of(proposer, stock->first),
                         (first != NULL ? 0.8 : 0.05) * stock_nearness(stock, source, list));
    EACH_TERM (term, proposer) {
        double prior = (node_is(first, IS_LITERAL) ? 0.03 : 0.4) *
                       fit(term->expression.kinds, kinds_of(proposer, first));

        propose_item(proposer, list, NULL, term->expression, prior);
        if (first != NULL)
            propose_item(proposer, list, first, term->expression, prior / 2);
    }
    if (node_is(first, IS(STRING)))
        add_clue_words(proposer, list);
}

static void add_property(Proposer *proposer, const Node *object)
{
    const Source *source = proposer->source;
    const Terms *terms = terms_of(proposer->suspicion);

    EACH_IDIOM (idiom, proposer->words->properties)
        if (!has_item(source, object, (Text){idiom->template, strcspn(idiom->template, ":")}))
            propose_item(proposer, object, node_child(object, SLOT_ITEM),
                         expression_atom(idiom->template, 0), idiom->commonness);
    EACH (const Stock, stock, proposer->larder->objects) {
        guint shared = 0;

        EACH_CHILD (item, stock->first)
            shared += has_item(source, object,
                               source_text(source, node_is(item, IS(PAIR)) ? item + 1 : item));
        EACH_CHILD (item, stock->first)
            if (node_is(item, IS(PAIR) | IS(NAME)) && terms_stranger(terms, source, item) == NULL &&
                !has_item(source, object,
                          source_text(source, node_is(item, IS(PAIR)) ? item + 1 : item)))
                propose_item(proposer, object, NULL, expression_of(proposer, item),
                             shared > 0 ? 1 : 0.05);
    }
    EACH_TERM (term, proposer) {
        Expression property = term->expression;
        const char *dot = strrchr(property.text, '.');

        if (strchr(property.text, '[') != NULL ||
            g_str_equal(property.text, proposer->words->self) ||
            has_item(source, object, text_of(dot != NULL ? dot + 1 : property.text)))
            continue;
        if (proposer->words->pair != NULL)
            property.text = spell(proposer, proposer->words->pair,
                                  dot != NULL ? dot + 1 : property.text, property.text);
        else if (dot != NULL)
            property.text = format(proposer, "%s: %s", dot + 1, property.text);
        propose_item(proposer, object, NULL, property, 0.5);
    }
}

void add_item(Proposer *proposer, const Node *list)
{
    if (node_is(list, IS(ARGUMENTS)))
        add_argument(proposer, list);
    else if (node_is(list, IS(ARRAY)))
        add_element(proposer, list);
    else
        add_property(proposer, list);
}
