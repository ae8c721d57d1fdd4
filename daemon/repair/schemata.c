#include "repair/schemata.h"

#include <string.h>

#include "exec/runner.h"
#include "model/each.h"
#include "repair/technique.h"
#include "repair/trial.h"
#include "syntax/expression.h"
#include "syntax/scope.h"

/* Stands for the lens call in a choice, until it is known what the lens must capture. */
#define LENS_MARK "\001"

typedef struct {
    guint number;
    const Node *at;
    GHashTable *scope;  /* there */
    GHashTable *wanted; /* names */
    gboolean tested;
    Site *site;
    guint choice; /* index */
} Lens;

struct Schemata {
    Scene *scene;
    json_t *variants, *lenses;
};

typedef struct {
    GHashTable *sites;   /* by place_key() */
    GHashTable *by_unit; /* of arrays of Site */
    GHashTable *choices; /* from a hash of site and text to the choice's number */
    GHashTable *lens_at; /* by the same hash */
    GPtrArray *lenses;
    GString *text;
    gboolean shares_runs;
} Builder;

/* How one candidate is to be run through a lens. */
typedef struct {
    const Edit *edit; /* NULL if it is not */
    gboolean whole;   /* the lens gives the value of the edit's whole anchor */
    gboolean pure, tested;
} Focus;

gboolean schemata_needs_own(const Candidate *candidate)
{
    for (guint i = 0; i < candidate->edits->len; i++)
        if (EDIT_AT(candidate, i)->anchor == NULL)
            return TRUE;
    return FALSE;
}

static void site_free(gpointer data)
{
    g_ptr_array_unref(((Site *)data)->choices);
    g_free(data);
}

static void lens_free(gpointer data)
{
    Lens *lens = data;

    g_hash_table_unref(lens->scope);
    g_hash_table_unref(lens->wanted);
    g_free(lens);
}

static Site *site_for(Builder *builder, const Edit *edit)
{
    gpointer key = HASH_KEY(hash_add(GPOINTER_TO_SIZE(edit->anchor), edit->kind));
    Site *site = g_hash_table_lookup(builder->sites, key);
    GPtrArray *sites = g_hash_table_lookup(builder->by_unit, edit->unit);

    if (site != NULL)
        return site;
    if (sites == NULL) {
        sites = g_ptr_array_new();
        g_hash_table_insert(builder->by_unit, (gpointer)edit->unit, sites);
    }
    site = g_new(Site, 1);
    *site = (Site){edit->anchor, edit->kind, g_hash_table_size(builder->sites),
                   g_ptr_array_new_with_free_func(g_free)};
    g_hash_table_insert(builder->sites, key, site);
    g_ptr_array_add(sites, site);
    return site;
}

static gboolean replaces(const Edit *edit)
{
    return edit->kind == SITE_VALUE || edit->kind == SITE_STATEMENT;
}

/* Whether another edit's switch already takes this edit in. */
static gboolean is_covered(const Candidate *candidate, guint index)
{
    const Edit *edit = EDIT_AT(candidate, index);

    for (guint i = 0; i < candidate->edits->len; i++) {
        const Edit *other = EDIT_AT(candidate, i);

        if (i != index && replaces(other) && other->unit == edit->unit &&
            node_holds(other->anchor, edit->anchor) &&
            (other->anchor != edit->anchor || (replaces(edit) && i < index)))
            return TRUE;
    }
    return FALSE;
}

static Focus widest_focus(const Candidate *candidate)
{
    Focus focus = {0};

    for (guint i = 0; i < candidate->edits->len; i++) {
        const Edit *edit = EDIT_AT(candidate, i);
        guint traits = (edit->anchor->flags & TRAITS) | candidate->traits;
        gboolean alone = candidate->edits->len == 1;

        if (alone && edit->kind == SITE_VALUE && traits == 0)
            return (Focus){edit, TRUE, TRUE,
                           expression_is_tested(edit->unit->source, edit->anchor)};
        if (edit->hole_end > 0 && !(edit->hole_traits & TRAIT_ROOTED) &&
            (focus.edit == NULL || edit->hole_tested))
            focus = (Focus){edit, FALSE, edit->hole_traits == 0, edit->hole_tested};
        else if (alone && edit->kind == SITE_VALUE && traits == TRAIT_EFFECTS)
            focus = (Focus){edit, TRUE, FALSE, FALSE};
    }
    return focus;
}

static Focus focus_of(const Candidate *candidate)
{
    Focus focus = widest_focus(candidate);
    const Language *language = candidate->suspicion->unit->source->language;

    return !language->instrumentation->compiles_lenses || (focus.pure && focus.tested) ? focus
                                                                                       : (Focus){0};
}

