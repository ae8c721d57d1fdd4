#include "repair/spread.h"

#include <math.h>

#include "model/each.h"

/* The share of a statement's weight that goes to each kind of statement that it depends on. */
#define TOP_LEVEL 0.7
#define IN_OTHER_FILE 0.4
#define SAME_FUNCTION 0.4
#define OTHER_FUNCTION 0.4 /* split among all that give the name a value */
#define CONDITION 0.5

/* What is known of one name. */
typedef struct {
    const Suspicion *reader; /* the weightiest */
    guint writers;
} Name;

typedef void Visit(Suspicion *suspicion, Name *name, gboolean is_local);

static Name *name_for(GHashTable *names, Text text)
{
    gpointer key = HASH_KEY(hash_data(text.data, text.size));

    if (!g_hash_table_contains(names, key))
        g_hash_table_insert(names, key, g_new0(Name, 1));
    return g_hash_table_lookup(names, key);
}

static void note_reads(GHashTable *names, const Suspicion *suspicion)
{
    EACH_OWN (node, suspicion->node) {
        if (!node_is(node, IS(NAME) | IS(FIELD)) || node_has(node, NODE_BINDS))
            continue;

        Name *name = name_for(names, source_text(suspicion->unit->source, node));

        if (name->reader == NULL || name->reader->weight < suspicion->weight)
            name->reader = suspicion;
    }
}

/* The variables and fields that a statement gives a value, and the function whose result it is. */
static void visit_written(GHashTable *names, Suspicion *suspicion, Visit *visit)
{
    const Source *source = suspicion->unit->source;
    const Node *function = node_ancestor(suspicion->node, IS(FUNCTION));

    EACH_OWN (node, suspicion->node) {
        gboolean is_field = node_is(node, IS(FIELD)) && !node_has(node_parent(node), NODE_VALUE);

        if (is_field || node_has(node, NODE_BINDS | NODE_TARGET))
            visit(suspicion, name_for(names, source_text(source, node)), !is_field);
    }
    if (node_is(suspicion->node, IS(RETURN)) && suspicion->node->size > 1 && function != NULL)
        visit(suspicion, name_for(names, source_function_name(source, function)), FALSE);
}

static void count_writer(Suspicion *writer G_GNUC_UNUSED, Name *name, gboolean is_local)
{
    name->writers += !is_local;
}

static double share_of(const Suspicion *writer, const Name *name, gboolean is_local)
{
    const Suspicion *reader = name->reader;

    if (writer->node->region == 0)
        return TOP_LEVEL * (reader->unit == writer->unit ? 1 : IN_OTHER_FILE);
    if (reader->unit == writer->unit && reader->node->region == writer->node->region)
        return SAME_FUNCTION;
    /* What was edited is suspect for that, and not for what it is given from afar. */
    return is_local || reader->edited ? 0 : OTHER_FUNCTION / sqrt(name->writers);
}

static void inherit_from_reader(Suspicion *writer, Name *name, gboolean is_local)
{
    if (name->reader != NULL)
        writer->weight =
            MAX(writer->weight, name->reader->weight * share_of(writer, name, is_local));
}

static void spread_to_writers(const GPtrArray *suspicions)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(NULL, NULL, NULL, g_free);

    EACH (Suspicion, suspicion, suspicions) {
        visit_written(names, suspicion, count_writer);
        if (suspicion->node->region != 0)
            note_reads(names, suspicion);
    }
    /* Backwards, because a constant is defined before those that are built from it. */
    for (guint i = suspicions->len; i-- > 0;) {
        Suspicion *suspicion = suspicions->pdata[i];

        visit_written(names, suspicion, inherit_from_reader);
        if (suspicion->node->region == 0)
            note_reads(names, suspicion);
    }
}

static void spread_to_conditions(const GPtrArray *suspicions)
{
    g_autoptr(GHashTable) by_node = g_hash_table_new(NULL, NULL);

    EACH (Suspicion, suspicion, suspicions)
        g_hash_table_insert(by_node, (gpointer)suspicion->node, suspicion);
    /* Backwards, so from the inside out. */
    for (guint i = suspicions->len; i-- > 0;) {
        const Suspicion *inner = suspicions->pdata[i];
        const Node *around =
            node_ancestor(inner->node, IS(IF) | IS(LOOP) | IS(SWITCH) | IS(FUNCTION));
        Suspicion *outer = g_hash_table_lookup(by_node, around);

        if (outer != NULL && !inner->edited && !node_is(around, IS(FUNCTION)))
            outer->weight = MAX(outer->weight, inner->weight * CONDITION);
    }
}

void spread_suspicion(const GPtrArray *suspicions)
{
    spread_to_conditions(suspicions);
    spread_to_writers(suspicions);
}
