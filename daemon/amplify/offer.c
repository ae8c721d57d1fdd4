#include "amplify/offer.h"

#include <string.h>

#include "amplify/desk.h"
#include "amplify/quest.h"
#include "model/error.h"
#include "store/json.h"

enum { MOST_LISTED = 4000 };

#define HEX "%016" G_GINT64_MODIFIER "x"

char *offer_id(const Script *script)
{
    return g_strdup_printf("%c%07x", OFFER_MARK, (guint32)value_hash(script) >> 4);
}

/* A list of ids has the key of a source's path, or for all of them of "". */
static Hash key_of(const char *root, const char *kind, const char *name)
{
    return hash_add_string(hash_add_string(hash_add_string(0, root), kind), name);
}

static char *numbering_of(Hits *hits, const Codebase *codebase)
{
    Hash sum = 0;
    guint32 probe;

    for (HitCursor at = hits_walk(hits); hits_next(&at, &probe);) {
        const Spot *spot = codebase_spot(codebase, probe);

        if (spot->unit != NULL)
            sum += hash_add(g_array_index(spot->unit->source->regions, Region, spot->region).key,
                            probe - spot->block);
    }
    return g_strdup_printf(HEX, sum);
}

static char *digest_of(const json_t *sources, const Version *version)
{
    Hash digest = 0;

    EACH_JSON (path, sources) {
        const File *file = version_find(version, json_string_value(path));

        digest = hash_add(digest, file != NULL ? file->hash : 0);
    }
    return g_strdup_printf(HEX, digest);
}

static void add_sources(json_t *sources, GHashTable *seen, Hits *hits, const Codebase *codebase)
{
    guint32 probe;

    for (HitCursor at = hits_walk(hits); hits_next(&at, &probe);) {
        const Unit *unit = codebase_spot(codebase, probe)->unit;

        if (unit != NULL && !unit->is_test && g_hash_table_add(seen, (gpointer)unit))
            json_array_append_new(sources, runner_string(unit->source->path));
    }
}

/* What a proof rests on beyond the code: data, packages, settings, and the test's own file. */
static char *setting_of(const Case *sought, const json_t *entry)
{
    const File *file = version_find(scene_version(codebase_plain_scene(sought->codebase)),
                                    runner_text(entry, "file"));

    return g_strdup_printf(HEX, hash_add(sought->context, file != NULL ? file->hash : 0));
}

json_t *offer_new(const Case *sought, const char *root, const Draft *draft)
{
    const Version *version = scene_version(codebase_plain_scene(sought->codebase));
    json_auto_t *entries = json_pack("[O]", draft->entry);
    g_auto(Page) page = {0};

    if (!desk_write(&page, root, version, entries, NULL))
        return NULL;

    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    json_t *sources = json_array();

    add_sources(sources, seen, draft->hits, sought->codebase);
    add_sources(sources, seen, draft->loaded, sought->codebase);

    g_autofree char *id = offer_id(draft->script);
    g_autofree char *hits =
        g_base64_encode(g_bytes_get_data(draft->hits, NULL), g_bytes_get_size(draft->hits));
    g_autofree char *numbering = numbering_of(draft->hits, sought->codebase);
    g_autofree char *digest = digest_of(sources, version);
    json_t *offer =
        json_pack("{ss so so so ss ss so ss}", "id", id, "code",
                  runner_string(g_array_index(page.tests, Penned, 0).code), "goal",
                  runner_string(draft->quest->goal->name), "sensitive",
                  draft->has_rival ? json_boolean(draft->grip == GRIP_TELLING) : json_null(),
                  "hits", hits, "numbering", numbering, "sources", sources, "digest", digest);
    g_autofree char *setting = setting_of(sought, draft->entry);

    json_object_set_new(offer, "setting", json_string(setting));
    json_object_update(offer, draft->entry);
    return offer;
}

Hits *offer_hits(const json_t *offer, const Codebase *codebase)
{
    g_autoptr(GBytes) hits = hits_decode(runner_text(offer, "hits"));
    g_autofree char *numbering = numbering_of(hits, codebase);

    return g_str_equal(numbering, runner_text(offer, "numbering")) ? g_steal_pointer(&hits) : NULL;
}

static gboolean is_fresh(const json_t *offer, const Version *version)
{
    g_autofree char *digest = digest_of(json_object_get(offer, "sources"), version);

    return g_str_equal(digest, runner_text(offer, "digest"));
}

/* A list is an object whose keys are the ids, the latest first. */
static void enlist(Cache *cache, Hash key, const json_t *offers)
{
    json_auto_t *earlier = cache_get_json(cache, SHELF_INPUTS, key);
    json_auto_t *ids = json_object();
    const char *id;
    json_t *value;

    EACH_JSON (offer, offers)
        json_object_set_new(ids, runner_text(offer, "id"), json_null());
    json_object_foreach (earlier, id, value)
        if (json_object_size(ids) < MOST_LISTED)
            json_object_set(ids, id, value);
    cache_put_json(cache, SHELF_INPUTS, key, ids);
}