gboolean schemata_shares_runs(const Candidate *candidate)
{
    Focus focus = schemata_needs_own(candidate) ? (Focus){0} : focus_of(candidate);

    return focus.pure && focus.tested && !(candidate->flags & CANDIDATE_RELOADS);
}

/* The text that an edit's site switches to, with `lens` for the hole of `holed`. */
static void write_choice(const Candidate *candidate, const Edit *edit, const Edit *holed,
                         GString *out)
{
    g_string_truncate(out, 0);
    if (replaces(edit))
        candidate_write(candidate, edit->unit, MIN(edit->anchor->start, edit->start),
                        MAX(edit->anchor->end, edit->end), holed, LENS_MARK, out);
    else
        candidate_write(candidate, edit->unit, edit->start, edit->end, holed, LENS_MARK, out);
}

static Lens *lens_for(Builder *builder, gpointer key, Site *site, const Edit *edit, gboolean tested)
{
    Lens *lens = g_hash_table_lookup(builder->lens_at, key);

    if (lens == NULL) {
        const Node *at = site->kind == SITE_STATEMENT || site->kind == SITE_VALUE
                             ? node_spanning(site->node, MAX(edit->start, site->node->start),
                                             MIN(edit->end, site->node->end))
                             : site->node;

        lens = g_new(Lens, 1);
        *lens = (Lens){builder->lenses->len,
                       at,
                       scope_at(edit->unit->source, at),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       tested,
                       site,
                       site->choices->len - 1};
        g_ptr_array_add(builder->lenses, lens);
        g_hash_table_insert(builder->lens_at, key, lens);
    }
    lens->tested &= tested;
    return lens;
}

/* Any word that is a name in scope, unless it follows a dot. Capturing too much does no harm. */
static void want_names(Lens *lens, const char *expression, const char *self)
{
    char name[128];

    for (const char *at = expression; *at != '\0';) {
        Text rest = text_of(at);
        Text word = {at, 1};

        if (text_is_word(word) || g_ascii_isdigit(*at))
            text_next_token(&rest, &word);
        at += word.size;
        if (!text_is_word(word) || word.size >= sizeof name ||
            (word.data > expression + 1 && word.data[-1] == '.' && word.data[-2] != '.'))
            continue;
        g_strlcpy(name, word.data, word.size + 1);
        if (!g_hash_table_contains(lens->wanted, name) &&
            (g_str_equal(name, self) || g_hash_table_contains(lens->scope, name)))
            g_hash_table_add(lens->wanted, g_strdup(name));
    }
}

static void add_lens(Builder *builder, json_t *variant, Lens *lens, const Candidate *candidate,
                     Focus focus)
{
    const Edit *edit = focus.edit;

    if (focus.whole)
        write_choice(candidate, edit, NULL, builder->text);
    else
        g_string_append_len(g_string_truncate(builder->text, 0), edit->text + edit->hole_start,
                            edit->hole_end - edit->hole_start);
    want_names(lens, builder->text->str, edit->unit->source->language->vocabulary->self);
    json_object_set_new_nocheck(variant, "lens", json_integer(lens->number));
    json_object_set_new_nocheck(variant, "expression", runner_string(builder->text->str));
    if (focus.pure && builder->shares_runs)
        json_object_set_new_nocheck(variant, "pure", json_true());
}

static json_t *add_candidate(Builder *builder, const Candidate *candidate)
{
    json_t *variant = json_object();
    json_t *switches = json_array();
    Focus focus = focus_of(candidate);

    for (guint i = 0; i < candidate->edits->len; i++) {
        const Edit *edit = EDIT_AT(candidate, i);

        if (is_covered(candidate, i))
            continue;

        Site *site = site_for(builder, edit);

        if (focus.whole)
            g_string_assign(builder->text, LENS_MARK);
        else
            write_choice(candidate, edit, focus.edit, builder->text);

        gpointer key =
            HASH_KEY(hash_add_data(site->number, builder->text->str, builder->text->len));
        guint choice = GPOINTER_TO_UINT(g_hash_table_lookup(builder->choices, key));

        if (choice == 0) {
            g_ptr_array_add(site->choices, g_strdup(builder->text->str));
            choice = site->choices->len;
            g_hash_table_insert(builder->choices, key, GUINT_TO_POINTER(choice));
        }
        json_array_append_new(switches, json_integer(site->number));
        json_array_append_new(switches, json_integer(choice));
        if (focus.edit != NULL && strstr(builder->text->str, LENS_MARK) != NULL)
            add_lens(builder, variant, lens_for(builder, key, site, focus.edit, focus.tested),
                     candidate, focus);
    }
    json_object_set_new_nocheck(variant, "sites", switches);
    if (candidate->flags & CANDIDATE_RETRIED)
        json_object_set_new_nocheck(variant, "patient", json_true());
    if (candidate->flags & CANDIDATE_RELOADS)
        json_object_set_new_nocheck(variant, "reload", json_true());
    return variant;
}

