/* What Java's candidates are made of. */
#include "lang/java/java.h"

#include "lang/shorthand.h"

enum { OR = 3, AND, BIT_OR, BIT_XOR, BIT_AND, EQUALITY, ORDER, SHIFT, SUM, PRODUCT };

static const Operator operators[] = {
    C_LIKE_OPERATORS,
    {"^", OPERATOR_BITWISE, BIT_XOR, 0, TRUE, 0.7, "&", NULL},
    {"<<", OPERATOR_SHIFT, SHIFT, 0, FALSE, 1, ">>", NULL},
    {">>", OPERATOR_SHIFT, SHIFT, 0, FALSE, 1, "<< >>>", NULL},
    {">>>", OPERATOR_SHIFT, SHIFT, 0, FALSE, 0.7, ">>", NULL},
    {"instanceof", OPERATOR_OTHER, ORDER, 0, FALSE, 0, "", NULL},
    {"++", OPERATOR_UPDATE, UNARY, 0, FALSE, 1, "--", NULL},
    {"--", OPERATOR_UPDATE, UNARY, 0, FALSE, 1, "++", NULL},
    {"=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 1, "+=", NULL},
    C_LIKE_ASSIGNMENTS,
    {"|=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 0.05, "&= ^=", NULL},
    {"&=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 0.04, "|= ^=", NULL},
    {"^=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 0.02, "|= &=", NULL},
    {"<<=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 0.01, ">>=", NULL},
    {">>=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 0.01, "<<= >>>=", NULL},
    {">>>=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 0.01, ">>=", NULL},
    {0},
};

static const Idiom constants[] = {
    {"0", .gives = NUMBER, .binds = ATOM, .commonness = 0.95},
    {"1", .gives = NUMBER, .binds = ATOM, .commonness = 0.7},
    {"-1", .gives = NUMBER, .binds = UNARY, .commonness = 0.5},
    {"\"\"", .gives = STRING, .binds = ATOM, .commonness = 0.9},
    {"true", .gives = BOOLEAN, .binds = ATOM, .commonness = 0.9},
    {"false", .gives = BOOLEAN, .binds = ATOM, .commonness = 1},
    {"null", .gives = NOTHING, .binds = ATOM, .commonness = 0.9},
    {0},
};

/* Each is followed by its negation. An object's own tests come from the compiler. */
static const Idiom predicates[] = {
    {"%1 == 0", NUMBER, 0, BOOLEAN, EQUALITY, EQUALITY, 0.45},
    {"%1 != 0", NUMBER, 0, BOOLEAN, EQUALITY, EQUALITY, 0.3},
    {"%1 > 0", NUMBER, 0, BOOLEAN, ORDER, ORDER, 0.45},
    {"%1 <= 0", NUMBER, 0, BOOLEAN, ORDER, ORDER, 0.2},
    {"%1 < 0", NUMBER, 0, BOOLEAN, ORDER, ORDER, 0.4},
    {"%1 >= 0", NUMBER, 0, BOOLEAN, ORDER, ORDER, 0.35},
    {"%1 > 1", NUMBER, 0, BOOLEAN, ORDER, ORDER, 0.2},
    {"%1 <= 1", NUMBER, 0, BOOLEAN, ORDER, ORDER, 0.12},
    {"%1 == 1", NUMBER, 0, BOOLEAN, EQUALITY, EQUALITY, 0.12},
    {"%1 != 1", NUMBER, 0, BOOLEAN, EQUALITY, EQUALITY, 0.08},
    {"Double.isNaN(%1)", NUMBER, 0, BOOLEAN, ATOM, ITEM, 0.08},
    {"!Double.isNaN(%1)", NUMBER, 0, BOOLEAN, UNARY, ITEM, 0.08},
    {"Double.isInfinite(%1)", NUMBER, 0, BOOLEAN, ATOM, ITEM, 0.05},
    {"!Double.isInfinite(%1)", NUMBER, 0, BOOLEAN, UNARY, ITEM, 0.05},
    {"%1.isEmpty()", STRING, 0, BOOLEAN, ATOM, ATOM, 0.35},
    {"!%1.isEmpty()", STRING, 0, BOOLEAN, UNARY, ATOM, 0.35},
    {"%1.length == 0", LIST, 0, BOOLEAN, EQUALITY, ATOM, 0.35},
    {"%1.length > 0", LIST, 0, BOOLEAN, ORDER, ATOM, 0.35},
    {"%1.length > 1", LIST, 0, BOOLEAN, ORDER, ATOM, 0.12},
    {"%1.length <= 1", LIST, 0, BOOLEAN, ORDER, ATOM, 0.08},
    {"%1.equals(%2)", STRING, STRING, BOOLEAN, ATOM, ATOM, 0.25},
    {"!%1.equals(%2)", STRING, STRING, BOOLEAN, UNARY, ATOM, 0.25},
    {"%1.startsWith(%2)", STRING, STRING, BOOLEAN, ATOM, ATOM, 0.08},
    {"!%1.startsWith(%2)", STRING, STRING, BOOLEAN, UNARY, ATOM, 0.08},
    {0},
};

static const Idiom wrappers[] = {
    {"Math.abs(%1)", NUMBER, 0, NUMBER, ATOM, ITEM, 0.7},
    {"Math.max(0, %1)", NUMBER, 0, NUMBER, ATOM, ITEM, 0.6},
    {"Math.floor(%1)", NUMBER, 0, NUMBER, ATOM, ITEM, 0.15},
    {"Math.ceil(%1)", NUMBER, 0, NUMBER, ATOM, ITEM, 0.15},
    {"Math.round(%1)", NUMBER, 0, NUMBER, ATOM, ITEM, 0.2},
    {"Math.sqrt(%1)", NUMBER, 0, NUMBER, ATOM, ITEM, 0.15},
    {"String.valueOf(%1)", NUMBER | OBJECT, 0, STRING, ATOM, ITEM, 0.2},
    {"%1.trim()", STRING, 0, STRING, ATOM, ATOM, 1},
    {"%1.toLowerCase()", STRING, 0, STRING, ATOM, ATOM, 0.8},
    {"%1.toUpperCase()", STRING, 0, STRING, ATOM, ATOM, 0.4},
    {"%1.substring(1)", STRING, 0, STRING, ATOM, ATOM, 0.25},
    {"%1.length", LIST, 0, NUMBER, ATOM, ATOM, 0.5},
    {0},
};

static const Idiom combiners[] = {
    {"%1 + %2", NUMBER, NUMBER, NUMBER, SUM, SUM + 1, 1},
    {"%1 - %2", NUMBER, NUMBER, NUMBER, SUM, SUM + 1, 1},
    {"%1 * %2", NUMBER, NUMBER, NUMBER, PRODUCT, PRODUCT + 1, 0.5},
    {"%1 / %2", NUMBER, NUMBER, NUMBER, PRODUCT, PRODUCT + 1, 0.3},
    {"%1 % %2", NUMBER, NUMBER, NUMBER, PRODUCT, PRODUCT + 1, 0.2},
    {"Math.min(%1, %2)", NUMBER, NUMBER, NUMBER, ATOM, ITEM, 0.8},
    {"Math.max(%1, %2)", NUMBER, NUMBER, NUMBER, ATOM, ITEM, 0.8},
    {"%1 + %2", STRING, STRING, STRING, SUM, SUM + 1, 0.5},
    {"%2 + %1", STRING, STRING, STRING, SUM, SUM + 1, 0.5},
    {"%1.substring(%2)", STRING, NUMBER, STRING, ATOM, ATOM, 0.2},
    {"%1.substring(0, %2)", STRING, NUMBER, STRING, ATOM, ATOM, 0.2},
    {"%2[%1]", NUMBER, LIST, KIND_ANY, ATOM, ATOM, 0.4},
    {0},
};

static const Idiom bounds[] = {
    {"Math.min(%1, %2)", NUMBER, NUMBER, NUMBER, ATOM, ITEM, 1},
    {"Math.max(%1, %2)", NUMBER, NUMBER, NUMBER, ATOM, ITEM, 1},
    {0},
};

static const Idiom properties[] = {{0}};

static const char *const kin[] = {
    "min max",
    "floor ceil round rint",
    "sin cos tan",
    "MIN_VALUE MAX_VALUE",
    "POSITIVE_INFINITY NEGATIVE_INFINITY NaN",
    "indexOf lastIndexOf",
    "startsWith endsWith contains equals",
    "equals equalsIgnoreCase",
    "toLowerCase toUpperCase",
    "replace replaceAll replaceFirst",
    "add addAll",
    "addFirst addLast push",
    "pollFirst pollLast",
    "peek poll pop",
    "containsKey containsValue",
    "keySet values",
    "put putIfAbsent",
    "anyMatch allMatch noneMatch",
    "before after",
    "isBefore isAfter",
    NULL,
};

static const char *const missing_value[] = {"NullPointerException", NULL};

static const WideType wide[] = {
    {"long", "%1L", 4, FALSE},
    {"double", "%1.0", 6, TRUE},
    {0},
};

static const char *const copies[] = {
    "List ArrayList Collection",
    "new ArrayList<>(%1)",
    "Set HashSet",
    "new HashSet<>(%1)",
    "Map HashMap",
    "new HashMap<>(%1)",
    NULL,
};

/* Class literals, method references, unions and `var` stand where types do, and have no arrays. */
static char *sample(Text type)
{
    g_autoptr(GString) name = g_string_new_len(type.data, (gssize)type.size);

    g_string_replace(name, "<>", "", 0);
    if (strpbrk(name->str, ":|@") != NULL || g_str_has_suffix(name->str, ".class") ||
        text_among(type, "var void"))
        return g_strdup("$unknown");
    return g_strdup_printf("((%s[]) null)[0]", name->str);
}

/* The JVM says `because "this.name" is null`, or `because the return value of "A.name()" is`. */
static gboolean blames(const char *message, const char *text)
{
    const char *because = strstr(message, " because ");
    gsize end = g_str_has_suffix(text, ")") ? (gsize)(strrchr(text, '(') - text) : strlen(text);
    gsize start = end;

    if (because == NULL)
        return TRUE;
    while (start > 0 && text[start - 1] != '.')
        start--;

    g_autofree char *name =
        g_strdup_printf("%.*s%c", (int)(end - start), text + start, text[end] == '(' ? '(' : '"');
    const char *at = strstr(because, name);

    return at != NULL && strchr(".\"", at[-1]) != NULL;
}

static const TypeWords types = {
    .cast = "(%1) %2",
    .construct = "new %1(%2)",
    .empty_list = "new %1[0]",
    .unless_missing = "%1 == null ? %2 : %3",
    .same_contents = {"%1.equals(%2)", 0, 0, BOOLEAN, ATOM, ATOM, 1},
    .same_items = {"Arrays.equals(%1, %2)", 0, 0, BOOLEAN, ATOM, ITEM, 1},
    .is_instance = {"%1 instanceof %2", 0, 0, BOOLEAN, ORDER, ORDER, 1},
    .wide = wide,
    .shared = "static",
    .constant = "final",
    .nothing = "null",
    .copy = "clone",
    .equals = "equals",
    .copies = copies,
    .measures = "length size isEmpty",
    .mutators = "add addAll append clear close flush offer push put remove reset",
    .miscast = "ClassCastException",
    .is_pure = java_is_pure,
    .blames = blames,
    .sample = sample,
};

const Vocabulary java_vocabulary = {
    .operators = operators,
    .types = &types,
    .not = "!",
    .and = "&&",
    .or = "||",
    .equal = "==",
    .unequal = "!=",
    .yes = "true",
    .no = "false",
    .self = "this",
    .booleans = {"true", "false"},
    .if_head = "if (%1)",
    .return_value = "return %1",
    .return_nothing = "return",
    .break_loop = "break",
    .continue_loop = "continue",
    .assign = "%1 = %2",
    .nothing = "{}",
    .terminator = ";",
    .continuers = "([+-/",
    .comments = (const char *const[]){"//", "\n", "/*", "*/", NULL},
    .constants = constants,
    .predicates = predicates,
    .wrappers = wrappers,
    .combiners = combiners,
    .bounds = bounds,
    .properties = properties,
    .kin = kin,
    .missing_value = missing_value,
    .library = "java",
};