void offers_keep(Cache *cache, const char *root, const char *path, const json_t *offers)
{
    /* Of two with the same calls, and so one id, it is the first that is shown. */
    for (gsize i = json_array_size(offers); i-- > 0;) {
        const json_t *offer = json_array_get(offers, i);

        cache_put_json(cache, SHELF_INPUTS, key_of(root, "offer", runner_text(offer, "id")), offer);
    }
    enlist(cache, key_of(root, "offers", path), offers);
    enlist(cache, key_of(root, "offers", ""), offers);
}

json_t *offers_recall(const Case *sought, const char *root, const char *path)
{
    json_auto_t *ids = cache_get_json(sought->cache, SHELF_INPUTS, key_of(root, "offers", path));
    json_t *offers = json_array();
    const char *id;
    json_t *value;

    json_object_foreach (ids, id, value) {
        json_auto_t *offer = cache_get_json(sought->cache, SHELF_INPUTS, key_of(root, "offer", id));
        g_autofree char *setting = setting_of(sought, offer);

        if (g_str_equal(setting, runner_text(offer, "setting")) &&
            is_fresh(offer, scene_version(codebase_plain_scene(sought->codebase))) &&
            (sought->dismissed == NULL || !g_strv_contains(sought->dismissed, id)))
            json_array_append(offers, offer);
    }
    return offers;
}

json_t *offer_find(Cache *cache, const char *root, const Version *version, const char *prefix,
                   GError **error)
{
    json_auto_t *ids = cache_get_json(cache, SHELF_INPUTS, key_of(root, "offers", ""));
    json_auto_t *offer = NULL;
    guint count = 0;
    const char *id;
    json_t *value;

    json_object_foreach (ids, id, value)
        if (g_str_has_prefix(id, prefix) && count++ == 0)
            offer = cache_get_json(cache, SHELF_INPUTS, key_of(root, "offer", id));
    if (count > 1)
        fail(error, DARN_ERROR_INVALID, "%u tests start with '%s'; give more of the id", count,
             prefix);
    else if (offer == NULL)
        fail(error, DARN_ERROR_NOT_FOUND, "there is no test '%s'; `darn amplify` suggests some",
             prefix);
    else if (!is_fresh(offer, version))
        fail(error, DARN_ERROR_STALE,
             "the code has changed since test %s was written; run `darn amplify` again",
             runner_text(offer, "id"));
    else
        return g_steal_pointer(&offer);
    return NULL;
}

static char *squeezed(const char *text, gsize size)
{
    GString *out = g_string_sized_new(size);

    for (gsize i = 0; i < size; i++)
        if (!g_ascii_isspace(text[i]) && text[i] != '\0')
            g_string_append_c(out, text[i]);
    return g_string_free(out, FALSE);
}

/* The first of the offers that the file holds, whatever its spacing; or NULL. */
static const json_t *first_written(const Page *page, const json_t *offers)
{
    g_autofree char *file = page->before != NULL ? squeezed(g_bytes_get_data(page->before, NULL),
                                                            g_bytes_get_size(page->before))
                                                 : g_strdup("");

    EACH_JSON (offer, offers) {
        g_autofree char *code =
            squeezed(runner_text(offer, "code"), strlen(runner_text(offer, "code")));

        if (strstr(file, code) != NULL)
            return offer;
    }
    return NULL;
}

/* The line where the last test that was added starts. */
static guint line_of(const Page *page)
{
    const char *code = g_array_index(page->tests, Penned, page->tests->len - 1).code;
    const char *text = g_bytes_get_data(page->after, NULL);
    const char *found = memmem(text, g_bytes_get_size(page->after), code, strcspn(code, "\n"));
    guint line = 1;

    for (; found != NULL && text < found; text++)
        line += *text == '\n';
    return line;
}

Fix *offers_add_fix(Report *report, const char *root, const Version *version, const json_t *offers,
                    GError **error)
{
    g_auto(Page) page = {0};

    if (!desk_write(&page, root, version, offers, error))
        return NULL;
    if (first_written(&page, offers) != NULL) {
        fail(error, DARN_ERROR_STALE, "%s has test %s already; `darn undo` takes it back",
             page.path, runner_text(first_written(&page, offers), "id"));
        return NULL;
    }

    Fix *fix = report_add_fix(report);

    fix->id = g_strdup(runner_text(json_array_get(offers, 0), "id"));
    fix->place = (Place){g_strdup(page.path), line_of(&page), 0};
    fix->description = page.tests->len == 1
                           ? g_strdup(g_array_index(page.tests, Penned, 0).name)
                           : g_strdup_printf("%u tests in %s", page.tests->len, page.path);
    fix->family = g_strdup("test");
    fix->likely = TRUE;
    fix->patch = patch_new();
    patch_add(fix->patch, page.path, page.before, page.after);
    return fix;
}
