/* Samples for a parameter without a type, from what its function does with it. */
#include <string.h>

#include "lang/js/samples.h"
#include "model/each.h"
#include "syntax/expression.h"

enum { MOST_DEPTH = 3, MOST_HOPS = 3, MOST_MEMBERS = 24 };

/* What is known of one value. */
typedef struct Sketch Sketch;
struct Sketch {
    const char *type; /* that its members or operators demand; or NULL */
    const char *hint; /* that it probably has */
    GString *also;    /* a union of what it is tested for */
    gboolean sequence, tested, added;
    Sketch *item;
    GHashTable *members; /* Sketches by name */
    GPtrArray *order;    /* of those names */
    guint depth;
};

typedef struct {
    const char *names, *type;
} Sign;

static const Sign methods[] = {
    {"charAt charCodeAt codePointAt endsWith localeCompare match matchAll normalize padEnd "
     "padStart "
     "repeat replace replaceAll search split startsWith substr substring toLowerCase toUpperCase "
     "trim trimEnd trimStart",
     "string"},
    {"every fill filter find findIndex findLast flat flatMap forEach join map pop push reduce "
     "reduceRight reverse shift some sort splice unshift",
     "Array"},
    {"toFixed toPrecision", "float"},
    {"exec test", "RegExp"},
    {"getDate getDay getFullYear getHours getMonth getTime toISOString", "Date"},
    {"get set", "Map<string, number>"},
    {"add has", "Set<number>"},
    {0},
};

/* By the function that it is passed to. */
static const Sign consumers[] = {
    {"abs ceil floor max min pow round sign sqrt trunc isInteger repeat charAt charCodeAt slice "
     "substring fromCharCode",
     "number"},
    {"parseInt parseFloat test exec startsWith endsWith encodeURIComponent decodeURIComponent "
     "parse "
     "writeFileSync appendFileSync readFileSync",
     "string"},
    {"keys values entries assign", "Record<string, number>"},
    {0},
};

static const Sign names[] = {
    {"s str string text name word key path file url line input source src message msg label title "
     "prefix suffix sep separator char ch",
     "string"},
    {"i j n m x y num number count index idx size length len start end min max limit amount total "
     "price width height age",
     "number"},
    {"arr array list items values xs elements numbers nums", "Array"},
    {"options opts config settings obj object", "Record<string, number>"},
    {"fn cb callback func predicate", "Function"},
    {0},
};

static const char *look_up(const Sign *signs, Text name)
{
    while (signs->names != NULL && !text_among(name, signs->names))
        signs++;
    return signs->type;
}

static void sketch_free(gpointer data);

static Sketch *sketch_new(guint depth)
{
    Sketch *sketch = g_new0(Sketch, 1);

    sketch->also = g_string_new(NULL);
    sketch->members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, sketch_free);
    sketch->order = g_ptr_array_new();
    sketch->depth = depth;
    return sketch;
}

static void sketch_free(gpointer data)
{
    Sketch *sketch = data;

    g_string_free(sketch->also, TRUE);
    g_clear_pointer(&sketch->item, sketch_free);
    g_hash_table_unref(sketch->members);
    g_ptr_array_unref(sketch->order);
    g_free(sketch);
}

/* Both are NULL past the limits. */
static Sketch *item_of(Sketch *sketch)
{
    if (sketch->item == NULL && sketch->depth < MOST_DEPTH)
        sketch->item = sketch_new(sketch->depth + 1);
    return sketch->item;
}

static Sketch *member_of(Sketch *sketch, Text name)
{
    g_autofree char *key = text_copy(name);
    Sketch *member = g_hash_table_lookup(sketch->members, key);

    if (member == NULL && sketch->depth < MOST_DEPTH && sketch->order->len < MOST_MEMBERS) {
        member = sketch_new(sketch->depth + 1);
        member->hint = look_up(names, name);
        g_ptr_array_add(sketch->order, key);
        g_hash_table_insert(sketch->members, g_steal_pointer(&key), member);
    }
    return member;
}

