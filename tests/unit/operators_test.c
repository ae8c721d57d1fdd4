#include "code.h"

#include "model/each.h"
#include "repair/meaning.h"
#include "repair/operators.h"
#include "repair/schemata.h"

/* A failing test would show what each variable holds. Here its first letter says. */
static guint kinds_by_name(const char *text)
{
    static const char letters[] = "nsblofx"; /* in the order of the kinds' bits */
    const char *letter = strchr(letters, *text);

    return letter != NULL && strlen(text) <= 2 ? 1U << (letter - letters) : 0;
}

typedef struct {
    Code code;
    Ledger *ledger;
    Pantry *pantry;
    GPtrArray *suspicions, *candidates;
} Proposals;

static void suspicion_free(gpointer data)
{
    g_clear_pointer(&((Suspicion *)data)->terms, terms_free);
    g_free(data);
}

static void propose_at(Proposals *all, const Node *node, const char *green)
{
    Suspicion *suspicion = g_new0(Suspicion, 1);
    const Test *lead = ((TestFile *)all->ledger->files->pdata[0])->tests->pdata[0];
    g_auto(Proposer) proposer;

    *suspicion = (Suspicion){all->code.unit, node, .weight = 1};
    g_ptr_array_add(all->suspicions, suspicion);

    g_autoptr(GPtrArray) questions = terms_questions(suspicion);

    EACH (const char, question, questions)
        if (kinds_by_name(question) != 0)
            terms_learn(suspicion->terms, question, kinds_by_name(question), NULL);
    terms_conclude(suspicion->terms);
    proposer_init(&proposer, suspicion, lead, all->pantry, all->candidates);
    if (green != NULL) {
        g_autoptr(GBytes) bytes = g_bytes_new_static(green, strlen(green));

        propose_undoing(&proposer, bytes);
        return;
    }
    for (const Family *family = families; family->name != NULL; family++)
        family_propose(family, PORTION_ALL, &proposer);
}

static Proposals propose_all(const char *path, const char *text, const char *green)
{
    Proposals all = {code_open(path, text), ledger_new(), NULL,
                     g_ptr_array_new_with_free_func(suspicion_free),
                     g_ptr_array_new_with_free_func((GDestroyNotify)candidate_unref)};

    test_file_add(ledger_add(all.ledger, 0, "test.js"), "fails");
    all.pantry = pantry_new(all.code.codebase);
    EACH_UNDER (node, all.code.unit->source->root)
        if (node_has(node, NODE_STATEMENT) && !node_has(node, NODE_FROZEN) &&
            !node_is(node, IS(BLOCK) | IS(FUNCTION) | IS(CLASS)))
            propose_at(&all, node, green);
    return all;
}

static void proposals_clear(Proposals *all)
{
    g_ptr_array_unref(all->candidates);
    g_ptr_array_unref(all->suspicions);
    pantry_free(all->pantry);
    ledger_free(all->ledger);
    code_clear(&all->code);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Proposals, proposals_clear)

static Candidate *find(const Proposals *all, const char *text)
{
    const Source *source = all->code.unit->source;
    g_autoptr(GString) patched = g_string_new(NULL);
    Candidate *best = NULL;

    EACH (Candidate, candidate, all->candidates) {
        candidate_write(candidate, all->code.unit, 0, source->text.size, NULL, NULL,
                        g_string_truncate(patched, 0));
        if (g_str_equal(patched->str, text) && (best == NULL || candidate->prior > best->prior))
            best = candidate;
    }
    return best;
}

static char *in_function(const char *body)
{
    return g_strdup_printf("function f(n, n2, s, b, b2, l, o, x) {\n  %s\n}\n", body);
}

