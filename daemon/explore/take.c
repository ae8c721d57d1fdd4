#include "explore/take.h"

#include "exec/runner.h"

void take_free(Take *take)
{
    g_bytes_unref(take->hits);
    json_decref(take->types);
    json_decref(take->gauges);
    json_decref(take->account);
    g_free(take);
}

static const char *const endings[] = {"returned", "threw", "faulted", "looped", "lost", "unfit"};

json_t *take_write(const Take *take)
{
    return json_pack("{ss si sO* sO*}", "ending", endings[take->ending], "steps", take->steps,
                     "types", take->types, "account", take->account);
}

Take *take_read(const json_t *message)
{
    Take *take = g_new0(Take, 1);

    take->ending = ENDING_LOST;
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_equal(runner_text(message, "ending"), endings[i]))
            take->ending = i;
    take->steps = runner_number(message, "steps");
    take->fuel = runner_number(message, "fuel");
    take->digest = hash_add_string(take->ending, runner_text(message, "digest"));
    take->exact = json_is_true(json_object_get(message, "exact"));
    take->entangled = json_is_true(json_object_get(message, "entangled"));
    take->repeats = take->exact || json_is_true(json_object_get(message, "repeats"));
    take->hits = hits_decode(runner_text(message, "hits"));
    take->types = json_incref(json_object_get(message, "types"));
    take->gauges = json_incref(json_object_get(message, "gauges"));
    take->account = json_incref(json_object_get(message, "account"));
    return take;
}