static void demand(Sketch *sketch, const char *type)
{
    if (sketch != NULL && sketch->type == NULL)
        sketch->type = type;
}

static void allow(Sketch *sketch, Text type)
{
    g_string_append_printf(sketch->also, "|%.*s", TEXT_ARGS(type));
}

static const char *type_of_literal(const Node *node)
{
    static const struct {
        Roles roles;
        const char *type;
    } types[] = {{IS(NUMBER), "number"},
                 {IS(STRING) | IS(TEMPLATE), "string"},
                 {IS(BOOLEAN), "boolean"},
                 {IS(ARRAY), "Array"},
                 {IS(FUNCTION), "Function"}};

    for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
        if (node_is(node, types[i].roles))
            return types[i].type;
    return NULL;
}

static void study_use(Sketch *sketch, const Source *source, const Node *use, guint hops);

static void study_binding(Sketch *sketch, const Source *source, const Node *binding, guint hops)
{
    const Node *function = binding != NULL ? node_ancestor(binding, IS(FUNCTION)) : NULL;
    const Node *inner = js_binding(binding);

    if (sketch == NULL || function == NULL || hops > MOST_HOPS)
        return;
    if (node_is(node_parent(binding), IS(PATTERN)) &&
        node_child(node_parent(binding), SLOT_VALUE) != NULL) {
        demand(sketch, type_of_literal(node_child(node_parent(binding), SLOT_VALUE)));
        sketch->tested = TRUE;
    }
    if (node_is(binding, IS(NAME))) {
        Text name = source_text(source, binding);

        sketch->hint = sketch->hint != NULL ? sketch->hint : look_up(names, name);
        EACH_UNDER (use, function)
            if (node_is(use, IS(NAME)) && use > binding &&
                text_equal(source_text(source, use), name))
                study_use(sketch, source, use, hops);
    } else if (inner != NULL && inner->start == binding->start) {
        study_binding(sketch, source, inner, hops);
    } else if (source->text.data[binding->start] == '[') {
        demand(sketch, "Array");
        study_binding(item_of(sketch), source, inner, hops);
    } else if (source->text.data[binding->start] == '{') {
        EACH_CHILD (part, binding)
            if (source->text.data[part->start] != '.')
                study_binding(member_of(sketch, source_text(source, part + (part->size > 1))),
                              source, part->size > 1 ? js_binding(part) : part, hops);
    }
}

static const Node *nth_item(const Node *list, guint n)
{
    if (list == NULL || node_is(list, IS(NAME)))
        return n == 0 ? list : NULL;
    EACH_CHILD (child, list)
        if (n-- == 0)
            return child;
    return NULL;
}

static void study_member(Sketch *sketch, const Source *source, const Node *member, guint hops)
{
    Text name = source_text(source, node_child(member, SLOT_KEY));
    const char *type = member->slot == SLOT_CALLEE ? look_up(methods, name) : NULL;
    const Node *callback = nth_item(node_child(node_parent(member), SLOT_ARGUMENTS), 0);

    if (type != NULL) {
        demand(sketch, type);
        if (node_is(callback, IS(FUNCTION)) && g_str_equal(type, "Array"))
            study_binding(item_of(sketch), source,
                          nth_item(node_child(callback, SLOT_PARAMETERS),
                                   text_among(name, "reduce reduceRight")),
                          hops + 1);
    } else if (text_among(name, "length slice indexOf lastIndexOf includes concat at")) {
        sketch->sequence = TRUE;
    } else if (!text_among(name, "toString valueOf hasOwnProperty constructor")) {
        study_use(member_of(sketch, name), source, member, hops);
    }
}

