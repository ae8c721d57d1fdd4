#include "alloy/examine.h"

#include <string.h>

#include "alloy/account.h"
#include "alloy/distance.h"
#include "alloy/localize.h"
#include "model/each.h"
#include "model/error.h"

#define AUNIT_ADVICE                                                                          \
    "`val` and `@Test` are AUnit's syntax, which the Alloy Analyzer does not read. In plain " \
    "Alloy, write `val NAME { ... @cmd { F } }` as `pred NAME { ... F }`, and `@Test T: run " \
    "NAME` "                                                                                  \
    "as `T: run NAME expect 1`"

void examination_close(Examination *examination)
{
    g_clear_pointer(&examination->inquiry, inquiry_free);
    g_clear_pointer(&examination->refusals, g_strfreev);
}

void examination_free(Examination *examination)
{
    examination_close(examination);
    g_clear_pointer(&examination->report, report_unref);
    json_decref(examination->opens);
    g_free(examination);
}

static Report *start_report(Examination *examination)
{
    g_clear_pointer(&examination->report, report_unref);
    return examination->report = report_new();
}

/* The token at which AUnit's syntax starts, or NULL. */
static const Token *find_aunit(const Manuscript *manuscript)
{
    for (guint i = 0; i < manuscript->tokens->len;
         i = MAX(i, manuscript_token(manuscript, i)->partner) + 1)
        if ((manuscript_says(manuscript, i, "val") && manuscript_says(manuscript, i + 2, "{") &&
             !manuscript_says(manuscript, i - 1, "sig extends in ,")) ||
            (manuscript_says(manuscript, i, "@") && manuscript_says(manuscript, i + 1, "Test")))
            return manuscript_token(manuscript, i);
    return NULL;
}

