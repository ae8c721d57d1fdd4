#include "repair/candidate.h"

#include <string.h>

static void edit_clear(gpointer data)
{
    g_free(((Edit *)data)->text);
}

Candidate *candidate_new(const char *family, Suspicion *suspicion, double prior)
{
    Candidate *candidate = g_atomic_rc_box_new0(Candidate);

    candidate->edits = g_array_sized_new(FALSE, FALSE, sizeof(Edit), 1);
    g_array_set_clear_func(candidate->edits, edit_clear);
    candidate->family = family;
    candidate->suspicion = suspicion;
    candidate->prior = prior;
    return candidate;
}

Candidate *candidate_copy(const Candidate *candidate)
{
    Candidate *copy = candidate_new(candidate->family, candidate->suspicion, candidate->prior);

    copy->description = g_strdup(candidate->description);
    copy->second = candidate->second;
    copy->flags = candidate->flags;
    copy->traits = candidate->traits;
    for (guint i = 0; i < candidate->edits->len; i++)
        candidate_add(copy, EDIT_AT(candidate, i));
    return copy;
}

Candidate *candidate_ref(Candidate *candidate)
{
    return g_atomic_rc_box_acquire(candidate);
}

static void candidate_clear(gpointer data)
{
    Candidate *candidate = data;

    g_array_unref(candidate->edits);
    g_free(candidate->description);
}

void candidate_unref(Candidate *candidate)
{
    g_atomic_rc_box_release_full(candidate, candidate_clear);
}

static const Node *spanning(const Edit *edit)
{
    Text text = text_trim(source_slice(edit->unit->source, edit->start, edit->end));
    guint start = text.size > 0 ? text.data - edit->unit->source->text.data : edit->start;

    return node_spanning(edit->unit->source->root, start, start + text.size);
}

const Node *edit_node(const Edit *edit)
{
    if (edit->anchor != NULL)
        return edit->anchor;
    return edit->span != NULL ? edit->span : spanning(edit);
}

void edit_anchor_at(Edit *edit, const Node *node)
{
    for (; node != NULL && !(node_is(node, IS(FUNCTION)) && edit->start > node->start);
         node = node_parent(node)) {
        edit->kind = node_has(node, NODE_STATEMENT) ? SITE_STATEMENT : SITE_VALUE;
        /* An expression cannot be switched for nothing. */
        if (edit->kind == SITE_VALUE && *edit->text == '\0' &&
            edit->end - edit->start == node->end - node->start)
            continue;
        if (node->start <= edit->start && edit->end <= node->end && site_fits(node, edit->kind)) {
            edit->anchor = node;
            return;
        }
    }
}

/* Equal for edits that give the same text, and for as long as their function and those in it do
 * too. */
static Hash identify(const Edit *edit)
{
    const Source *source = edit->unit->source;
    Text old = source_slice(source, edit->start, edit->end);
    Text new = text_of(edit->text);

    while (old.size > 0 && new.size > 0 && old.data[0] == new.data[0]) {
        old = (Text){old.data + 1, old.size - 1};
        new = (Text){new.data + 1, new.size - 1};
    }
    while (old.size > 0 && new.size > 0 && old.data[old.size - 1] == new.data[new.size - 1]) {
        old.size--;
        new.size--;
    }

    const Region *region = source_region(source, edit_node(edit));
    Hash hash = hash_add(region->key, old.data - source->text.data - region->node->start);

    return hash_add_data(hash_add_data(hash, old.data, old.size), new.data, new.size);
}

gboolean candidate_add(Candidate *candidate, const Edit *edit)
{
    Edit added = *edit;
    guint at = 0;

    for (guint i = 0; i < candidate->edits->len; i++) {
        const Edit *other = EDIT_AT(candidate, i);

        if (other->unit == edit->unit &&
            MAX(other->start, edit->start) <= MIN(other->end, edit->end) &&
            (other->start == edit->start ||
             (other->end != edit->start && other->start != edit->end)))
            return FALSE;
        if (other->unit != edit->unit || other->start < edit->start)
            at = other->unit == edit->unit || at == i ? i + 1 : at;
    }
    added.span = edit->anchor == NULL ? spanning(edit) : NULL;
    edit_anchor_at(&added, added.span);
    if (!is_editable(edit->unit, edit_node(&added)))
        return FALSE;
    added.text = g_strdup(edit->text);
    g_array_insert_val(candidate->edits, at, added);
    candidate->id += identify(&added);
    return TRUE;
}

gboolean candidate_has(const Candidate *candidate, const Edit *edit)
{
    for (guint i = 0; i < candidate->edits->len; i++) {
        const Edit *own = EDIT_AT(candidate, i);

        if (own->unit == edit->unit && own->start == edit->start && own->end == edit->end &&
            g_str_equal(own->text, edit->text))
            return TRUE;
    }
    return FALSE;
}

void candidate_write(const Candidate *candidate, const Unit *unit, guint start, guint end,
                     const Edit *holed, const char *lens, GString *out)
{
    const char *text = unit->source->text.data;

    for (guint i = 0; i < candidate->edits->len; i++) {
        const Edit *edit = EDIT_AT(candidate, i);

        if (edit->unit != unit || edit->start < start || edit->end > end)
            continue;
        g_string_append_len(out, text + start, edit->start - start);
        if (edit == holed && lens != NULL) {
            g_string_append_len(out, edit->text, edit->hole_start);
            g_string_append(out, lens);
            g_string_append(out, edit->text + edit->hole_end);
        } else {
            g_string_append(out, edit->text);
        }
        start = edit->end;
    }
    g_string_append_len(out, text + start, end - start);
}

Patch *candidate_patch(const Candidate *candidate)
{
    Patch *patch = patch_new();
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < candidate->edits->len; i++) {
        const Unit *unit = EDIT_AT(candidate, i)->unit;

        if (!g_hash_table_add(written, (gpointer)unit))
            continue;

        GString *text = g_string_new(NULL);

        candidate_write(candidate, unit, 0, unit->source->text.size, NULL, NULL, text);

        g_autoptr(GBytes) after = g_string_free_to_bytes(text);

        patch_add(patch, unit->source->path, unit->source->bytes, after);
    }
    return patch;
}

gboolean candidate_is_reached(const Candidate *candidate, const Test *test)
{
    for (guint i = 0; i < candidate->edits->len; i++) {
        const Edit *edit = EDIT_AT(candidate, i);
        const Node *node = edit_node(edit);

        /* What no switch can stand in for, such as a moved declaration, bears on its whole
         * function. */
        if (test_reaches(test, edit->unit->bases[node->region] +
                                   (edit->anchor != NULL ? node->block : 0)))
            return TRUE;
    }
    return FALSE;
}