static void study_binary(Sketch *sketch, const Source *source, const Node *use, const Node *binary,
                         guint hops)
{
    const Node *other = node_child(binary, use->slot == SLOT_LEFT ? SLOT_RIGHT : SLOT_LEFT);
    Text token = source_token(source, binary);
    const char *literal = type_of_literal(other);

    if (text_is(token, "instanceof")) {
        allow(sketch, source_text(source, other));
    } else if (text_among(token, "|| ??") && use->slot == SLOT_LEFT) {
        sketch->tested = TRUE;
        sketch->hint = literal != NULL ? literal : sketch->hint;
        study_use(sketch, source, binary, hops);
    } else if (text_among(token, "+ +=")) {
        sketch->added = TRUE;
        sketch->hint = sketch->hint != NULL ? sketch->hint : literal;
    } else if (expression_is(source, binary, OPERATOR_EQUALITY)) {
        if (node_is(other, IS(NULL) | IS(STRING)))
            allow(sketch, source_text(source, other));
        sketch->hint = literal != NULL ? literal : sketch->hint;
    } else if (!text_among(token, "&& || ?? = in")) {
        demand(sketch, node_is(other, IS(STRING)) ? "string" : "number");
    }
}

static void study_argument(Sketch *sketch, const Source *source, const Node *use, guint hops)
{
    const Node *call = node_parent(node_parent(use));
    Text callee = source_callee_name(source, call);
    guint position = 0;

    for (const Node *earlier = node_previous(use); earlier != NULL;
         earlier = node_previous(earlier))
        position++;
    if (text_is(callee, "isArray"))
        allow(sketch, text_of("Array"));
    if (text_is(callee, "isNaN"))
        sketch->hint = "number";
    EACH_UNDER (function, source->root) {
        if (node_is(function, IS(FUNCTION)) && callee.size > 0 && !node_holds(function, use) &&
            text_equal(source_function_name(source, function), callee)) {
            study_binding(sketch, source, nth_item(node_child(function, SLOT_PARAMETERS), position),
                          hops + 1);
            return;
        }
    }
    if (look_up(consumers, callee) != NULL && sketch->hint == NULL)
        sketch->hint = look_up(consumers, callee);
}

static void study_unary(Sketch *sketch, const Source *source, const Node *unary, guint hops)
{
    Text token = source_token(source, unary);
    const Node *named = node_child(node_parent(unary), SLOT_RIGHT);

    if (text_is(token, "typeof") && node_is(named, IS(STRING))) {
        allow(sketch, source_slice(source, named->start + 1, named->end - 1));
        sketch->tested = TRUE;
    } else if (text_is(token, "await")) {
        study_use(sketch, source, unary, hops);
    } else if (text_among(token, "- ~ ++ --")) {
        demand(sketch, "number");
    }
}

/* What a constructor stores, its class's methods use. */
static void study_stored(Sketch *sketch, const Source *source, const Node *target, guint hops)
{
    if (!node_is(target, IS(MEMBER)) || !node_is(target + 1, IS(SELF)) || hops > 0)
        return;
    EACH_UNDER (use, node_ancestor(target, IS(CLASS) | IS(MODULE)))
        if (node_is(use, IS(MEMBER)) && use != target &&
            text_equal(source_text(source, use), source_text(source, target)))
            study_use(sketch, source, use, hops + 1);
}

static void study_loop(Sketch *sketch, const Source *source, const Node *use, guint hops)
{
    const Node *variable = node_child(node_parent(use), SLOT_NAME);

    if (variable != NULL &&
        text_is(text_trim(source_slice(source, variable->end, use->start)), "in"))
        demand(sketch, "Record<string, number>");
    sketch->sequence = TRUE;
    study_binding(item_of(sketch), source, variable, hops + 1);
}

