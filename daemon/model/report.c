#include "model/report.h"

#include "model/each.h"
#include "model/hash.h"

const char *const state_names[] = {
    [STATE_UNKNOWN] = "unknown",
    [STATE_GREEN] = "green",
    [STATE_RED] = "red",
    [STATE_BROKEN] = "broken",
};

static void failure_free(gpointer data)
{
    Failure *failure = data;
    g_free(failure->test);
    g_free(failure->place.file);
    g_free(failure->message);
    g_free(failure);
}

static void problem_free(gpointer data)
{
    Problem *problem = data;
    g_free(problem->place.file);
    g_free(problem->message);
    g_free(problem);
}

static void suspect_free(gpointer data)
{
    Suspect *suspect = data;
    g_free(suspect->place.file);
    g_free(suspect->code);
    g_free(suspect);
}

static void fix_free(gpointer data)
{
    Fix *fix = data;
    g_free(fix->id);
    g_free(fix->place.file);
    g_free(fix->description);
    g_free(fix->family);
    g_strfreev(fix->repairs);
    g_strfreev(fix->evidence);
    g_free(fix->instances);
    g_clear_pointer(&fix->patch, g_ptr_array_unref);
    g_free(fix);
}

Report *report_new(void)
{
    Report *report = g_atomic_rc_box_new0(Report);
    report->state = STATE_UNKNOWN;
    report->phase = PHASE_IDLE;
    report->search.tried = g_array_new(FALSE, TRUE, sizeof(Attempt));
    report->failures = g_ptr_array_new_with_free_func(failure_free);
    report->problems = g_ptr_array_new_with_free_func(problem_free);
    report->suspects = g_ptr_array_new_with_free_func(suspect_free);
    report->fixes = g_ptr_array_new_with_free_func(fix_free);
    return report;
}

Report *report_ref(Report *report)
{
    return g_atomic_rc_box_acquire(report);
}

static void report_clear(gpointer data)
{
    Report *report = data;
    g_array_unref(report->search.tried);
    g_ptr_array_unref(report->failures);
    g_ptr_array_unref(report->problems);
    g_ptr_array_unref(report->suspects);
    g_ptr_array_unref(report->fixes);
    g_free(report->changes);
    g_free(report->models);
}

void report_unref(Report *report)
{
    g_atomic_rc_box_release_full(report, report_clear);
}

static gpointer add_zeroed(GPtrArray *items, gsize size)
{
    gpointer item = g_malloc0(size);
    g_ptr_array_add(items, item);
    return item;
}

Failure *report_add_failure(Report *report)
{
    return add_zeroed(report->failures, sizeof(Failure));
}

Suspect *report_add_suspect(Report *report)
{
    return add_zeroed(report->suspects, sizeof(Suspect));
}

Fix *report_add_fix(Report *report)
{
    return add_zeroed(report->fixes, sizeof(Fix));
}

void report_add_problem(Report *report, const char *file, guint line, guint column,
                        const char *message)
{
    Problem *problem = add_zeroed(report->problems, sizeof(Problem));
    *problem = (Problem){{g_strdup(file), line, column}, g_strdup(message)};
}

void report_count_attempt(GArray *attempts, const char *family, guint64 candidates)
{
    guint i = 0;

    while (i < attempts->len && !g_str_equal(g_array_index(attempts, Attempt, i).family, family))
        i++;
    if (candidates == 0)
        return;
    if (i == attempts->len)
        g_array_append_val(attempts, ((Attempt){family, 0}));

    guint *count = &g_array_index(attempts, Attempt, i).candidates;

    *count = MIN(*count + candidates, G_MAXINT32);
}

static void merge_search(Report *whole, const Report *part)
{
    whole->search.complete = (whole->state != STATE_RED || whole->search.complete) &&
                             (part->state != STATE_RED || part->search.complete);
    whole->search.candidates = MIN(whole->search.candidates + part->search.candidates, G_MAXINT32);
    whole->search.cached = MIN(whole->search.cached + part->search.cached, G_MAXINT32);
    whole->search.runs = MIN(whole->search.runs + part->search.runs, G_MAXINT32);
    whole->search.screen_ms += part->search.screen_ms;
    for (guint i = 0; i < part->search.tried->len; i++) {
        const Attempt *attempt = &g_array_index(part->search.tried, Attempt, i);

        report_count_attempt(whole->search.tried, attempt->family, attempt->candidates);
    }
}