/* The runner's message starts with the Analyzer's position, if it has one. */
static void report_refusal(Report *report, const Manuscript *manuscript, const GError *error)
{
    g_autoptr(GRegex) placed = g_regex_new("^(.*?):(\\d+):(\\d+): (.*)", G_REGEX_DOTALL, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(placed, error->message, 0);
    gboolean broken = g_error_matches(error, DARN_ERROR, DARN_ERROR_BROKEN);
    const Token *aunit = broken ? find_aunit(manuscript) : NULL;

    report->state = broken ? STATE_BROKEN : STATE_UNKNOWN;
    if (g_error_matches(error, DARN_ERROR, DARN_ERROR_CANCELLED)) {
        report_add_problem(report, manuscript->path, 0, 0,
                           "the time ran out before this model's turn; give a longer --timeout");
        return;
    }
    if (aunit == NULL && (!broken || g_strv_length(parts) < 5)) {
        report_add_problem(report, manuscript->path, 0, 0, error->message);
        return;
    }

    guint line = aunit == NULL ? g_ascii_strtoull(parts[2], NULL, 10) : 0;
    guint column = aunit == NULL ? g_ascii_strtoull(parts[3], NULL, 10) : 0;
    Place place = aunit != NULL ? manuscript_place(manuscript, aunit->start)
                  : g_str_equal(parts[1], manuscript->path)
                      ? manuscript_place(manuscript, manuscript_offset(manuscript, line, column))
                      : (Place){g_strdup(parts[1]), line, column};

    report_add_problem(report, place.file, place.line, place.column,
                       aunit != NULL ? AUNIT_ADVICE : parts[4]);
    g_free(place.file);
}

static Spec *read_model(Examination *examination, Analyzer *analyzer)
{
    const Commission *commission = examination->commission;
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = file_read(version_find(commission->survey.version, examination->path),
                                        commission->survey.root, &error);

    if (bytes == NULL) {
        report_add_problem(start_report(examination), examination->path, 0, 0, error->message);
        return NULL;
    }
    /* Other programs have binary files with the same ending. */
    if (g_bytes_get_size(bytes) > 0 &&
        memchr(g_bytes_get_data(bytes, NULL), 0, g_bytes_get_size(bytes)) != NULL)
        return NULL;

    g_autoptr(Manuscript) manuscript = manuscript_new(examination->path, bytes);
    json_t *description =
        analyzer_call(analyzer, examination->path, manuscript->text,
                      json_pack("{ss}", "op", "describe"), &commission->budget, &error);

    if (description == NULL) {
        report_refusal(start_report(examination), manuscript, error);
        return NULL;
    }
    examination->opens = json_incref(json_object_get(description, "opens"));
    return spec_new(g_steal_pointer(&manuscript), description);
}

/* What was edited */

static Hash green_key(const Examination *examination)
{
    return hash_add_string(hash_add_string(examination->commission->key, "green"),
                           examination->path);
}

static void list_hashes(const Spec *spec, const Expr *expr, gboolean is_body, GByteArray *hashes)
{
    Hash hash = is_body || expr_is_formula(expr) ? spec_hash(spec, expr) : 0;

    if (hash != 0)
        g_byte_array_append(hashes, (const guint8 *)&hash, sizeof hash);
    for (guint i = 0; i < expr->count; i++)
        list_hashes(spec, expr->args[i], FALSE, hashes);
}

static void remember_green(const Examination *examination)
{
    const Spec *spec = examination->inquiry->spec;
    GByteArray *hashes = g_byte_array_new();

    for (guint p = 0; p < spec->paragraph_count; p++)
        if (spec->paragraphs[p].standing <= STANDING_EXPECTATION)
            list_hashes(spec, spec->original[p], TRUE, hashes);

    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(hashes);

    cache_put(examination->commission->survey.cache, SHELF_VERSIONS, green_key(examination), bytes);
}

static void recall_green(const Examination *examination)
{
    Inquiry *inquiry = examination->inquiry;
    const Spec *spec = inquiry->spec;
    g_autoptr(GBytes) bytes = cache_get(inquiry->cache, SHELF_VERSIONS, green_key(examination));
    gsize size = 0;
    const Hash *hashes = bytes != NULL ? g_bytes_get_data(bytes, &size) : NULL;

    if (hashes == NULL || inquiry->green != NULL)
        return;
    inquiry->green = g_hash_table_new(NULL, NULL);
    for (gsize i = 0; i < size / sizeof *hashes; i++)
        g_hash_table_add(inquiry->green, HASH_KEY(hashes[i]));
    for (guint p = 0; p < spec->paragraph_count; p++)
        inquiry->edited[p] = spec->paragraphs[p].standing <= STANDING_EXPECTATION &&
                             !inquiry_was_green(inquiry, spec->original[p]);
}

/* The verdict */

static void solve(Examination *examination, guint command, guint limit_ms)
{
    Inquiry *inquiry = examination->inquiry;
    Answer answer = budget_spent(&inquiry->budget)
                        ? (Answer){ANSWER_LATE, NULL}
                        : inquiry_ask(inquiry, NULL, (Query){command, command, FALSE}, limit_ms);

    if (answer.kind == ANSWER_REFUSED && budget_spent(&inquiry->budget))
        answer.kind = ANSWER_LATE;
    g_free(examination->refusals[command]);
    examination->refusals[command] =
        g_strdup(answer.kind == ANSWER_REFUSED ? inquiry->error->message : "");
    examination->saved.answers[command] = answer;
}

static void report_verdict(Examination *examination)
{
    Report *report = start_report(examination);

    account_for_verdict(examination->inquiry->spec, &examination->saved, examination->refusals,
                        report);
    report->tests.ran = examination->inquiry->solved;
    if (report->state == STATE_GREEN && !examination->commission->unsaved)
        remember_green(examination);
}

void examine_commands(Examination *examination, Analyzer *analyzer)
{
    const Commission *commission = examination->commission;
    Spec *spec = read_model(examination, analyzer);

    if (spec == NULL)
        return;

    Inquiry *inquiry = examination->inquiry = inquiry_new(spec);

    inquiry->analyzer = analyzer;
    inquiry->cache = commission->survey.cache;
    inquiry->context = examination->context;
    inquiry->forget = commission->forget;
    inquiry->budget = commission->budget;
    examination->has_commands = spec->command_count > 0;
    examination->saved = (Remedy){
        spec->original, .answers = arena_alloc(&spec->arena, spec->command_count * sizeof(Answer))};
    examination->refusals = g_new0(char *, spec->command_count + 1);
    for (guint i = 0; i < spec->command_count; i++)
        solve(examination, i, SOLVE_LIMIT_MS);
    report_verdict(examination);
}

gboolean examine_longer(Examination *examination, guint limit_ms)
{
    Inquiry *inquiry = examination->inquiry;
    g_autoptr(Report) before = report_ref(examination->report);
    gboolean settled = FALSE;

    inquiry->budget = examination->commission->budget;
    for (guint i = 0; i < inquiry->spec->command_count; i++)
        if (examination->saved.answers[i].kind == ANSWER_LATE) {
            solve(examination, i, limit_ms);
            settled |= examination->saved.answers[i].kind != ANSWER_LATE;
        }
    if (!settled)
        return FALSE;
    report_verdict(examination);
    return examination->report->state == STATE_RED;
}

/* The search */

typedef struct {
    Examination *examination;
    const Report *verdict; /* with suspects */
    Mending mending;
} Search;

/* In the place of a fix, only where it starts to change each paragraph. */
static void give_hint(const Search *search, const Remedy *remedy, Report *report)
{
    Inquiry *inquiry = search->examination->inquiry;
    const Spec *spec = inquiry->spec;
    guint offset;

    report->withheld = 1;
    g_ptr_array_set_size(report->suspects, 0);
    for (guint p = 0; p < spec->paragraph_count; p++)
        if (remedy->draft[p] != spec->original[p]) {
            g_free(distance_describe(spec, p, remedy->draft[p], &offset));
            localize_at(inquiry, &search->examination->saved, p, offset, report);
        }
}

static void report_search(const Search *search)
{
    Examination *examination = search->examination;
    const Inquiry *inquiry = examination->inquiry;
    Report *report = report_copy(search->verdict);

    EACH (const Remedy, remedy, search->mending.remedies)
        if (!examination->commission->hint)
            account_for_remedy(inquiry, &examination->saved, remedy,
                               examination->commission->started, report);
        else if (report->withheld == 0)
            give_hint(search, remedy, report);
    report->search.candidates = MIN(inquiry->candidates, G_MAXINT32);
    report->search.runs = MIN(inquiry->evaluations, G_MAXINT32);
    g_array_append_vals(report->search.tried, search->mending.attempts->data,
                        search->mending.attempts->len);
    report_unref(examination->report);
    examination->report = report;
}

static void note_progress(gpointer data)
{
    const Search *search = data;

    report_search(search);
    search->examination->progress(search->examination->data);
}

void examine_failures(Examination *examination, gint64 deadline)
{
    const Commission *commission = examination->commission;
    Inquiry *inquiry = examination->inquiry;
    g_autoptr(Report) verdict = report_copy(examination->report);
    g_autoptr(GPtrArray) remedies = g_ptr_array_new();
    g_autoptr(GArray) attempts = g_array_new(FALSE, FALSE, sizeof(Attempt));
    Search search = {examination,
                     verdict,
                     {inquiry, commission->dismissed, commission->first || commission->hint,
                      remedies, attempts, note_progress, &search}};
    gint64 began = g_get_monotonic_time();

    inquiry->budget.deadline = deadline;
    recall_green(examination);
    for (guint i = 0; i < inquiry->spec->command_count; i++)
        if (examination->saved.answers[i].kind == ANSWER_UNMET)
            mend_gather(inquiry, &examination->saved, i);
    localize_model(inquiry, &examination->saved, verdict);
    note_progress(&search);

    gboolean complete = commission->searches && mend(&search.mending, &examination->saved);

    report_search(&search);
    examination->report->search.complete = complete && !commission->first;
    examination->report->search.screen_ms =
        (g_get_monotonic_time() - began) / G_TIME_SPAN_MILLISECOND;
    g_debug("%s: %" G_GUINT64_FORMAT " candidates and %u answers in %u ms, counted as %u",
            examination->path, inquiry->candidates, inquiry->solved,
            examination->report->search.screen_ms, (guint)(inquiry_work(inquiry) / WORK_MS));
}
