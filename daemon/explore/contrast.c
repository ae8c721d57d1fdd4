#include "explore/contrast.h"

#include <math.h>
#include <string.h>

#include "model/each.h"

enum { MOST_TAKES = 32 };

/* Reordering a sum or a product moves its last digits. */
#define ROUNDING 1e-12

/* One part of an account, from each take of each version. */
typedef struct {
    const json_t *of[2][MOST_TAKES];
    guint counts[2];
} Views;

#define EACH_VIEW(side, i, views)               \
    for (guint(side) = 0; (side) < 2; (side)++) \
        for (guint(i) = 0; (i) < (views)->counts[side]; (i)++)

const char *domain_name(Domain domain)
{
    static const char *const names[DOMAIN_COUNT] = {
        "return", "exception", "state", "output", "files", "termination", "serializability"};

    return names[domain];
}

/* The member with this key, or for NULL the item at this index. */
static Views descend(const Views *views, const char *key, gsize index)
{
    Views parts = {.counts = {views->counts[0], views->counts[1]}};

    EACH_VIEW (side, i, views)
        parts.of[side][i] = key != NULL ? json_object_get(views->of[side][i], key)
                                        : json_array_get(views->of[side][i], index);
    return parts;
}

static gboolean same_number(const json_t *a, const json_t *b)
{
    double x = json_number_value(a);
    double y = json_number_value(b);

    if (!json_is_real(a) && !json_is_real(b))
        return json_integer_value(a) == json_integer_value(b);
    return fabs(x - y) <= ROUNDING * (x == 0 || y == 0 ? 1 : fabs(x));
}

static gboolean same_shape(const json_t *a, const json_t *b)
{
    return (a == NULL) == (b == NULL) && g_str_equal(value_kind(a), value_kind(b)) &&
           json_is_true(a) == json_is_true(b) && json_array_size(a) == json_array_size(b) &&
           same_number(a, b);
}

static gboolean is_steady(const Views *views, gboolean (*same)(const json_t *, const json_t *))
{
    EACH_VIEW (side, i, views)
        if (!same(views->of[side][0], views->of[side][i]))
            return FALSE;
    return TRUE;
}

static gboolean same_text(const json_t *a, const json_t *b)
{
    return json_equal(a, b);
}

/* Runs of letters and digits, and single other bytes. */
static json_t *words_of(const char *text)
{
    json_t *words = json_array();

    while (*text != '\0') {
        gsize size = 1;

        while (g_ascii_isalnum(*text) && g_ascii_isalnum(text[size]))
            size++;
        json_array_append_new(words, json_integer((json_int_t)(hash_data(text, size) >> 16)));
        text += size;
    }
    return words;
}

static gboolean differ(const Views *views);

static gboolean texts_differ(const Views *views)
{
    if (is_steady(views, same_text))
        return !json_equal(views->of[0][0], views->of[1][0]);

    json_auto_t *held = json_array();
    Views words = *views;

    EACH_VIEW (side, i, views) {
        json_t *list = words_of(json_string_value(views->of[side][i]));

        words.of[side][i] = list;
        json_array_append_new(held, list);
    }
    return differ(&words);
}

static gboolean same_keys(const json_t *a, const json_t *b)
{
    const char *key;
    json_t *member;

    json_object_foreach ((json_t *)a, key, member)
        if (json_object_get(b, key) == NULL)
            return FALSE;
    return json_object_size(a) == json_object_size(b);
}

/* As when a class trades a list for a set. */
static gboolean is_recast(const json_t *before, const json_t *after)
{
    static const char containers[] = "list tuple set map record instance";

    return value_is(before, containers) && value_is(after, containers) &&
           !g_str_equal(value_kind(before), value_kind(after));
}

static gboolean members_differ(const Views *views, gboolean of_instance)
{
    const char *key;
    json_t *member;

    json_object_foreach ((json_t *)views->of[0][0], key, member) {
        Views parts = descend(views, key, 0);

        if (parts.of[1][0] != NULL && !(of_instance && is_recast(member, parts.of[1][0])) &&
            differ(&parts))
            return TRUE;
    }
    return !of_instance && !same_keys(views->of[0][0], views->of[1][0]) &&
           is_steady(views, same_keys);
}