static void move_items(GPtrArray *to, GPtrArray *from)
{
    while (from->len > 0)
        g_ptr_array_add(to, g_ptr_array_steal_index(from, 0));
}

void report_merge(Report *whole, const Report *part)
{
    static const int gravity[] = {[STATE_GREEN] = 1, [STATE_BROKEN] = 2, [STATE_RED] = 3};
    g_autoptr(Report) copy = report_copy(part);

    EACH (Fix, fix, whole->fixes)
        fix->partial |= part->state == STATE_RED;
    EACH (Fix, fix, copy->fixes)
        fix->partial |= whole->state == STATE_RED;
    merge_search(whole, part);
    whole->state = gravity[part->state] > gravity[whole->state] ? part->state : whole->state;
    whole->tests.passed += part->tests.passed;
    whole->tests.failed += part->tests.failed;
    whole->tests.skipped += part->tests.skipped;
    whole->tests.flaky += part->tests.flaky;
    whole->tests.blocked += part->tests.blocked;
    whole->tests.ran += part->tests.ran;
    whole->withheld += part->withheld;
    if (whole->models == NULL)
        whole->models = g_steal_pointer(&copy->models);
    move_items(whole->failures, copy->failures);
    move_items(whole->problems, copy->problems);
    move_items(whole->suspects, copy->suspects);
    move_items(whole->fixes, copy->fixes);
}

/* Each record lists its members once, for both directions: `at` is empty to pack them and `&` to
 * unpack. Strings travel as bytes, and may be NULL. */
#define TEXT "m^ay"
#define TEXTS "m^aay"
#define PLACE "(" TEXT "uu)"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define PLACE_OF(at, item) at item->place.file, at item->place.line, at item->place.column

#define FAILURE(at, item) "(u" TEXT PLACE TEXT ")", \
    at item->kind, at item->test, PLACE_OF(at, item), at item->message

#define PROBLEM(at, item) "(" PLACE TEXT ")", \
    PLACE_OF(at, item), at item->message

#define SUSPECT(at, item) "(" PLACE TEXT "dduubbbddu)", \
    PLACE_OF(at, item), at item->code, at item->score, at item->ochiai, at item->failing, \
    at item->passing, at item->edited, at item->on_stack, at item->hinted, \
    at item->tarantula, at item->jaccard, at item->formula

#define FIX(at, item, patch) "(" TEXT PLACE TEXT TEXT "bb" TEXTS TEXTS TEXT \
    "um@" PATCH_VARIANT ")", \
    at item->id, PLACE_OF(at, item), at item->description, at item->family, at item->likely, \
    at item->partial, at item->repairs, at item->evidence, at item->instances, \
    at item->found_ms, at patch

#define PROGRESS_OF(at, run) at run.tests, at run.all_tests, at run.files, at run.all_files

#define SUMMARY(at, item) "(uu(uuuuuu)(uuuub)(uuuu)(uuuu)" TEXT TEXT "u)", \
    at item->state, at item->phase, \
    at item->tests.passed, at item->tests.failed, at item->tests.skipped, at item->tests.flaky, \
    at item->tests.blocked, at item->tests.ran, \
    at item->search.candidates, at item->search.cached, at item->search.runs, \
    at item->search.screen_ms, at item->search.complete, \
    PROGRESS_OF(at, item->testing), PROGRESS_OF(at, item->confirming), at item->changes, \
    at item->models, at item->withheld
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

/* A packed report is a tuple of these. */
enum { PART_SUMMARY, PART_TRIED, PART_FAILURES, PART_PROBLEMS, PART_SUSPECTS, PART_FIXES, PARTS };

#define FORMAT_OF(...) FIRST(__VA_ARGS__)
#define FIRST(first, ...) first

static const char *const part_formats[PARTS] = {
    [PART_SUMMARY] = FORMAT_OF(SUMMARY(, _)),      [PART_TRIED] = "a(su)",
    [PART_FAILURES] = "a" FORMAT_OF(FAILURE(, _)), [PART_PROBLEMS] = "a" FORMAT_OF(PROBLEM(, _)),
    [PART_SUSPECTS] = "a" FORMAT_OF(SUSPECT(, _)), [PART_FIXES] = "a" FORMAT_OF(FIX(, _, _)),
};

/* A format is a type with marks for the C side. */
static GVariantType *part_type(int part)
{
    g_autoptr(GString) type = g_string_new(part_formats[part]);
    g_string_replace(type, "^", "", 0);
    g_string_replace(type, "@", "", 0);
    return g_variant_type_new(type->str);
}

