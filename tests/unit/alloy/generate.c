/* Random formulas from a grammar. In a rule, %F is a formula, %S a set, %R a binary and %T a
 * ternary relation, and %I an integer. %x and %y are new variables, which the parts after a `|` may
 * use. */
#include "fixture.h"

#include <string.h>

static const char preamble[] = "open util/ordering[Step]\n"
                               "open util/relation\n"
                               "abstract sig Item { link: set Item, weight: lone Int }\n"
                               "sig Box extends Item { holds: Step -> Item }\n"
                               "sig Toy extends Item { owner: lone Box }\n"
                               "sig Marked in Item {}\n"
                               "one sig Shelf { row: seq Item }\n"
                               "sig Step { at: set Item }\n"
                               "fun around[s: set univ]: set univ { s.link + link.s }\n"
                               "fun size[s: set univ]: Int { #s }\n"
                               "pred meets[a, b: set univ] { some a & b }\n";

static const char *const commands[] = {
    "no Item",
    "one Item and some link and some weight",
    "#Item = 3 and #link = 3 and no iden & link and #holds = 4 and some owner and #at = 3",
    "#Box = 2 and one Toy and #Item.weight = 3 and #Shelf.row = 3 and Item in Item.link",
    "link = ~link and #link = 4 and one Marked and all i: Item | some i.weight and i.weight < 0",
    "#Toy = 2 and owner in Toy -> one Box and #Marked = 2 and Item.weight = 0 + 7 and #at = 5",
    "#Item = 3 and link in Item one -> one Item and Item.weight = 2 + 3 and #holds > 5",
    "link = Item -> Item and #Item = 2 and at = Step -> Item and one Shelf.row",
};

/* The first LEAVES of each kind need no other part. */
enum { LEAVES = 6 };

// clang-format off
static const char *const sets[] = {
    "Item", "Box", "Toy", "Marked", "Step", "Item.weight",
    "univ", "none", "Int", "first", "last", "%I", "%S + %S", "%S - %S", "%S & %S", "%S.%R", "%R.%S",
    "%R[%S]", "%S.^%R", "%S.*%R", "{%x: %S | %F}", "around[%S]", "%S.around", "%F => %S else %S",
    "ordering/nexts[(%S + first) & Step]", "ordering/max[(%S + first) & Step]", "dom[%R]", "let %x = %S | %S",
    "Shelf.row.elems", "%S ++ %S", NULL};
static const char *const relations[] = {
    "link", "owner", "at", "weight", "Box.holds", "Shelf.row",
    "iden", "ordering/next", "ordering/prev", "integer/next", "~%R", "^%R", "*%R", "%R + %R",
    "%R - %R", "%R & %R", "%R ++ %R", "%R.%R", "%S -> %S", "%S <: %R", "%R :> %S", "%S.%T", "%T.%S",
    "{%x, %y: %S | %F}", "{disj %x, %y: %S | %F}", NULL};
static const char *const triples[] = {
    "holds", "holds", "row", "Box -> at", "link -> Step", "holds",
    "%T + %T", "%T ++ %T", "%R.%T", "%T.%R", "%S <: %T", "%T :> %S", NULL};
static const char *const integers[] = {
    "0", "1", "2", "-3", "7", "#link",
    "#%S", "#%R", "size[%S]", "sum (%S + Toy).weight", "sum %x: %S | %I", "plus[%I, %I]", "minus[%I, %I]",
    "mul[%I, %I]", "div[%I, %I]", "rem[%I, %I]", "plus[(%S + Toy).weight, %I]", "integer/max[(%S + Toy).weight]",
    "negate[%I]", "(%S + Toy).weight", "%F => %I else %I", "fun/max", "fun/min", "11", NULL};
static const char *const formulas[] = {
    "some link", "no owner", "Box in Marked", "lone Toy", "Item in Item.link", "one weight",
    "no %S", "some %S", "lone %S", "one %S", "some %R", "lone %R", "one %T", "%S in %S", "%S = %S",
    "%S not in %S", "%S != %S", "%R in %R", "%R = %R", "%T in %T", "%S in (one %S)", "%S in (lone %S)",
    "%S in (some %S)", "%R in %S -> lone %S", "%R in %S one -> some %S", "%R in %S lone -> one %S",
    "%T in %S -> (%S -> lone %S)", "%T in %R some -> %S", "%R in (seq %S)", "%I < %I", "%I <= %I",
    "%I > %I", "%I >= %I", "%I = %I", "%I != %I", "%I !< %I", "%I in %S", "not %F", "%F and %F",
    "%F or %F or %F", "%F implies %F", "%F iff %F", "%F => %F else %F", "{ %F %F }",
    "all %x: %S | %F", "some %x: %S | %F", "no %x: %S | %F", "one %x: %S | %F",
    "lone %x, %y: %S | %F", "all disj %x, %y: %S | %F", "one %x: %S, %y: %S | %F",
    "some %x: %S, %y: %x.link | %F", "all %x: %S { %F %F }", "let %x = %S | %F",
    "disj[%S, %S, %S]", "meets[%S, %S]", "acyclic[%R, %S]", "ordering/lt[(%S + first) & Step, last]",
    "pred/totalOrder[Item, Item - Item.link, link]", NULL};
// clang-format on

typedef struct {
    GRand *random;
    GString *out;
} Generator;

static const char *choose_rule(Generator *generator, char kind, int depth)
{
    const char *const *rules = kind == 'S'   ? sets
                               : kind == 'R' ? relations
                               : kind == 'T' ? triples
                               : kind == 'I' ? integers
                                             : formulas;
    int first = depth > 1 && kind == 'F' ? LEAVES : 0;

    return rules[g_rand_int_range(generator->random, first,
                                  depth > 0 ? (int)g_strv_length((GStrv)rules) : LEAVES)];
}

/* The variables v0 up to `bound` are in scope. */
static void generate(Generator *generator, char kind, int depth, int bound)
{
    if (kind == 'S' && bound > 0 && g_rand_int_range(generator->random, 0, 5) < 2) {
        g_string_append_printf(generator->out, "v%d",
                               g_rand_int_range(generator->random, 0, bound));
        return;
    }

    const char *rule = choose_rule(generator, kind, depth);
    int declared = (strstr(rule, "%x") != NULL) + (strstr(rule, "%y") != NULL), inner = bound;

    g_string_append_c(generator->out, '(');
    for (const char *at = rule; *at != '\0'; at++) {
        if (at > rule && strchr("|{", *at) != NULL)
            inner = bound + declared;
        if (*at != '%')
            g_string_append_c(generator->out, *at);
        else if (*++at == 'x' || *at == 'y')
            g_string_append_printf(generator->out, "v%d", bound + *at - 'x');
        else
            generate(generator, *at, depth - 1 - g_rand_int_range(generator->random, 0, 4) / 3,
                     inner);
    }
    g_string_append_c(generator->out, ')');
}

char *generate_model(GRand *random, guint count)
{
    Generator generator = {random, g_string_new(preamble)};

    for (guint i = 0; i < count; i++) {
        g_string_append_printf(generator.out, "pred p%u { ", i);
        generate(&generator, 'F', 2 + (int)i % 2, 0);
        g_string_append(generator.out, " }\n");
    }
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        g_string_append_printf(generator.out, "run { %s } for 3\n", commands[i]);
    return g_string_free(generator.out, FALSE);
}
