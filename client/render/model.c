#include "client/render/model.h"

#include "client/member.h"
#include "client/render/picture.h"
#include "client/render/place.h"
#include "client/render/report.h"

enum { STATE_WIDTH = 9, INSTANCE_LINES = 30 };

void render_models(const json_t *report)
{
    const json_t *model;
    size_t index;

    if (member_count(report, "models") < 2)
        return;
    new_paragraph();
    json_array_foreach (json_object_get(report, "models"), index, model) {
        put_state(model, STATE_WIDTH);
        put_path(STYLE_PLAIN, member_text(report, "root"), member_text(model, "file"));
        if (member_is(model, "state", "red")) {
            put(STYLE_FAINT, " (%lld failed, ", member_int(model, "failed"));
            put(STYLE_FAINT, "%s)", member_int(model, "fixes") > 0 ? "fix found" : "no fix");
        }
        end_line();
    }
}

static const char *role_of(const json_t *instance)
{
    return member_flag(instance, "counterexample") ? "a counterexample to"
           : member_flag(instance, "assumed")      ? "assumed to be wanted, for"
                                                   : "stated by";
}

void render_instances(const Invocation *invocation, const json_t *fix)
{
    const json_t *instance, *assumed = NULL;
    size_t index;

    if (member_count(fix, "instances") > 0)
        put_line(STYLE_STRONG, "Instances:");
    json_array_foreach (json_object_get(fix, "instances"), index, instance) {
        put_line(member_flag(instance, "assumed") ? STYLE_WARNING : STYLE_PLAIN, "    %s, %s %s",
                 member_text(instance, "id"), role_of(instance), member_text(instance, "command"));
        put_text(member_text(instance, "text"), "        ", INSTANCE_LINES);
        if (!assumed && member_flag(instance, "assumed") && *member_text(instance, "scenario"))
            assumed = instance;
    }
    new_paragraph();
    if (assumed) {
        AUTO_FREE char *verb = format("mark %s", member_text(assumed, "id"));

        put_next(invocation, verb, "wanted", "confirm that instance");
        put_next(invocation, verb, "unwanted", "rule it out");
    }
}

/* One state of one instance. Its number keeps its atoms apart from the others'. */
typedef struct {
    FILE *out;
    const json_t *relations;
    size_t number;
} Scene;

static const char *atom_at(const json_t *tuple, size_t column)
{
    return json_string_value(json_array_get(tuple, column));
}

static void write_id(const Scene *scene, const char *atom)
{
    fprintf(scene->out, "\"%zu ", scene->number);
    picture_escape(scene->out, atom);
    fputc('"', scene->out);
}

/* An atom is labelled with the sets that hold it, beyond its signatures. */
static void write_atom(const Scene *scene, const char *atom)
{
    const json_t *relation, *tuple;
    size_t i, k;

    fputs("    ", scene->out);
    write_id(scene, atom);
    fputs(" [label=\"", scene->out);
    picture_escape(scene->out, atom);
    json_array_foreach (scene->relations, i, relation)
        json_array_foreach (json_object_get(relation, "tuples"), k, tuple)
            if (!member_flag(relation, "signature") && json_array_size(tuple) == 1 &&
                strcmp(atom_at(tuple, 0), atom) == 0) {
                fputs("\\n(", scene->out);
                picture_escape(scene->out, member_text(relation, "name"));
                fputc(')', scene->out);
            }
    fputs("\"];\n", scene->out);
}

/* An edge from its first atom to its last, labelled with those between. */
static void write_tuple(const Scene *scene, const char *name, const json_t *tuple)
{
    const size_t last = json_array_size(tuple) - 1;

    write_atom(scene, atom_at(tuple, last));
    if (last == 0)
        return;
    write_atom(scene, atom_at(tuple, 0));
    fputs("    ", scene->out);
    write_id(scene, atom_at(tuple, 0));
    fputs(" -> ", scene->out);
    write_id(scene, atom_at(tuple, last));
    fputs(" [label=\" ", scene->out);
    picture_escape(scene->out, name);
    for (size_t column = 1; column < last; column++) {
        fputs(" [", scene->out);
        picture_escape(scene->out, atom_at(tuple, column));
        fputc(']', scene->out);
    }
    fputs("\"];\n", scene->out);
}

static void write_state(const Scene *scene, const json_t *instance, size_t state)
{
    const json_t *relation, *tuple;
    size_t i, k;

    fprintf(scene->out, "  subgraph cluster_%zu {\n    style=%s; label=\"%s, %s ", scene->number,
            member_flag(instance, "assumed") ? "dashed" : "solid", member_text(instance, "id"),
            role_of(instance));
    picture_escape(scene->out, member_text(instance, "command"));
    if (json_is_integer(json_object_get(instance, "loop")))
        fprintf(scene->out, "\\nstate %zu", state);
    fputs("\";\n", scene->out);
    if (json_array_size(scene->relations) == 0)
        fprintf(scene->out, "    empty%zu [label=\"empty\" shape=plaintext];\n", scene->number);
    json_array_foreach (scene->relations, i, relation)
        json_array_foreach (json_object_get(relation, "tuples"), k, tuple)
            write_tuple(scene, member_text(relation, "name"), tuple);
    fputs("  }\n", scene->out);
}

char *instances_to_dot(const json_t *fix)
{
    char *text = NULL;
    size_t size, i, k;
    Scene scene = {must(open_memstream(&text, &size)), NULL, 0};
    const json_t *instance;

    fputs("digraph instances {\n"
          "  graph [fontname=\"Helvetica\" fontsize=10 pad=0.15];\n"
          "  node [shape=box fontname=\"Helvetica\" fontsize=11 height=0.3];\n"
          "  edge [fontname=\"Helvetica\" fontsize=10 arrowsize=0.7];\n",
          scene.out);
    json_array_foreach (json_object_get(fix, "instances"), i, instance)
        json_array_foreach (json_object_get(instance, "states"), k, scene.relations) {
            write_state(&scene, instance, k);
            scene.number++;
        }
    fputs("}\n", scene.out);
    fclose(scene.out);
    return must(text);
}
