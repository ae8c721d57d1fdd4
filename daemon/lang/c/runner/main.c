/* darn-c: the runner for C. It learns once how a project builds and tests itself, and from then on
 * repeats only the steps that a change calls for. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lang/c/runner/channel.h"
#include "lang/c/runner/pages.h"
#include "lang/c/runner/schemata.h"
#include "lang/c/runner/session.h"
#include "lang/c/runner/snapshot.h"
#include "model/each.h"
#include "model/error.h"

Session session;

const char *session_relative(const char *path)
{
    gsize size = strlen(session.root);

    return strncmp(path, session.root, size) == 0 && path[size] == '/' ? path + size + 1 : NULL;
}

char *session_resolve(const char *path)
{
    g_autofree char *real = realpath(path, NULL);

    return real != NULL && session_relative(real) != NULL ? g_steal_pointer(&real) : g_strdup(path);
}

static json_t *request_start(json_t *request, GError **error G_GNUC_UNUSED)
{
    session.start = json_incref(request);
    session.root = g_getenv("DARN_ROOT");
    session.store = g_build_filename(g_getenv("DARN_SCRATCH"), "c", NULL);
    g_mkdir_with_parents(session.store, 0700);
    return json_object();
}

static json_t *request_discover(json_t *request G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) untested = recipe_untested(session.recipe);
    json_t *files = json_array();

    EACH (const Entry, entry, session.recipe->entries)
        if (g_hash_table_add(seen, entry->file))
            json_array_append_new(files, channel_string(entry->file));
    return json_pack("{so sb}", "files", files, "typed",
                     untested->len > 0 || recipe_is_strict(session.recipe));
}

static const struct {
    const char *op;
    json_t *(*answer)(json_t *request, GError **error);
    gboolean follows_recipe;
} requests[] = {
    {"start", request_start, FALSE},      {"learn", request_learn, FALSE},
    {"discover", request_discover, TRUE}, {"run", request_run, TRUE},
    {"warm", request_warm, TRUE},         {"screen", request_screen, TRUE},
    {"observe", request_observe, TRUE},   {"check", request_check, TRUE},
};

/* What the build once wrote is put back first, but not over what the daemon has just written. */
static gboolean catch_up(const json_t *changed, GError **error)
{
    size_t i;
    json_t *name;

    if (session.recipe == NULL) {
        session.recipe = recipe_load(error);
        if (session.recipe == NULL || !snapshot_restore(session.recipe, changed, error))
            return FALSE;
    }
    json_array_foreach (changed, i, name) {
        g_autofree char *path = g_build_filename(session.root, json_string_value(name), NULL);

        pages_refresh(path);
        schemata_refresh(path);
    }
    return TRUE;
}

static json_t *answer(json_t *request, GError **error)
{
    const char *op = member_text(request, "op");

    for (gsize i = 0; i < G_N_ELEMENTS(requests); i++) {
        if (!g_str_equal(op, requests[i].op))
            continue;
        if (requests[i].follows_recipe && !catch_up(json_object_get(request, "changed"), error))
            return NULL;
        return requests[i].answer(request, error);
    }
    fail(error, DARN_ERROR_NOT_FOUND, "darn cannot do `%s` for C", op);
    return NULL;
}

int main(void)
{
    signal(SIGPIPE, SIG_IGN);
    for (json_t *request; (request = channel_receive()) != NULL; json_decref(request)) {
        g_autoptr(GError) error = NULL;
        json_t *done = answer(request, &error);

        if (done != NULL)
            json_object_set_new(done, "event", json_string("done"));
        else
            done = json_pack("{ss ss so}", "event", "error", "kind",
                             error->code == DARN_ERROR_BROKEN ? "broken" : "missing", "message",
                             channel_string(error->message));
        channel_send(done);
    }
    /* What it keeps, it keeps to the end. */
    _exit(EXIT_SUCCESS);
}