static gboolean differ(const Views *views)
{
    const json_t *first = views->of[0][0];

    if (!is_steady(views, same_shape))
        return FALSE;
    if (!same_shape(first, views->of[1][0]))
        return TRUE;
    if (json_is_string(first))
        return texts_differ(views);
    for (gsize i = 0; i < json_array_size(first); i++) {
        Views items = descend(views, NULL, i);

        if (differ(&items))
            return TRUE;
    }
    /* A class may be renamed, and the way that it holds its state may change. */
    if (value_is(first, "instance")) {
        Views members = descend(views, "of", 0);
        Views classes = descend(views, "class", 0);

        return (classes.of[0][0] != NULL && classes.of[1][0] != NULL && differ(&classes)) ||
               members_differ(&members, TRUE);
    }
    return json_is_object(first) && members_differ(views, FALSE);
}

gboolean contrast_values(const json_t *before, const json_t *after)
{
    return differ(&(Views){{{before}, {after}}, {1, 1}});
}

gboolean contrast_is_possible(const Take *before, const Take *after)
{
    if (before->ending >= ENDING_LOST || after->ending >= ENDING_LOST)
        return FALSE;
    return before->ending < ENDING_FAULTED || after->ending < ENDING_FAULTED;
}

static gboolean ends_alike(const GPtrArray *takes)
{
    const Take *first = takes->pdata[0];

    EACH (const Take, take, takes)
        if (take->ending != first->ending || take->steps != first->steps)
            return FALSE;
    return TRUE;
}

static gboolean results_differ(const Views *accounts, guint steps)
{
    Views all = descend(accounts, "steps", 0);

    for (guint i = 0; i < steps; i++) {
        Views step = descend(&all, NULL, i);

        if (differ(&step))
            return TRUE;
    }
    return FALSE;
}

Domains contrast(const GPtrArray *before, const GPtrArray *after)
{
    static const char *const members[DOMAIN_COUNT] = {
        [DOMAIN_EXCEPTION] = "thrown",       [DOMAIN_STATE] = "state",
        [DOMAIN_OUTPUT] = "output",          [DOMAIN_FILES] = "files",
        [DOMAIN_SERIALIZABILITY] = "serial",
    };
    const Take *old = before->pdata[0];
    const Take *new = after->pdata[0];
    Views accounts = {.counts = {MIN(before->len, MOST_TAKES), MIN(after->len, MOST_TAKES)}};
    Domains domains = 0;

    if (!contrast_is_possible(old, new) || !ends_alike(before) || !ends_alike(after))
        return 0;
    if (old->ending == ENDING_LOOPED || new->ending == ENDING_LOOPED)
        return 1U << DOMAIN_TERMINATION;
    EACH_VIEW (side, i, &accounts)
        accounts.of[side][i] = ((const Take *)(side == 0 ? before : after)->pdata[i])->account;
    if (results_differ(&accounts, MIN(old->steps, new->steps)))
        domains |= 1U << DOMAIN_RETURN;
    /* All else follows from one of them having stopped sooner. */
    if (old->steps != new->steps)
        return domains | 1U << DOMAIN_EXCEPTION;
    for (Domain domain = DOMAIN_EXCEPTION; domain < DOMAIN_COUNT; domain++) {
        Views part = descend(&accounts, members[domain], 0);

        if (members[domain] != NULL && differ(&part))
            domains |= 1U << domain;
    }
    return domains;
}

Domains contrast_pair(const Take *before, const Take *after)
{
    g_autoptr(GPtrArray) old = g_ptr_array_new();
    g_autoptr(GPtrArray) new = g_ptr_array_new();

    g_ptr_array_add(old, (gpointer)before);
    g_ptr_array_add(new, (gpointer)after);
    return contrast(old, new);
}

static void strike(json_t *value, const char *class, const char *member_name)
{
    const char *key;
    json_t *member;

    if (value_is(value, "instance") && g_str_has_suffix(runner_text(value, "type"), class))
        json_object_del(json_object_get(value, "of"), member_name);
    EACH_JSON (item, value)
        strike(item, class, member_name);
    json_object_foreach (value, key, member)
        strike(member, class, member_name);
}

gboolean contrast_beyond(const Take *before, const Take *after, Text class, Text getter)
{
    g_autofree char *owner = text_copy(class);
    g_autofree char *name = g_strdup_printf("%.*s()", TEXT_ARGS(getter));
    json_auto_t *account = json_deep_copy(after->account);
    Take struck = *after;

    /* A member counts only if both have it. */
    strike(account, owner, name);
    struck.account = account;
    return contrast_pair(before, &struck) != 0;
}

gboolean contrast_is_early(const Take *before, const Take *after, guint last_step)
{
    Views accounts = {{{before->account}, {after->account}}, {1, 1}};

    return results_differ(&accounts, MIN(last_step, MIN(before->steps, after->steps)));
}
