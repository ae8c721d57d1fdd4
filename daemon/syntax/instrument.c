#include "syntax/instrument.h"

#include <string.h>

#include "model/each.h"
#include "syntax/branches.h"

typedef struct {
    const Source *source;
    const Instrumentation *spelling;
    const guint32 *bases;
    const GPtrArray *sites;
    GHashTable *site_at; /* by site_key() */
    GHashTable *wraps;   /* by node; may be NULL */
    GString *out;
    guint copied; /* the source is written up to here */
} Writer;

/* A number as a template's part. */
#define NUMBER(number) format_number((char[12]){0}, number)

static const char *format_number(char *buffer, guint number)
{
    g_snprintf(buffer, 12, "%u", number);
    return buffer;
}

gboolean site_fits(const Node *node, SiteKind kind)
{
    if (node_has(node, NODE_OPAQUE))
        return FALSE;
    if (kind == SITE_VALUE)
        return node_has(node, NODE_DELIMITED) && !node_has(node, NODE_FIXED);
    if (!node_has(node, NODE_STATEMENT) || node_has(node, NODE_MEMBER | NODE_ATTACHED) ||
        node_has(node, kind == SITE_AFTER ? NODE_ABRUPT : NODE_PINNED))
        return FALSE;
    /* A switch is a scope of its own, and would hide what the statement declares. */
    return kind != SITE_STATEMENT || node_is(node, IS_COMPOUND | IS_JUMP | IS(EFFECT)) ||
           node_has(node, NODE_HOISTED);
}

const Node *site_resettable(const Source *source, const Node *node)
{
    const Node *declarator = node_ancestor(node, IS(DECLARATOR) | IS(FUNCTION));
    const Node *name = node_child(declarator, SLOT_NAME);

    if (!node_is(declarator, IS(DECLARATOR)) || !node_is(name, IS(NAME)) ||
        node_statement(declarator)->up != node_statement(declarator) - source->root ||
        node_has(node_child(declarator, SLOT_VALUE), TRAIT_ROOTED))
        return NULL;
    EACH_UNDER (use, source->root)
        if (use != name && node_is(use, IS(NAME)) &&
            (use->region == 0 || node_has(use, NODE_TARGET)) &&
            text_equal(source_text(source, use), source_text(source, name)))
            return NULL;
    return declarator;
}

static gpointer site_key(const Writer *writer, const Node *node, SiteKind kind)
{
    return GSIZE_TO_POINTER((node - writer->source->root) * SITE_KINDS + kind);
}

static const Site *site_at(const Writer *writer, const Node *node, SiteKind kind)
{
    return writer->sites ? g_hash_table_lookup(writer->site_at, site_key(writer, node, kind))
                         : NULL;
}

static void copy_up_to(Writer *writer, guint offset)
{
    g_string_append_len(writer->out, writer->source->text.data + writer->copied,
                        offset - writer->copied);
    writer->copied = offset;
}

static void write_probe(Writer *writer, const char *template, const Node *node)
{
    FILL(writer->out, template, NUMBER(writer->bases[node->region] + node->block));
}

/* The node's branch with this outcome, if it has a probe to be written. */
static const Branch *own_branch(const Writer *writer, const Node *node, gboolean outcome)
{
    const Branch *branch = writer->sites == NULL ? branch_at(writer->source, node, outcome) : NULL;

    return branch != NULL && !branch->shares_probe ? branch : NULL;
}

static void write_branch_probe(Writer *writer, const char *template, const Branch *branch)
{
    if (branch != NULL) {
        guint id = writer->bases[branch->node->region] + branch->probe;

        FILL(writer->out, template, NUMBER(id), NUMBER(id + 1));
    }
}

/* The templates of one kind of switch. */
typedef struct {
    const char *open, *choice, *close;
} Switch;

static Switch switch_for(const Instrumentation *spelling, const Site *site)
{
    if (site->kind != SITE_VALUE)
        return (Switch){spelling->statement_open, spelling->statement_choice,
                        spelling->statement_close};
    if (spelling->step_open != NULL &&
        (site->node->slot == SLOT_INIT || site->node->slot == SLOT_STEP))
        return (Switch){spelling->step_open, spelling->step_choice, spelling->step_close};
    return (Switch){spelling->value_open, spelling->value_choice, spelling->value_close};
}