static void study_use(Sketch *sketch, const Source *source, const Node *use, guint hops)
{
    const Node *parent = node_parent(use);

    if (sketch == NULL)
        return;
    sketch->tested |= node_has(use, NODE_VALUE) && expression_is_tested(source, use);
    if (use->slot == SLOT_CALLEE) {
        demand(sketch, "Function");
    } else if (node_is(parent, IS(PARENTHESES) | IS(CAST))) {
        study_use(sketch, source, parent, hops);
    } else if (node_is(parent, IS(MEMBER))) {
        study_member(sketch, source, parent, hops);
    } else if (node_is(parent, IS(INDEX)) && use->slot == SLOT_OBJECT) {
        sketch->sequence = TRUE;
        study_use(item_of(sketch), source, parent, hops);
    } else if (node_is(parent, IS(ASSIGN)) && text_is(source_token(source, parent), "=")) {
        study_stored(sketch, source, node_child(parent, SLOT_LEFT), hops);
    } else if (node_is(parent, IS(BINARY) | IS(ASSIGN))) {
        study_binary(sketch, source, use, parent, hops);
    } else if (node_is(parent, IS(UNARY) | IS(UPDATE))) {
        study_unary(sketch, source, parent, hops);
    } else if (node_is(parent, IS(ARGUMENTS))) {
        study_argument(sketch, source, use, hops);
    } else if (node_is(parent, IS(DECLARATOR)) && use->slot == SLOT_VALUE) {
        study_binding(sketch, source, node_child(parent, SLOT_NAME), hops + 1);
    } else if (node_is(parent, IS(LOOP)) && use->slot == SLOT_VALUE) {
        study_loop(sketch, source, use, hops);
    } else if (node_is(parent, IS(SWITCH)) && node_is(use + use->size, IS(CASE))) {
        demand(sketch, type_of_literal(node_child(use + use->size, SLOT_VALUE)));
        EACH_CHILD (option, parent)
            if (node_is(option, IS(CASE)) && node_is(option + 1, IS(STRING) | IS(NUMBER)))
                allow(sketch, source_text(source, option + 1));
    } else if (source->text.data[parent->start] == '.') {
        sketch->sequence |= !node_is(node_parent(parent), IS(OBJECT));
    }
}

static const char *type_of(const Sketch *sketch)
{
    if (sketch->type != NULL || sketch->order->len > 0)
        return sketch->type;
    if (sketch->sequence)
        return sketch->hint != NULL && (g_str_equal(sketch->hint, "string") ||
                                        g_str_has_prefix(sketch->hint, "Record"))
                   ? sketch->hint
               : sketch->item != NULL && g_strcmp0(sketch->item->hint, "string") == 0
                   ? "string|string[]"
                   : "Array";
    if (sketch->hint != NULL)
        return sketch->hint;
    return sketch->tested && !sketch->added ? "boolean" : "number";
}

static json_t *draw(const Clues *clues, const Sketch *sketch);

/* Where most members are tested for, they are options, and any may be left out. */
static json_t *draw_records(const Clues *clues, const Sketch *sketch)
{
    json_t *members = json_object();
    guint tested = 0;

    EACH (const char, name, sketch->order) {
        const Sketch *member = g_hash_table_lookup(sketch->members, name);

        json_object_set_new(members, name, draw(clues, member));
        tested += member->tested;
    }

    json_t *records = js_sample_records(members, 2 * tested <= sketch->order->len);

    if (2 * tested > sketch->order->len)
        json_array_insert_new(records, 0, json_pack("{ss s{}}", "is", "record", "of"));
    return records;
}

static json_t *draw(const Clues *clues, const Sketch *sketch)
{
    const char *type = sketch != NULL ? type_of(sketch) : "number";
    json_t *samples;

    if (type == NULL) {
        samples = draw_records(clues, sketch);
    } else if (g_str_equal(type, "Array")) {
        samples = js_sample_lists(draw(clues, sketch->item));
    } else {
        samples = js_samples_of_type(clues, text_of(type));
    }
    if (sketch == NULL)
        return samples;

    json_auto_t *others = js_samples_of_type(clues, text_of(sketch->also->str));

    json_array_extend(samples, others);
    if (sketch->tested && (type == NULL || !text_among(text_of(type), "boolean number")))
        json_array_append_new(samples, json_pack("{ss}", "is", "absent"));
    /* What is asked for its `typeof` may be anything, and null passes for an object. */
    if (strstr(sketch->also->str, "|object") != NULL)
        json_array_append_new(samples, json_null());
    return samples;
}

json_t *js_samples_of_use(const Clues *clues, const Node *const bindings[2])
{
    Sketch *sketch = sketch_new(0);

    for (guint i = 0; i < 2; i++)
        study_binding(sketch, clues->sources[i], bindings[i], 0);

    json_t *samples = draw(clues, sketch);

    sketch_free(sketch);
    return samples;
}
