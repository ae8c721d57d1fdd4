#include "client/render/changes.h"

#include "client/member.h"
#include "client/render/place.h"

enum { WITNESS_LINES = 6, NAMES_SHOWN = 4 };

#define INDENT "    "

bool change_is_open(const json_t *change)
{
    return member_is(change, "verdict", "changed") && !*member_text(change, "restores");
}

const json_t *first_open_change(const json_t *result)
{
    for (size_t i = 0; i < member_count(result, "changes"); i++)
        if (change_is_open(member_at(result, "changes", i)))
            return member_at(result, "changes", i);
    return NULL;
}

static void put_words(Style style, const json_t *item, const char *member, size_t limit)
{
    const size_t count = member_count(item, member);

    for (size_t i = 0; i < count && i < limit; i++)
        put(style, "%s%s", i > 0 ? ", " : "", json_string_value(member_at(item, member, i)));
    if (count > limit)
        put(STYLE_FAINT, " and %zu more", count - limit);
}

void render_change(const char *root, const json_t *change)
{
    const json_t *witness = json_object_get(change, "witness");

    new_paragraph();
    put_place(root, change);
    put(STYLE_WARNING, "changed %s: ", member_text(change, "id"));
    put(STYLE_STRONG, "%s", member_text(change, "function"));
    put(STYLE_FAINT, " (");
    put_words(STYLE_FAINT, change, "domains", NO_LIMIT);
    put_line(STYLE_FAINT, ")");
    put_text(member_text(witness, "call"), INDENT, NO_LIMIT);
    put(STYLE_REMOVED, INDENT "before: ");
    put_text(member_text(witness, "before"), INDENT INDENT INDENT, WITNESS_LINES);
    put(STYLE_ADDED, INDENT "after:  ");
    put_text(member_text(witness, "after"), INDENT INDENT INDENT, WITNESS_LINES);
}

void render_open_changes(const json_t *result, size_t limit)
{
    size_t count = 0;

    for (size_t i = 0; i < member_count(result, "changes"); i++)
        if (change_is_open(member_at(result, "changes", i)) && count++ < limit)
            render_change(member_text(result, "root"), member_at(result, "changes", i));
    if (count > limit)
        put_line(STYLE_FAINT, "... and %zu more, which `darn changes` lists", count - limit);
}

static void render_quiet(const char *root, const json_t *change, bool accepted)
{
    const json_t *coverage = json_object_get(change, "coverage");
    const char *verdict = accepted ? "accepted" : member_text(change, "verdict");

    put_place(root, change);
    put(member_is(change, "verdict", "same") ? STYLE_GOOD : STYLE_NOTE, "%s: ", verdict);
    put(STYLE_STRONG, "%s", member_text(change, "function"));
    if (*member_text(change, "demanded_by")) {
        put(STYLE_PLAIN, ", as the test \"%s\" demands", member_text(change, "demanded_by"));
    } else if (member_is(change, "verdict", "unchecked")) {
        put(STYLE_PLAIN, ": %s", member_text(change, "reason"));
    } else if (member_is(change, "verdict", "same")) {
        put(STYLE_PLAIN, ", on ");
        put_count(member_int(change, "inputs"), "input", "inputs");
        put(STYLE_PLAIN, " that ran %lld of ", member_int(coverage, "covered"));
        put_count(member_int(coverage, "total"), "edited block", "edited blocks");
    } else if (!accepted) {
        put(STYLE_PLAIN, ", back to how it behaved in save %s", member_text(change, "restores"));
    }
    end_line();
}

static void put_conclusion(const json_t *result)
{
    const char *since = member_text(result, "since");
    const char *restores = member_text(member_at(result, "changes", 0), "restores");
    long long changed = 0, unchecked = 0;

    for (size_t i = 0; i < member_count(result, "changes"); i++) {
        changed += change_is_open(member_at(result, "changes", i));
        unchecked += member_is(member_at(result, "changes", i), "verdict", "unchecked");
    }
    if (member_flag(member_at(result, "changes", 0), "reverts")) {
        put_line(STYLE_PLAIN, "The last save is a revert to %s.", restores);
        return;
    }
    if (*restores) {
        put_line(STYLE_PLAIN, "Taken together, the saves since %s are a refactoring.", restores);
        return;
    }
    if (changed > 0) {
        put_count(changed, "function has", "functions have");
        put(STYLE_PLAIN, " changed behaviour since %s", since);
    } else if (member_count(result, "changes") + member_count(result, "accepted") == 0) {
        put(STYLE_PLAIN, "No function has been edited since %s", since);
    } else {
        put(STYLE_PLAIN, "Found no %schange of behaviour since %s",
            member_count(result, "accepted") > 0 ? "other " : "", since);
    }
    if (unchecked > 0) {
        put(STYLE_PLAIN, "; ");
        put_count(unchecked, "function is", "functions are");
        put(STYLE_PLAIN, " unchecked");
    }
    put_line(STYLE_PLAIN, ".");
}