static void open_site(Writer *writer, const Site *site)
{
    if (site == NULL)
        return;

    const Instrumentation *spelling = writer->spelling;
    g_autofree char *type = site->kind == SITE_VALUE && spelling->value_type != NULL
                                ? text_copy(spelling->value_type(writer->source, site->node))
                                : NULL;

    FILL(writer->out, switch_for(spelling, site).open, NUMBER(site->number), "", "", type);
}

static void close_site(Writer *writer, const Site *site)
{
    if (site == NULL)
        return;

    Switch templates = switch_for(writer->spelling, site);

    for (guint i = 0; i < site->choices->len; i++)
        FILL(writer->out, templates.choice, NUMBER(site->number), NUMBER(i + 1),
             site->choices->pdata[i]);
    g_string_append(writer->out, templates.close);
}

static void write_gap(Writer *writer, const Node *node, SiteKind kind)
{
    open_site(writer, site_at(writer, node, kind));
    close_site(writer, site_at(writer, node, kind));
}

static void write_node(Writer *writer, const Node *node);

/* The numbers of the sites that switching a declarator's variable depends on, or NULL. */
static char *resetting_sites(const Writer *writer, const Node *declarator)
{
    g_autoptr(GString) numbers = g_string_new(NULL);
    const Node *value = node_child(declarator, SLOT_VALUE);

    if (writer->sites == NULL || declarator->region != 0 || value == NULL)
        return NULL;
    EACH (Site, site, writer->sites)
        if (node_holds(value, site->node) && site->node->region == 0)
            g_string_append_printf(numbers, "%u,", site->number);
    if (numbers->len == 0 || site_resettable(writer->source, value) != declarator)
        return NULL;
    return g_strdup(numbers->str);
}

static void write_resets(Writer *writer, const Node *statement)
{
    EACH_UNDER (declarator, statement) {
        g_autofree char *numbers =
            node_is(declarator, IS(DECLARATOR)) ? resetting_sites(writer, declarator) : NULL;

        if (numbers == NULL)
            continue;

        g_autofree char *name = text_copy(source_text(writer->source, declarator + 1));
        const Node *value = node_child(declarator, SLOT_VALUE);

        FILL(writer->out, writer->spelling->reset_open, numbers, name);
        writer->copied = value->start;
        write_node(writer, value);
        writer->copied = statement->end;
        g_string_append(writer->out, writer->spelling->reset_close);
    }
}

static void unfreeze_constant(Writer *writer, const Node *declaration)
{
    EACH_CHILD (declarator, declaration) {
        g_autofree char *numbers = resetting_sites(writer, declarator);

        if (numbers != NULL) {
            copy_up_to(writer, declaration->token_start);
            g_string_append(writer->out, writer->spelling->variable_keyword);
            writer->copied += declaration->token_size;
            return;
        }
    }
}

static void write_inside(Writer *writer, const Node *node)
{
    if (node_is(node, IS(DECLARATION)) && node_has(node, NODE_CONSTANT))
        unfreeze_constant(writer, node);
    EACH_CHILD (child, node) {
        if (node_is(child, IS(CASE)) && !node_is(node_previous(child), IS(CASE))) {
            copy_up_to(writer, child->start);
            write_branch_probe(writer, writer->spelling->unmatched,
                               own_branch(writer, node, FALSE));
        }
        write_node(writer, child);
    }

    /* A list that has no statement for its probe to precede. */
    if (node_has(node, NODE_PROBED) && node_is(node, IS(BLOCK) | IS(MODULE)) &&
        node->slot != SLOT_STATEMENT) {
        copy_up_to(writer, node_is(node, IS(BLOCK)) ? node->end - 1 : node->end);
        g_string_append_c(writer->out, '\n');
        write_probe(writer,
                    node_is(node, IS(MODULE)) && writer->spelling->file_probe != NULL
                        ? writer->spelling->file_probe
                        : writer->spelling->probe,
                    node);
    }
    copy_up_to(writer, node->end);
    if (node_is(node, IS(LOOP)))
        write_branch_probe(writer, writer->spelling->probe, own_branch(writer, node, FALSE));
}

