/* What an edit leaves of the author's text, and what a search may take from it. */
#include "fixture.h"

#include <string.h>

#include "alloy/print.h"
#include "alloy/stock.h"
#include "model/each.h"

typedef const Expr *(*Edit)(Arena *arena, const Expr *body);

static const Expr *drop_first(Arena *arena, const Expr *body)
{
    return expr_splice(arena, body, 0, 1, 0, NULL);
}

static const Expr *drop_last(Arena *arena, const Expr *body)
{
    return expr_splice(arena, body, body->count - 1, 1, 0, NULL);
}

static const Expr *add_negation(Arena *arena, const Expr *body)
{
    const Expr *negation = expr_negate(arena, body->args[0]);

    return expr_splice(arena, body, body->count, 0, 1, &negation);
}

static const Expr *negate_last(Arena *arena, const Expr *body)
{
    return expr_with(arena, body, body->count - 1, expr_negate(arena, expr_last(body)));
}

static const Expr *loosen(Arena *arena, const Expr *body)
{
    return expr_with(arena, body, 0, expr_binary(arena, OP_OR, body->args[0], expr_last(body)));
}

void edits_keep_the_layout(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *before;
        Edit edit;
        const char *after;
    } cases[] = {
        {"\n\tsome A // why\n\tno f\n", drop_last, "\n\tsome A // why\n"},
        {"\n  some A\n  -- why\n  no f\n", drop_first, "\n  -- why\n  no f\n"},
        {" some A and no f ", drop_first, " no f "},
        {" some A and no f ", drop_last, " some A "},
        {"\n\tsome A // why\n", add_negation, "\n\tsome A // why\n\tno A\n"},
        {" some A ", add_negation, " some A and no A "},
        {" /* é😀 */ some A  (A . f)/**/in A ", negate_last,
         " /* é😀 */ some A  (A . f)/**/ not in A "},
        {" A<:f in iden ", negate_last, " A<:f not in iden "},
        {" let x = A | some x ", negate_last, " not let x = A | some x "},
        {" q[] ", negate_last, " not q[] "},
        {" some A and all a: A | a in a.f ", loosen,
         " (some A or all a: A | a in a.f) and all a: A | a in a.f "},
    };
    g_autoptr(GString) text = g_string_new("sig A { f: set A }\npred q {}\n");

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_string_append_printf(text, "pred p%zu {%s}\n", i, cases[i].before);
    for (int crlf = 0; crlf < 2; crlf++) {
        g_autoptr(Inquiry) inquiry = fixture_read(text->str);
        Spec *spec = inquiry->spec;

        for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
            g_autofree char *name = g_strdup_printf("p%zu", i);
            guint p = fixture_paragraph(spec, name);
            g_autofree char *printed =
                print_body(spec, p, cases[i].edit(&spec->arena, spec->original[p]));
            g_autoptr(GString) expected = g_string_new(cases[i].after);

            g_string_replace(expected, "\n", crlf ? "\r\n" : "\n", 0);
            assert_string_equal(printed, expected->str);
        }
        g_string_replace(text, "\n", "\r\n", 0);
    }
}

static char *list_stock(Spec *spec, const char *name)
{
    g_autoptr(Stock) stock = stock_new(spec, spec->original, fixture_paragraph(spec, name));
    GString *all = g_string_new(NULL);

    for (guint i = 0; i < stock->ingredients->len; i++) {
        g_autofree char *text =
            print_conjunct(spec, g_array_index(stock->ingredients, Ingredient, i).expr);

        g_string_append_printf(all, "%s;", text);
    }
    EACH (const Expr, callee, stock->callees)
        g_string_append_printf(all, "%s;", spec->paragraphs[callee->value].name);
    return g_string_free(all, FALSE);
}

void oracles_are_no_ingredients(void **state G_GNUC_UNUSED)
{
    g_autoptr(Inquiry) inquiry = fixture_read("sig A { f, g: set A }\n"
                                              "pred mine { some f.f }\n"
                                              "pred sibling { some f + g }\n"
                                              "/* darn: oracle */ private\n"
                                              "pred reference { some f & g and some aid }\n"
                                              "fun aid: set A { A.g }\n"
                                              "// darn: oracle\n"
                                              "fact { no f - g }\n"
                                              "pred leans { reference }\n"
                                              "pred twin { some g.g }\n"
                                              "pred expected { some ~g }\n"
                                              "assert same { mine iff reference and some ^g }\n"
                                              "check same\n"
                                              "check { mine iff twin }\n"
                                              "check { sibling or leans }\n"
                                              "run expected\n");
    Spec *spec = inquiry->spec;
    g_autofree char *stock = list_stock(spec, "mine");
    static const struct {
        const char *name;
        Standing standing;
    } standings[] = {{"mine", STANDING_EDITABLE},
                     {"reference", STANDING_ORACLE},
                     {"aid", STANDING_EXPECTATION},
                     {"expected", STANDING_EXPECTATION},
                     {"integer/plus", STANDING_LIBRARY}};

    assert_string_equal(stock, "A;f;g;iden;f.f;f + g;sibling;");
    for (gsize i = 0; i < G_N_ELEMENTS(standings); i++)
        assert_int_equal(spec->paragraphs[fixture_paragraph(spec, standings[i].name)].standing,
                         standings[i].standing);
}