static void each_kind_of_slip_has_its_repair(void **state G_GNUC_UNUSED)
{
    static const char *const slips[][3] = {
        {"switch", "return n - n2;", "return n2 - n;"},
        {"parentheses", "return n + n2 / 2;", "return (n + n2) / 2;"},
        {"needless parentheses", "return (n + n2) * 2;", "return n + n2 * 2;"},
        {"off by one", "return l[n];", "return l[n - 1];"},
        {"off by one in a sum", "return l[n2 - n];", "return l[n2 - n - 1];"},
        {"boolean", "return true;", "return false;"},
        {"moved statement", "n++;\n  g(n);", "g(n);\n  n++;"},
        {"moved declaration", "const a = g();\n  const c = h();",
         "const c = h();\n  const a = g();"},
        {"AODU", "return -n;", "return n;"},
        {"AODS", "return l[n++];", "return l[n];"},
        {"AOIS", "return l[n];", "return l[n++];"},
        {"AOIU", "return n;", "return -n;"},
        {"AORB", "return n + n2;", "return n % n2;"},
        {"AORS", "n++;", "n--;"},
        {"AORS, prefix", "return n++;", "return ++n;"},
        {"ASRS", "n += 2;", "n *= 2;"},
        {"COD", "if (!b) g();", "if (b) g();"},
        {"COI", "if (b) g();", "if (!b) g();"},
        {"COR", "return b && b2;", "return b || b2;"},
        {"ROR", "return n < n2;", "return n !== n2;"},
        {"ROR, forced", "if (n < n2) g();", "if (true) g();"},
        {"SOR", "return n << 1;", "return n >>> 1;"},
        {"LOR", "return n & n2;", "return n ^ n2;"},
        {"LOI", "return n & n2;", "return n & ~n2;"},
        {"LOD", "return n & ~n2;", "return n & n2;"},
        {"CDL", "return n * 3;", "return n;"},
        {"ODL", "return b && b2;", "return b2;"},
        {"SDL", "g();\n  h();", "h();"},
        {"VDL", "return n + n2;", "return n;"},
        {"constant", "return n === 0x0A;", "return n === 0x0B;"},
        {"variable", "return n;", "return n2;"},
        {"member", "g(o.width);\n  return o.height;", "g(o.width);\n  return o.width;"},
        {"library function", "return Math.max(n, n2);", "return Math.min(n, n2);"},
        {"added clause", "if (b) g();", "if (b && n > 0) g();"},
        {"added clause, grouped", "if (b && n > 0) g();", "if (b && (n > 0 || b2)) g();"},
        {"replaced clause", "if (b) g();", "if (n < n2) g();"},
        {"guard", "return x.size;", "if (!x) return 0;\n  return x.size;"},
        {"guarded statement", "g();", "if (b) g();"},
        {"default", "return x;", "return x || [];"},
        {"optional chaining", "return x.size;", "return x?.size;"},
        {"wrapped value", "return s;", "return s.trim();"},
        {"unwrapped value", "return Math.abs(n);", "return n;"},
        {"swapped arguments", "g(n, s);", "g(s, n);"},
        {"added argument", "g(n);", "g(n, s);"},
        {"dropped argument", "g(n, s);", "g(n);"},
        {"added element", "g('c');\n  return ['a'];", "g('c');\n  return ['a', 'c'];"},
        {"added property", "return { n };", "return { n, s };"},
        {"inserted assignment", "g(b);", "g(b);\n  b = false;"},
        {"synthesis", "return n;", "return Math.min(n, n2);"},
        {"regular expression", "return /ab/.test(s);", "return /^ab$/.test(s);"},
        {"string", "return s + ',';", "return s + ', ';"},
        {"jump", "for (const a of l) { if (a) break; g(); }",
         "for (const a of l) { if (a) continue; g(); }"},
        {"needless calls", "return g(n) < g(n2);", "return n < n2;"},
        {"needless calls, grouped", "return g(n + 1) * g(n2);", "return (n + 1) * n2;"},
        {"forgotten return", "g(n);", "return g(n);"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(slips); i++) {
        g_autofree char *buggy = in_function(slips[i][1]);
        g_autofree char *fixed = in_function(slips[i][2]);
        g_auto(Proposals) all = propose_all("a.js", buggy, NULL);

        if (find(&all, fixed) == NULL)
            fail_msg("%s: nothing turns `%s` into `%s`", slips[i][0], slips[i][1], slips[i][2]);
    }
}

static void new_code_is_laid_out_like_the_file(void **state G_GNUC_UNUSED)
{
    g_auto(Proposals) all =
        propose_all("a.js",
                    "function f(x, b) {\r\n\tif (b) {\r\n\t\tg(\"a\")\r\n\t}\r\n\t// "
                    "why\r\n\treturn x.size\r\n}",
                    NULL);

    assert_non_null(
        find(&all, "function f(x, b) {\r\n\tif (b) {\r\n\t\tg(\"a\")\r\n\t}\r\n"
                   "\tif (!x) {\r\n\t\treturn \"\"\r\n\t}\r\n\t// why\r\n\treturn x.size\r\n}"));
}

static void a_siblings_statement_is_renamed_into_scope(void **state G_GNUC_UNUSED)
{
    g_auto(Proposals) all = propose_all(
        "a.js", "function e(l2) {\n  l2.sort();\n}\nfunction f(l) {\n  return l;\n}\n", NULL);

    assert_non_null(find(
        &all, "function e(l2) {\n  l2.sort();\n}\nfunction f(l) {\n  l.sort();\n  return l;\n}\n"));
}

static void each_method_level_operator_reaches_java(void **state G_GNUC_UNUSED)
{
    static const char *const slips[][3] = {
        {"AODS", "g(n++);", "g(n);"},
        {"AODU", "g(-n);", "g(n);"},
        {"AOIS", "g(n);", "g(n++);"},
        {"AOIU", "g(n);", "g(-n);"},
        {"AORB", "g(n + n2);", "g(n % n2);"},
        {"AORS", "n++;", "n--;"},
        {"ASRS", "n += 2;", "n /= 2;"},
        {"CDL", "g(n * 3);", "g(n);"},
        {"COD", "if (!b) g();", "if (b) g();"},
        {"COI", "if (s.isEmpty()) g();", "if (!s.isEmpty()) g();"},
        {"COR", "g(b && b2);", "g(b || b2);"},
        {"LOD", "g(~n);", "g(n);"},
        {"LOI", "g(n);", "g(~n);"},
        {"LOR", "g(n & n2);", "g(n ^ n2);"},
        {"ODL", "g(n - s.length());", "g(s.length());"},
        {"ROR", "g(n < n2);", "g(n != n2);"},
        {"SDL", "g(); g(n);", " g(n);"},
        {"SOR", "g(n >> 1);", "g(n >>> 1);"},
        {"VDL", "g(n + n2);", "g(n);"},
        {"a number's type", "g(2.0, 7L);", "g(3.0, 7L);"},
        {"a number's suffix", "g(2.0, 7L);", "g(2.0, 8L);"},
        {"a tolerance", "g(1e-9);", "g(1e-12);"},
        {"a neighbour's range",
         "for (int i = n; i < n2; i++) g(); for (int i = 0; i < 9; i++) g();",
         "for (int i = n; i < n2; i++) g(); for (int i = n; i < n2; i++) g();"},
        {"an analogy", "if (xSet != x) xSet.g(); if (b) ySet.g();",
         "if (xSet != x) xSet.g(); if (ySet != y) ySet.g();"},
    };
    const char *around =
        "class A { void f(int n, int n2, boolean b, boolean b2, String s) { %1 } }";

    for (gsize i = 0; i < G_N_ELEMENTS(slips); i++) {
        g_autoptr(GString) buggy = g_string_new(NULL);
        g_autoptr(GString) fixed = g_string_new(NULL);

        FILL(buggy, around, slips[i][1]);
        FILL(fixed, around, slips[i][2]);

        g_auto(Proposals) all = propose_all("A.java", buggy->str, NULL);

        if (find(&all, fixed->str) == NULL)
            fail_msg("%s: nothing turns `%s` into `%s`", slips[i][0], slips[i][1], slips[i][2]);
    }
}

/* What the compiler says of the class in propose_accessors(). */
static const char compiled[] =
    "{'types': {'Object': {'kinds': 16}, 'String': {'kinds': 2, 'is': ['Object']},"
    "           'Tint': {'kinds': 16}},"
    " 'members': [[{'name': 'label', 'type': 'Object'}, {'name': 'labels', 'type': 'String'},"
    "              {'name': 'RED', 'type': 'Tint', 'shared': true, 'constant': true},"
    "              {'name': 'CYAN', 'type': 'Tint', 'shared': true, 'constant': true},"
    "              {'name': 'PICK', 'type': 'Tint', 'shared': true}]],"
    " 'place': {'around': [{'members': 0}]},"
    " 'values': {'label': ['Object'], 'RED': ['Tint'], 's': ['String'], 's + label': ['String']}}";

static Proposals propose_accessors(Portion portion)
{
    Proposals all =
        propose_all("A.java", "class A { void f(String s) { g(s + label, RED); } }", NULL);
    Suspicion *suspicion = all.suspicions->pdata[0];
    const Test *lead = ((TestFile *)all.ledger->files->pdata[0])->tests->pdata[0];
    g_autofree char *text = g_strdelimit(g_strdup(compiled), "'", '"');
    json_auto_t *answer = json_loads(text, 0, NULL);
    json_auto_t *values = json_array();
    g_autoptr(Catalogue) catalogue = catalogue_new(answer);
    const Family *family = families;
    g_auto(Proposer) proposer;

    g_ptr_array_set_size(all.candidates, 0);
    g_clear_pointer(&suspicion->terms, terms_free);

    g_autoptr(GPtrArray) questions = typing_questions(suspicion);

    EACH (const char, question, questions) {
        json_t *value = json_object_get(json_object_get(answer, "values"), question);

        json_array_append(values, value != NULL ? value : json_null());
    }
    typing_learn(suspicion, lead, catalogue, questions, values, json_object_get(answer, "place"));
    while (family->mutate != change_accessor)
        family++;
    proposer_init(&proposer, suspicion, lead, all.pantry, all.candidates);
    family_propose(family, portion, &proposer);
    return all;
}

static guint count_same(const Proposals *all, const Candidate *wanted)
{
    guint count = 0;

    EACH (const Candidate, candidate, all->candidates)
        count += candidate->id == wanted->id;
    return count;
}

static void each_candidate_is_in_one_portion(void **state G_GNUC_UNUSED)
{
    g_auto(Proposals) all = propose_accessors(PORTION_ALL);
    g_auto(Proposals) likelier = propose_accessors(PORTION_LIKELIER);
    g_auto(Proposals) rest = propose_accessors(PORTION_REST);

    /* Its name is likely, and its type is not. */
    assert_non_null(find(&rest, "class A { void f(String s) { g(s + labels, RED); } }"));
    EACH (const Candidate, candidate, all.candidates)
        assert_int_equal(count_same(&likelier, candidate) + count_same(&rest, candidate), 1);
}

static void a_constant_is_mostly_taken_for_another(void **state G_GNUC_UNUSED)
{
    g_auto(Proposals) all = propose_accessors(PORTION_ALL);
    const Candidate *peer = find(&all, "class A { void f(String s) { g(s + label, CYAN); } }");
    const Candidate *variable = find(&all, "class A { void f(String s) { g(s + label, PICK); } }");

    assert_true(peer != NULL && variable != NULL && peer->prior > 2 * variable->prior);
}

/* Each row is a body, and two of its edits, the first far likelier. */
static void a_name_is_chosen_by_its_place(void **state G_GNUC_UNUSED)
{
    static const char *const rows[][3] = {
        {"if (n) g(s, b);", "if (b) g(s, b);", "if (s) g(s, b);"},
        {"g(o.width_px, o.depth); const width = o.size;",
         "g(o.width_px, o.depth); const width = o.width_px;",
         "g(o.width_px, o.depth); const width = o.depth;"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *buggy = in_function(rows[i][0]);
        g_autofree char *likely = in_function(rows[i][1]);
        g_autofree char *other = in_function(rows[i][2]);
        g_auto(Proposals) all = propose_all("a.js", buggy, NULL);

        assert_true(find(&all, likely)->prior > 1.5 * find(&all, other)->prior);
    }
}

static void any_part_of_an_edit_can_be_undone(void **state G_GNUC_UNUSED)
{
    const char *green = "function f(a) {\n  g(1, 2);\n  h();\n  return a;\n}\n";
    g_auto(Proposals) all = propose_all("a.js", "function f(a) {\n  g(3, 4);\n  h();\n}\n", green);
    const Candidate *token = find(&all, "function f(a) {\n  g(1, 4);\n  h();\n}\n");
    const Candidate *whole = find(&all, green);

    assert_non_null(find(&all, "function f(a) {\n  g(3, 4);\n  h();\n  return a;\n}\n"));
    assert_true(token != NULL && whole != NULL && token->prior > whole->prior);
}

/* Each slip comes with a second edit on its line, which is to stay. */
static void what_is_undone_has_its_old_spacing(void **state G_GNUC_UNUSED)
{
    static const char *const slips[][2] = {
        {"return n;", "return (n);"},
        {"return n;", "return(n);"},
        {"return n;", "return -n;"},
        {"return -n;", "return n;"},
        {"return s in o;", "return s<o;"},
        {"return s<o;", "return s in o;"},
        {"return typeof x;", "return!x;"},
        {"return n + 1 > n2;", "return n > n2;"},
        {"return n > n2;", "return n + 1 > n2;"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(slips); i++) {
        const char *shape = "function f() {\n  g(%1); %2\n}\n";
        g_autoptr(GString) green = g_string_new(NULL);
        g_autoptr(GString) saved = g_string_new(NULL);
        g_autoptr(GString) mended = g_string_new(NULL);

        FILL(green, shape, "1", slips[i][0]);
        FILL(saved, shape, "2", slips[i][1]);
        FILL(mended, shape, "2", slips[i][0]);

        g_auto(Proposals) all = propose_all("a.js", saved->str, green->str);

        if (find(&all, mended->str) == NULL)
            fail_msg("`%s` is not undone to `%s`", slips[i][1], slips[i][0]);
    }
}

static void undoing_a_token_leaves_the_next_margin(void **state G_GNUC_UNUSED)
{
    g_auto(Proposals) all = propose_all("a.js", "function f() {\n  g = 3\n    h = 4\n}\n",
                                        "function f() {\n  g = 1\n  h = 2\n}\n");

    assert_non_null(find(&all, "function f() {\n  g = 1\n    h = 4\n}\n"));
}

static void an_oracle_is_neither_edited_nor_used(void **state G_GNUC_UNUSED)
{
    g_auto(Proposals) all = propose_all("a.js",
                                        "// darn: oracle\nfunction fq(n) { return n * 4321; "
                                        "}\nfunction f(n) { return g(n) + 1; }\n",
                                        NULL);

    assert_true(all.candidates->len > 20);
    EACH (const Candidate, candidate, all.candidates) {
        assert_true(EDIT_AT(candidate, 0)->start > code_node(&all.code, "n * 4321")->end);
        assert_null(strstr(EDIT_AT(candidate, 0)->text, "fq"));
        assert_null(strstr(EDIT_AT(candidate, 0)->text, "4321"));
    }
}

static void equivalent_patches_mean_the_same(void **state G_GNUC_UNUSED)
{
    g_auto(Proposals) all = propose_all("a.js", "function f(n, n2) { return n < n2; }", NULL);
    Hash inclusive = meaning_of(find(&all, "function f(n, n2) { return n <= n2; }"));

    assert_true(inclusive == meaning_of(find(&all, "function f(n, n2) { return n < n2 + 1; }")));
    assert_true(inclusive == meaning_of(find(&all, "function f(n, n2) { return n - 1 < n2; }")));
    assert_true(inclusive != meaning_of(find(&all, "function f(n, n2) { return n < n2 - 1; }")));
    assert_true(inclusive != meaning_of(find(&all, "function f(n, n2) { return n >= n2; }")));
}

/* A seeded sample of the candidates one by one, and all of them as schemata. */
static void every_candidate_parses(void **state G_GNUC_UNUSED)
{
    g_auto(Proposals) all = propose_all(
        "a.tsx",
        "const LIMIT = 2 ** 8, l = [1, -2]\n"
        "export class C extends B {\n"
        "  constructor(private n: number) { super(n); this.n = -n }\n"
        "  async m(s?: string, o = { k: 1 }) {\n"
        "    outer: for (let n = 0; n < LIMIT; n++) if (s ?? o.k) continue outer; else break\n"
        "    switch (typeof s) { case 'a': return <b x={s}>{`t${s}`}</b>; default: o.k-- }\n"
        "    do await g(...l, s!.length as number); while (!(s && o))\n"
        "    return l.map((n) => n ? { n } : null)?.[0]\n"
        "  }\n"
        "}\n",
        NULL);
    g_autoptr(GPtrArray) switched = g_ptr_array_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    assert_true(all.candidates->len > 2000);
    EACH (Candidate, candidate, all.candidates) {
        if (!schemata_needs_own(candidate))
            g_ptr_array_add(switched, candidate);
        if (g_rand_double(random) < 0.03 + candidate->prior * 20) {
            g_autoptr(GPtrArray) patch = candidate_patch(candidate);

            assert_parses(&all.code, ((Change *)patch->pdata[0])->after);
        }
    }

    g_autoptr(Schemata) schemata =
        schemata_new(all.code.codebase, (Candidate *const *)switched->pdata, switched->len);
    const Scene *scene = schemata_scene(schemata);
    g_autoptr(GBytes) text =
        scene_read(scene, version_find(scene_version(scene), "a.tsx"), all.code.root, NULL);

    assert_parses(&all.code, text);
}

static char *in_python(const char *body)
{
    return g_strdup_printf("def f(n, n2, s, b, l, o, x):\n\t%s\n", body);
}

static void pythons_slips_have_their_repairs(void **state G_GNUC_UNUSED)
{
    static const char *const slips[][2] = {
        {"return 0 <= n <= n2", "return 0 <= n < n2"},
        {"return x is None", "return x is not None"},
        {"return n<l", "return n in l"},
        {"return b and n == 1", "return not (b and n == 1)"},
        {"return l[:n]", "return l[n:]"},
        {"return l[n]", "return l[:n]"},
        {"return l[n:]", "return l[n:n2]"},
        {"return [i for i in l]", "return [i for i in l if i > n]"},
        {"return [i for i in l if i]", "return [i for i in l]"},
        {"return any(i for i in l)", "return all(i for i in l)"},
        {"return n, n2", "return n2, n"},
        {"n, n2 = l", "n2, n = l"},
        {"g(a=n, c=n2)", "g(a=n2, c=n)"},
        {"g(a=n)", "g(s, a=n)"},
        {"g(n, a=1)\n\tg(s)", "g(n, a=1)\n\tg(s, a=1)"},
        {"return {}", "return {'s': s}"},
        {"return r'''A'''", "return r'''a'''"},
        {"return re.match(r'(?P<a>/)b', s)", "return re.match(r'(?P<a>/)b$', s)"},
        {"g(n)", "n += 1\n\tg(n)"},
        {"return x.a  # b", "if x is None:\n\t\treturn None\n\treturn x.a  # b"},
        {"for i in l:\n\t\tg(i)\n\t\treturn n", "for i in l:\n\t\tg(i)\n\treturn n"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(slips); i++) {
        g_autofree char *wrong = in_python(slips[i][0]);
        g_autofree char *right = in_python(slips[i][1]);
        g_auto(Proposals) all = propose_all("a.py", wrong, NULL);

        if (find(&all, right) == NULL)
            fail_msg("nothing turns `%s` into `%s`", slips[i][0], slips[i][1]);
    }
}

/* Either would change what the rest of the function means, and so spoil its whole batch. */
static void no_candidate_makes_a_global_local_or_a_function_a_generator(void **state G_GNUC_UNUSED)
{
    g_auto(Proposals) all = propose_all(
        "a.py", "n = 0\ndef g(l):\n  n = 1\n  yield l\ndef f(l):\n  h(n)\n  h(l)\n", NULL);
    const Node *function = code_node(&all.code, "def f");
    guint inside = 0;

    EACH (const Candidate, candidate, all.candidates) {
        const Edit *edit = EDIT_AT(candidate, 0);

        if (!node_holds(function, candidate->suspicion->node))
            continue;
        inside++;
        assert_false(g_regex_match_simple("\\bn [-+]?= |yield", edit->text, 0, 0));
    }
    assert_true(inside > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_slip_has_its_repair),
        cmocka_unit_test(new_code_is_laid_out_like_the_file),
        cmocka_unit_test(a_siblings_statement_is_renamed_into_scope),
        cmocka_unit_test(each_method_level_operator_reaches_java),
        cmocka_unit_test(each_candidate_is_in_one_portion),
        cmocka_unit_test(a_constant_is_mostly_taken_for_another),
        cmocka_unit_test(a_name_is_chosen_by_its_place),
        cmocka_unit_test(any_part_of_an_edit_can_be_undone),
        cmocka_unit_test(what_is_undone_has_its_old_spacing),
        cmocka_unit_test(undoing_a_token_leaves_the_next_margin),
        cmocka_unit_test(an_oracle_is_neither_edited_nor_used),
        cmocka_unit_test(equivalent_patches_mean_the_same),
        cmocka_unit_test(every_candidate_parses),
        cmocka_unit_test(pythons_slips_have_their_repairs),
        cmocka_unit_test(no_candidate_makes_a_global_local_or_a_function_a_generator),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
