#include "client/render/picture.h"

#include "client/member.h"
#include "client/output.h"
#include "client/render/graph.h"

#include <errno.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *status, *meaning, *fill, *ink, *line;
} Look;

/* Lines differ too, for readers who cannot tell the colours apart. */
static const Look looks[] = {
    {"covered", "covered", "#dcf5e0", "#1a7f37", "solid"},
    {"uncovered", "not covered", "#ffe3e0", "#cf222e", "dashed"},
    {"new", "newly covered", "#dbeafe", "#0550ae", "bold"},
};

static const Look *look_of(const json_t *item)
{
    size_t i = COUNT(looks) - 1;

    while (i > 0 && !member_is(item, "status", looks[i].status))
        i--;
    return &looks[i];
}

void picture_escape(FILE *out, const char *text)
{
    AUTO_FREE char *printable = output_printable(text);

    for (const char *at = printable; *at; at++) {
        if (*at == '"' || *at == '\\')
            fputc('\\', out);
        fputc(*at, out);
        if (*at == '&')
            fputs("amp;", out);
    }
}

static void write_node(FILE *out, const json_t *node)
{
    const Look *look = look_of(node);
    const char *kind = member_text(node, "kind");
    const bool is_end = strcmp(kind, "entry") == 0 || strcmp(kind, "exit") == 0;
    const json_t *code;
    size_t index;

    fprintf(out, "  n%lld [id=\"line:%lld:%lld\" class=\"%s\" tooltip=\"%s\" label=\"",
            member_int(node, "id"), member_int(node, "line"), member_int(node, "id"), look->status,
            look->meaning);
    json_array_foreach (json_object_get(node, "code"), index, code) {
        fprintf(out, "%lld: ", member_int(code, "line"));
        picture_escape(out, member_text(code, "text"));
        fputs("\\l", out);
    }
    fprintf(out, "%s\" style=\"filled,%s%s\" color=\"%s\" fillcolor=\"%s\"];\n",
            member_count(node, "code") == 0 ? kind : "", look->line,
            is_end                          ? ",rounded"
            : strcmp(kind, "decision") == 0 ? ",diagonals"
                                            : "",
            look->ink, look->fill);
}

static void write_edge(FILE *out, const json_t *edge)
{
    const Look *look = look_of(edge);
    const json_t *branch = json_object_get(edge, "branch");

    fprintf(out,
            "  n%lld -> n%lld [class=\"%s%s\" style=%s color=\"%s\" fontcolor=\"%s\" label=\" ",
            member_int(edge, "from"), member_int(edge, "to"), branch ? "branch " : "", look->status,
            look->line, look->ink, look->ink);
    picture_escape(out, member_text(edge, "label"));
    if (branch) {
        fputs(" \" id=\"", out);
        picture_escape(out, member_text(branch, "target"));
        fputs("\" tooltip=\"", out);
        picture_escape(out, member_text(branch, "target"));
    }
    fputs("\"];\n", out);
}

static void write_legend(FILE *out)
{
    fputs("  labelloc=b; label=<<table border=\"0\" cellspacing=\"6\" cellpadding=\"4\"><tr>", out);
    for (size_t i = 0; i < COUNT(looks); i++)
        fprintf(out, "<td border=\"%d\" color=\"%s\" bgcolor=\"%s\"%s>%s</td>",
                strcmp(looks[i].line, "bold") == 0 ? 2 : 1, looks[i].ink, looks[i].fill,
                strcmp(looks[i].line, "dashed") == 0 ? " style=\"dashed\"" : "", looks[i].meaning);
    fputs("</tr></table>>;\n", out);
}

char *graph_to_dot(const json_t *graph)
{
    char *text = NULL;
    size_t size, index;
    FILE *out = must(open_memstream(&text, &size));
    const json_t *item;

    fputs("digraph \"", out);
    picture_escape(out, member_text(graph, "target"));
    fputs("\" {\n"
          "  graph [fontname=\"Helvetica\" fontsize=10 nodesep=0.35 ranksep=0.25 pad=0.15];\n"
          "  node [shape=box fontname=\"Courier\" fontsize=11 height=0.3 margin=\"0.2,0.07\"];\n"
          "  edge [fontname=\"Helvetica\" fontsize=10 arrowsize=0.7];\n",
          out);
    write_legend(out);
    json_array_foreach (json_object_get(graph, "nodes"), index, item)
        write_node(out, item);
    json_array_foreach (json_object_get(graph, "edges"), index, item)
        write_edge(out, item);
    fputs("}\n", out);
    fclose(out);
    return must(text);
}

/* Files in memory, unlike pipes, cannot fill up while the other one is waited on. */
static int run_dot(FILE *input, FILE *output)
{
    char *const arguments[] = {"dot", "-Tsvg", NULL};
    posix_spawn_file_actions_t actions;
    pid_t pid;
    int status = 0;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);

    const int problem = posix_spawnp(&pid, arguments[0], &actions, NULL, arguments, environ);

    posix_spawn_file_actions_destroy(&actions);
    if (problem == 0)
        TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    return status == 0 ? problem : EINVAL;
}

static char *dot_to_svg(const char *dot, json_t **error)
{
    FILE *input = must(fdopen(memfd_create("dot", MFD_CLOEXEC), "w+"));
    FILE *output = must(fdopen(memfd_create("svg", MFD_CLOEXEC), "w+"));
    char *svg = NULL;
    size_t room = 0;

    fputs(dot, input);
    fseek(input, 0, SEEK_SET);

    const int problem = run_dot(input, output);

    if (problem != 0 || fseek(output, 0, SEEK_SET) != 0 || getdelim(&svg, &room, 0, output) < 0) {
        free(svg);
        svg = NULL;
        error_set(error, RPC_FAILED, "Graphviz's `dot` %s; install graphviz, or use --dot",
                  problem == ENOENT ? "is not on PATH" : "drew nothing");
    }
    fclose(input);
    fclose(output);
    return svg;
}

char *graph_to_svg(const json_t *graph, json_t **error)
{
    AUTO_FREE char *dot = graph_to_dot(graph);

    return dot_to_svg(dot, error);
}

bool picture_add(const Invocation *invocation, json_t *result, char *(*draw)(const json_t *result),
                 json_t **error)
{
    if (!invocation->options[OPTION_SVG] && !invocation->options[OPTION_DOT])
        return true;
    if (invocation->options[OPTION_SVG] && invocation->options[OPTION_DOT])
        return error_set(error, RPC_INVALID_PARAMS, "choose --dot or --svg; see `darn help %s`",
                         invocation->command->name);

    AUTO_FREE char *dot = draw(result);
    AUTO_FREE char *svg = invocation->options[OPTION_SVG] ? dot_to_svg(dot, error) : NULL;
    const char *picture = invocation->options[OPTION_SVG] ? svg : dot;

    return picture && json_object_set_new(result, "picture", json_string(picture)) == 0;
}