static void write_value(Writer *writer, const Node *node)
{
    const Instrumentation *spelling = writer->spelling;
    const Branch *fork = node_has(node, NODE_VALUE) ? own_branch(writer, node, TRUE) : NULL;
    gboolean presence = fork != NULL && fork->decision == DECISION_PRESENCE;

    write_branch_probe(writer, presence ? spelling->presence_open : spelling->fork_open, fork);
    open_site(writer, site_at(writer, node, SITE_VALUE));
    write_inside(writer, node);
    close_site(writer, site_at(writer, node, SITE_VALUE));
    write_branch_probe(writer, spelling->fork_close, fork);
}

static void write_statement(Writer *writer, const Node *node)
{
    gboolean is_branch = node->slot != SLOT_STATEMENT;
    gboolean has_own_probe = !is_branch || !node_is(node, IS(BLOCK));
    gboolean needs_block = writer->spelling->lay_out != NULL ||
                           (is_branch && (has_own_probe || writer->sites != NULL));

    if (needs_block)
        g_string_append(writer->out, writer->spelling->block_open);
    if (has_own_probe && node_has(node, NODE_PROBED))
        write_probe(writer, writer->spelling->probe, node);
    write_gap(writer, node, SITE_BEFORE);
    open_site(writer, site_at(writer, node, SITE_STATEMENT));
    write_inside(writer, node);
    close_site(writer, site_at(writer, node, SITE_STATEMENT));
    if (writer->sites != NULL && node_parent(node) == writer->source->root)
        write_resets(writer, node);
    write_gap(writer, node, SITE_AFTER);
    if (needs_block)
        g_string_append(writer->out, writer->spelling->block_close);
}

static void write_probed(Writer *writer, const Node *node)
{
    if (node_has(node, NODE_STATEMENT)) {
        if (node_has(node_parent(node), NODE_OPAQUE))
            copy_up_to(writer, node->end);
        else
            write_statement(writer, node);
        return;
    }

    gboolean probed = node_has(node, NODE_PROBED) && !node_is(node, IS(BLOCK) | IS(MODULE));

    if (probed)
        write_probe(writer, writer->spelling->probe_open, node);
    write_value(writer, node);
    if (probed)
        g_string_append(writer->out, writer->spelling->probe_close);
}

static void write_node(Writer *writer, const Node *node)
{
    const Wrap *wrap = writer->wraps != NULL ? g_hash_table_lookup(writer->wraps, node) : NULL;

    copy_up_to(writer, node->start);
    if (wrap != NULL)
        g_string_append(writer->out, wrap->open->str);
    write_probed(writer, node);
    if (wrap != NULL)
        g_string_append(writer->out, wrap->close->str);
}

/* A byte order mark and an interpreter line only count at the very start. */
static guint preamble_offset(const Source *source)
{
    guint offset = source->text.size >= 3 && !memcmp(source->text.data, "\xEF\xBB\xBF", 3) ? 3 : 0;

    if (source->text.size >= offset + 2 && !memcmp(source->text.data + offset, "#!", 2))
        return source->line_starts->len > 1 ? g_array_index(source->line_starts, guint32, 1)
                                            : source->text.size;
    return offset;
}

static GBytes *write_source(const Source *source, const guint32 *bases, const GPtrArray *sites,
                            GHashTable *wraps)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    Writer writer = {
        .source = source,
        .spelling = source->language->instrumentation,
        .bases = bases,
        .sites = sites,
        .site_at = by_key,
        .wraps = wraps,
        .out = g_string_sized_new(source->text.size * 2),
    };

    if (sites != NULL)
        EACH (Site, site, sites)
            g_hash_table_insert(by_key, site_key(&writer, site->node, site->kind), site);
    copy_up_to(&writer, preamble_offset(source));
    g_string_append(writer.out, source->dialect->preamble);
    write_inside(&writer, source->root);
    if (writer.spelling->lay_out != NULL)
        writer.spelling->lay_out(writer.out);
    return g_string_free_to_bytes(writer.out);
}

GBytes *instrument(const Source *source, const guint32 *bases, const GPtrArray *sites)
{
    return write_source(source, bases, sites, NULL);
}

GBytes *instrument_wrapped(const Source *source, const guint32 *bases, GHashTable *wraps)
{
    return write_source(source, bases, NULL, wraps);
}