static GVariant *pack(const Report *report)
{
    GVariantBuilder lists[PARTS];
    for (int part = PART_TRIED; part < PARTS; part++) {
        g_autoptr(GVariantType) type = part_type(part);
        g_variant_builder_init(&lists[part], type);
    }

    for (guint i = 0; i < report->search.tried->len; i++) {
        const Attempt *attempt = &g_array_index(report->search.tried, Attempt, i);
        g_variant_builder_add(&lists[PART_TRIED], "(su)", attempt->family, attempt->candidates);
    }
    EACH (Failure, failure, report->failures)
        g_variant_builder_add(&lists[PART_FAILURES], FAILURE(, failure));
    EACH (Problem, problem, report->problems)
        g_variant_builder_add(&lists[PART_PROBLEMS], PROBLEM(, problem));
    EACH (Suspect, suspect, report->suspects)
        g_variant_builder_add(&lists[PART_SUSPECTS], SUSPECT(, suspect));
    EACH (Fix, fix, report->fixes) {
        GVariant *patch = fix->patch ? patch_to_variant(fix->patch) : NULL;
        g_variant_builder_add(&lists[PART_FIXES], FIX(, fix, patch));
    }

    GVariant *parts[PARTS] = {[PART_SUMMARY] = g_variant_new(SUMMARY(, report))};
    for (int part = PART_TRIED; part < PARTS; part++)
        parts[part] = g_variant_builder_end(&lists[part]);
    return g_variant_ref_sink(g_variant_new_tuple(parts, PARTS));
}

static void unpack_item(Report *report, int part, GVariant *packed)
{
    if (part == PART_TRIED) {
        Attempt attempt;
        g_variant_get(packed, "(&su)", &attempt.family, &attempt.candidates);
        attempt.family = g_intern_string(attempt.family);
        g_array_append_val(report->search.tried, attempt);
    } else if (part == PART_FAILURES) {
        Failure *failure = report_add_failure(report);
        g_variant_get(packed, FAILURE(&, failure));
    } else if (part == PART_PROBLEMS) {
        Problem *problem = add_zeroed(report->problems, sizeof(Problem));
        g_variant_get(packed, PROBLEM(&, problem));
    } else if (part == PART_SUSPECTS) {
        Suspect *suspect = report_add_suspect(report);
        g_variant_get(packed, SUSPECT(&, suspect));
    } else {
        Fix *fix = report_add_fix(report);
        g_autoptr(GVariant) patch = NULL;
        g_variant_get(packed, FIX(&, fix, patch));
        fix->patch = patch ? patch_from_variant(patch) : NULL;
    }
}

static Report *unpack(GVariant *packed)
{
    Report *report = report_new();
    g_variant_get_child(packed, PART_SUMMARY, SUMMARY(&, report));
    for (int part = PART_TRIED; part < PARTS; part++) {
        g_autoptr(GVariant) list = g_variant_get_child_value(packed, part);
        for (gsize i = 0; i < g_variant_n_children(list); i++) {
            g_autoptr(GVariant) item = g_variant_get_child_value(list, i);
            unpack_item(report, part, item);
        }
    }
    return report;
}

Report *report_copy(const Report *report)
{
    g_autoptr(GVariant) packed = pack(report);
    return unpack(packed);
}

/* GVariant reads any bytes as some value, so a seal tells a report from damage. */
static Hash seal_of(GVariant *packed)
{
    Hash type = hash_add_string(0, g_variant_get_type_string(packed));
    return hash_add_data(type, g_variant_get_data(packed), g_variant_get_size(packed));
}

GBytes *report_serialize(const Report *report)
{
    g_autoptr(GVariant) packed = pack(report);
    g_autoptr(GVariant) sealed = g_variant_ref_sink(g_variant_new("(tv)", seal_of(packed), packed));
    return g_variant_get_data_as_bytes(sealed);
}

Report *report_deserialize(GBytes *bytes)
{
    g_autoptr(GVariant) sealed =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE("(tv)"), bytes, FALSE));
    g_autoptr(GVariant) packed = NULL;
    Hash seal;
    g_variant_get(sealed, "(tv)", &seal, &packed);

    /* Another release may have sealed another layout. */
    g_autoptr(Report) empty = report_new();
    g_autoptr(GVariant) model = pack(empty);
    if (!g_variant_is_of_type(packed, g_variant_get_type(model)) || seal != seal_of(packed))
        return NULL;
    return unpack(packed);
}
