#include "lang/c/runner/diagnostics.h"

#include <string.h>

#include "lang/c/runner/session.h"
#include "model/each.h"
#include "model/error.h"

enum { TAIL_LINES = 10, TAIL_BYTES = 1200 };

static void diagnostic_free(gpointer data)
{
    Diagnostic *diagnostic = data;

    g_free(diagnostic->path);
    g_free(diagnostic->message);
    g_free(diagnostic);
}

static guint fetch_number(const GMatchInfo *match, int group)
{
    g_autofree char *digits = g_match_info_fetch(match, group);

    return (guint)g_ascii_strtoull(digits, NULL, 10);
}

GPtrArray *diagnostics_parse(const char *printed, const char *folder)
{
    g_autoptr(GRegex) form =
        g_regex_new("^([^:\\n]+):(\\d+):(?:(\\d+):)? (?:fatal )?(error|warning): (.*)$",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    GPtrArray *diagnostics = g_ptr_array_new_with_free_func(diagnostic_free);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(form, printed, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *severity = g_match_info_fetch(match, 4);
        g_autofree char *path = g_canonicalize_filename(name, folder);
        Diagnostic found = {session_resolve(path), fetch_number(match, 2), fetch_number(match, 3),
                            g_str_equal(severity, "error"), g_match_info_fetch(match, 5)};

        g_ptr_array_add(diagnostics, g_memdup2(&found, sizeof found));
    }
    return diagnostics;
}

char *diagnostics_tail(const char *printed)
{
    g_autofree char *root = g_strconcat(session.root, "/", NULL);
    const char *end = printed + strlen(printed);
    const char *start = end;

    for (guint lines = 0; start > printed && end - start < TAIL_BYTES; start--)
        if (start[-1] == '\n' && ++lines > TAIL_LINES)
            break;

    GString *tail = g_string_new(start);

    g_string_replace(tail, root, "", 0);
    return g_strstrip(g_string_free(tail, FALSE));
}

gboolean diagnostics_fail(GError **error, const char *printed, const char *folder)
{
    g_autoptr(GPtrArray) diagnostics = diagnostics_parse(printed, folder);
    g_autofree char *tail = diagnostics_tail(printed);

    EACH (const Diagnostic, found, diagnostics)
        if (found->is_error && session_relative(found->path) != NULL)
            return fail(error, DARN_ERROR_BROKEN, "%s:%u:%u: %s", session_relative(found->path),
                        found->line, MAX(found->column, 1), found->message);
    return fail(error, DARN_ERROR_BROKEN, "the tests do not build:\n%s", tail);
}
