/* Adds and removes whole statements without disturbing the lines around them. */
#include <string.h>

#include "repair/propose.h"

static gboolean starts_line(const Source *source, const Node *node)
{
    return source_line_start(source, node->start) + source_indent(source, node->start).size ==
           node->start;
}

static gboolean leaves_comment_open(const Vocabulary *words, const char *line)
{
    for (const char *const *marks = words->comments; *marks != NULL; marks += 2)
        if (*marks[1] != '\n' && strstr(line, marks[0]) != NULL && strstr(line, marks[1]) == NULL)
            return TRUE;
    return FALSE;
}

/* Whether no other node follows on its line. A comment may. */
static gboolean ends_line(const Source *source, const Node *node)
{
    const Node *parent = node_parent(node);
    const Node *next = node_next(node);
    guint end = source_line_end(source, node->end);
    g_autofree char *rest = text_copy(source_slice(source, node->end, end));

    if (source->language->vocabulary->indents)
        return TRUE; /* or it would be NODE_ATTACHED */
    return (next != NULL ? next->start : parent->end - (parent->end > node->end)) >= end &&
           !leaves_comment_open(source->language->vocabulary, rest);
}

Edit edit_inserting(Proposer *proposer, const Node *statement, SiteKind side, const char *text)
{
    const Source *source = proposer->source;
    const Node *before = side == SITE_AFTER ? statement : node_previous(statement);
    Text indent = source_indent(source, statement->start);
    Edit edit = {proposer->suspicion->unit, .anchor = statement, .kind = side};

    /* After the statement before, so as not to part a statement from the comment above it. */
    if (before != NULL && starts_line(source, statement) && ends_line(source, before)) {
        edit.start = source_line_end(source, before->end);
        text = format(proposer, "%s%.*s%s", source_line_break(source), TEXT_ARGS(indent), text);
    } else if (side == SITE_AFTER) {
        gboolean ended = strchr(";}", source->text.data[statement->end - 1]) != NULL;

        edit.start = statement->end;
        text = format(proposer, "%s %s", ended ? "" : proposer->words->terminator, text);
    } else if (starts_line(source, statement)) {
        edit.start = statement->start;
        text = format(proposer, "%s%s%.*s", text, source_line_break(source), TEXT_ARGS(indent));
    } else {
        edit.start = statement->start;
        text = format(proposer, "%s%s ", text,
                      proposer->larder->terminates ? "" : proposer->words->terminator);
    }
    edit.end = edit.start;
    edit.text = (char *)text;
    return edit;
}

Edit edit_deleting(Proposer *proposer, const Node *statement)
{
    const Source *source = proposer->source;
    guint line_end = source_line_end(source, statement->end);
    Edit edit = {proposer->suspicion->unit,
                 statement->start,
                 statement->end,
                 (char *)"",
                 .anchor = site_fits(statement, SITE_STATEMENT) ? statement : NULL,
                 .kind = SITE_STATEMENT};

    if (starts_line(source, statement) && line_end < source->text.size &&
        text_trim(source_slice(source, statement->end, line_end)).size == 0) {
        edit.start = source_line_start(source, statement->start);
        edit.end = line_end + (source->text.data[line_end] == '\r' ? 2 : 1);
        edit.end = MIN(edit.end, source->text.size);
    }
    return edit;
}