/* Writes the call into the lens's choice, and returns the lens as the runner is told of it. */
static json_t *finish_lens(const Lens *lens, const Language *language)
{
    const Instrumentation *spelling = language->instrumentation;
    const char *self = language->vocabulary->self;
    gboolean wants_self = g_hash_table_remove(lens->wanted, self);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(lens->wanted), (GCompareFunc)strcmp);
    g_autoptr(GString) captures = g_string_new(wants_self ? self : language->vocabulary->no);
    g_autoptr(GString) late_captures = g_string_new(NULL);
    g_autoptr(GString) call = g_string_new(NULL);
    g_autofree char *number = g_strdup_printf("%u", lens->number);
    gpointer *choice = &lens->site->choices->pdata[lens->choice];
    GString *text = g_string_new(*choice);
    json_t *listed = json_pack("[s]", self);
    json_auto_t *late = json_array();

    for (const GList *name = names; name != NULL; name = name->next) {
        gboolean is_late =
            spelling->late_capture != NULL &&
            scope_may_be_early(g_hash_table_lookup(lens->scope, name->data), lens->at);

        if (is_late)
            FILL(late_captures, spelling->late_capture, name->data);
        else
            g_string_append_printf(captures, ",%s", (const char *)name->data);
        json_array_append_new(is_late ? late : listed, runner_string(name->data));
    }
    json_array_extend(listed, late);
    FILL(call, spelling->lens, number, captures->str, late_captures->str);
    g_string_replace(text, LENS_MARK, call->str, 1);
    g_free(*choice);
    *choice = g_string_free(text, FALSE);
    return json_pack("{s:o,s:b}", "names", listed, "tested", lens->tested);
}

static void write_switched(Schemata *schemata, const Codebase *codebase,
                           Candidate *const *candidates, guint count)
{
    g_autoptr(GHashTable) sites = g_hash_table_new_full(NULL, NULL, NULL, site_free);
    g_autoptr(GHashTable) by_unit =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) choices = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) lens_at = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) lenses = g_ptr_array_new_with_free_func(lens_free);
    g_autoptr(GString) text = g_string_new(NULL);
    Builder builder = {
        sites, by_unit, choices, lens_at, lenses, text, technique_is_on("equivalence")};
    GHashTableIter iter;
    const Unit *unit;
    gpointer unit_sites;

    for (guint i = 0; i < count; i++)
        json_array_append_new(schemata->variants, add_candidate(&builder, candidates[i]));
    EACH (const Lens, lens, lenses)
        json_array_append_new(schemata->lenses,
                              finish_lens(lens, candidates[0]->suspicion->unit->source->language));

    schemata->scene = scene_over(codebase_probed_scene(codebase));
    g_hash_table_iter_init(&iter, by_unit);
    while (g_hash_table_iter_next(&iter, (gpointer *)&unit, &unit_sites)) {
        g_autoptr(GBytes) switched = instrument(unit->source, unit->bases, unit_sites);

        scene_put(schemata->scene, unit->source->path, switched);
    }
}

static void write_patched(Schemata *schemata, const Codebase *codebase, const Candidate *candidate)
{
    g_autoptr(GPtrArray) patch = candidate_patch(candidate);

    schemata->scene = trial_scene(codebase, patch);
    json_array_append_new(schemata->variants, json_pack("{s:[],s:b}", "sites", "patient", TRUE));
}

Schemata *schemata_new(const Codebase *codebase, Candidate *const *candidates, guint count)
{
    Schemata *schemata = g_new(Schemata, 1);

    *schemata = (Schemata){NULL, json_array(), json_array()};
    if (count == 1 && schemata_needs_own(candidates[0]))
        write_patched(schemata, codebase, candidates[0]);
    else
        write_switched(schemata, codebase, candidates, count);
    return schemata;
}

void schemata_free(Schemata *schemata)
{
    scene_free(schemata->scene);
    json_decref(schemata->variants);
    json_decref(schemata->lenses);
    g_free(schemata);
}

const Scene *schemata_scene(const Schemata *schemata)
{
    return schemata->scene;
}

json_t *schemata_variants(const Schemata *schemata)
{
    return schemata->variants;
}

json_t *schemata_lenses(const Schemata *schemata)
{
    return schemata->lenses;
}