/* What is only printed or written is nothing that darn's tests assert. */
static bool is_assertable(const json_t *change)
{
    static const char *const domains[] = {"return", "exception", "state"};

    for (size_t i = 0; i < member_count(change, "domains"); i++)
        for (size_t j = 0; j < COUNT(domains); j++)
            if (strcmp(json_string_value(member_at(change, "domains", i)), domains[j]) == 0)
                return true;
    return false;
}

void render_comparison(const Invocation *invocation, const json_t *result)
{
    const char *root = member_text(result, "root");
    const json_t *open = first_open_change(result);

    render_open_changes(result, NO_LIMIT);
    new_paragraph();
    for (size_t i = 0; i < member_count(result, "changes"); i++)
        if (!change_is_open(member_at(result, "changes", i)))
            render_quiet(root, member_at(result, "changes", i), false);
    for (size_t i = 0; i < member_count(result, "accepted"); i++)
        render_quiet(root, member_at(result, "accepted", i), true);
    new_paragraph();
    put_conclusion(result);
    if (open)
        put_next(invocation, "accept", member_text(open, "id"), "say that it is intended");
    if (is_assertable(open))
        put_next(invocation, "reject", member_text(open, "id"), "add a test against it");
}

/* The span that a save is in, or NULL. */
static const json_t *span_at(const json_t *result, long long index)
{
    for (size_t i = 0; i < member_count(result, "spans"); i++) {
        const json_t *span = member_at(result, "spans", i);

        if (member_int(span, "first") <= index && index <= member_int(span, "last"))
            return span;
    }
    return NULL;
}

/* A save's id is of its sources, so one that is there twice has come back. */
static bool is_revert(const json_t *result, size_t index)
{
    const char *id = member_text(member_at(result, "saves", index), "id");

    for (size_t i = 0; i < index; i++)
        if (member_is(member_at(result, "saves", i), "id", id))
            return true;
    return false;
}

static void render_save(const json_t *result, size_t index)
{
    const json_t *save = member_at(result, "saves", index);
    const json_t *span = span_at(result, (long long)index);
    const char *clock = strchr(member_text(save, "time"), 'T');
    const bool ends = span && member_int(span, "last") == (long long)index;

    put(STYLE_GOOD, "%s ",
        !span                                                   ? " "
        : ends || member_int(span, "first") == (long long)index ? "+"
                                                                : "|");
    put(STYLE_STRONG, "%s", member_text(save, "id"));
    put(STYLE_FAINT, "  %.8s", clock ? clock + 1 : "");
    if (*member_text(save, "verdict")) {
        put(member_is(save, "verdict", "changed") ? STYLE_WARNING : STYLE_PLAIN, "  %-9s  ",
            member_text(save, "verdict"));
        put_words(STYLE_PLAIN, save, "functions", NAMES_SHOWN);
    }
    put(STYLE_BAD, "%s", member_flag(save, "red") ? "  (red)" : "");
    if (is_revert(result, index))
        put(STYLE_GOOD, "  <- a revert");
    if (ends && !member_is(span, "from", member_text(save, "id")))
        put(STYLE_GOOD, "  <- a refactoring since %s", member_text(span, "from"));
    end_line();
}

void render_timeline(const Invocation *invocation, const json_t *result)
{
    const size_t count = member_count(result, "saves");

    for (size_t i = 0; i < count; i++)
        render_save(result, i);
    new_paragraph();
    if (count > 1)
        put_next(invocation, "changes --since", member_text(member_at(result, "saves", 0), "id"),
                 "compare with a save");
    else
        put_next(invocation, "watch", NULL, "have each save recorded");
}
