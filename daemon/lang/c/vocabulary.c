/* What the candidates for C are made of. A `char *` counts as a string, and any other pointer as a
 * list. */
#include "lang/c/c.h"

#include "lang/shorthand.h"

enum { OR = 3, AND, BIT_OR, BIT_XOR, BIT_AND, EQUALITY, ORDER, SHIFT, SUM, PRODUCT };

#define POINTER (KIND_STRING | KIND_LIST)

static const Operator operators[] = {
    C_LIKE_OPERATORS,
    {"^", OPERATOR_BITWISE, BIT_XOR, 0, TRUE, 0.7, "& |", NULL},
    {"<<", OPERATOR_SHIFT, SHIFT, 0, FALSE, 1, ">> <", NULL},
    {">>", OPERATOR_SHIFT, SHIFT, 0, FALSE, 1, "<< >", NULL},
    {"++", OPERATOR_UPDATE, UNARY, 0, FALSE, 1, "--", NULL},
    {"--", OPERATOR_UPDATE, UNARY, 0, FALSE, 1, "++", NULL},
    {"=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 1, "+= |=", NULL},
    C_LIKE_ASSIGNMENTS,
    {"|=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 0.4, "&= ^= =", NULL},
    {"&=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 0.2, "|= ^=", NULL},
    {"^=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 0.1, "|= &=", NULL},
    {"<<=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 0.05, ">>=", NULL},
    {">>=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 0.05, "<<=", NULL},
    {0},
};

static const Idiom constants[] = {
    {"0", .gives = NUMBER, .binds = ATOM, .commonness = 1},
    {"1", .gives = NUMBER, .binds = ATOM, .commonness = 0.8},
    {"-1", .gives = NUMBER, .binds = UNARY, .commonness = 0.7},
    {"NULL", .gives = KIND_NOTHING, .binds = ATOM, .commonness = 0.9},
    {"\"\"", .gives = STRING, .binds = ATOM, .commonness = 0.2},
    {0},
};

/* Each is followed by its negation. */
static const Idiom predicates[] = {
    {"%1 == NULL", POINTER, 0, BOOLEAN, EQUALITY, EQUALITY, 0.7},
    {"%1 != NULL", POINTER, 0, BOOLEAN, EQUALITY, EQUALITY, 0.7},
    {"%1 == 0", NUMBER, 0, BOOLEAN, EQUALITY, EQUALITY, 0.5},
    {"%1 != 0", NUMBER, 0, BOOLEAN, EQUALITY, EQUALITY, 0.35},
    {"%1 > 0", NUMBER, 0, BOOLEAN, ORDER, ORDER, 0.45},
    {"%1 <= 0", NUMBER, 0, BOOLEAN, ORDER, ORDER, 0.2},
    {"%1 < 0", NUMBER, 0, BOOLEAN, ORDER, ORDER, 0.45},
    {"%1 >= 0", NUMBER, 0, BOOLEAN, ORDER, ORDER, 0.35},
    {"%1 > 1", NUMBER, 0, BOOLEAN, ORDER, ORDER, 0.15},
    {"%1 <= 1", NUMBER, 0, BOOLEAN, ORDER, ORDER, 0.1},
    {"%1 == -1", NUMBER, 0, BOOLEAN, EQUALITY, EQUALITY, 0.12},
    {"%1 != -1", NUMBER, 0, BOOLEAN, EQUALITY, EQUALITY, 0.12},
    {"*%1 == '\\0'", STRING, 0, BOOLEAN, EQUALITY, UNARY, 0.35},
    {"*%1 != '\\0'", STRING, 0, BOOLEAN, EQUALITY, UNARY, 0.35},
    {"strcmp(%1, %2) == 0", STRING, STRING, BOOLEAN, EQUALITY, ITEM, 0.15},
    {"strcmp(%1, %2) != 0", STRING, STRING, BOOLEAN, EQUALITY, ITEM, 0.15},
    {0},
};

static const Idiom wrappers[] = {
    {"*%1", POINTER, 0, KIND_ANY, UNARY, UNARY, 0.6},
    {"abs(%1)", NUMBER, 0, NUMBER, ATOM, ITEM, 0.4},
    {"fabs(%1)", NUMBER, 0, NUMBER, ATOM, ITEM, 0.15},
    {"(unsigned char)%1", NUMBER, 0, NUMBER, UNARY, UNARY, 0.3},
    {"(double)%1", NUMBER, 0, NUMBER, UNARY, UNARY, 0.3},
    {"(long long)%1", NUMBER, 0, NUMBER, UNARY, UNARY, 0.2},
    {"(unsigned long long)%1", NUMBER, 0, NUMBER, UNARY, UNARY, 0.15},
    {"tolower(%1)", NUMBER, 0, NUMBER, ATOM, ITEM, 0.1},
    {"strlen(%1)", STRING, 0, NUMBER, ATOM, ITEM, 0.4},
    {"strdup(%1)", STRING, 0, STRING, ATOM, ITEM, 0.2},
    {0},
};

static const Idiom combiners[] = {
    {"%1 + %2", NUMBER | POINTER, NUMBER, NUMBER | POINTER, SUM, SUM + 1, 1},
    {"%1 - %2", NUMBER | POINTER, NUMBER, NUMBER | POINTER, SUM, SUM + 1, 1},
    {"%1 * %2", NUMBER, NUMBER, NUMBER, PRODUCT, PRODUCT + 1, 0.5},
    {"%1 / %2", NUMBER, NUMBER, NUMBER, PRODUCT, PRODUCT + 1, 0.3},
    {"%1 % %2", NUMBER, NUMBER, NUMBER, PRODUCT, PRODUCT + 1, 0.2},
    {"%1 & %2", NUMBER, NUMBER, NUMBER, BIT_AND, UNARY, 0.15},
    {"%1 | %2", NUMBER, NUMBER, NUMBER, BIT_OR, UNARY, 0.15},
    {"%2[%1]", NUMBER, POINTER, KIND_ANY, ATOM, ATOM, 0.3},
    {0},
};

static const Idiom bounds[] = {
    {"%1 < %2 ? %1 : %2", NUMBER, NUMBER, NUMBER, BINDS_TERNARY, SHIFT, 1},
    {"%1 > %2 ? %1 : %2", NUMBER, NUMBER, NUMBER, BINDS_TERNARY, SHIFT, 1},
    {0},
};

static const Idiom properties[] = {{0}};

static const char *const kin[] = {
    "MIN MAX",
    "fmin fmax",
    "floor ceil round trunc",
    "abs labs fabs",
    "sin cos tan",
    "memcpy memmove",
    "strcpy strcat",
    "strchr strrchr",
    "strcmp strcasecmp",
    "strncmp strncasecmp memcmp",
    "strspn strcspn",
    "strtol strtoul",
    "tolower toupper",
    "isalpha isalnum isdigit isxdigit isspace",
    "islower isupper",
    "htons htonl",
    "ntohs ntohl",
    NULL,
};

static const char *const missing_value[] = {"SIGSEGV", "Segmentation fault", "SEGV", NULL};

const Vocabulary c_vocabulary = {
    .operators = operators,
    .not = "!",
    .and = "&&",
    .or = "||",
    .equal = "==",
    .unequal = "!=",
    .yes = "1",
    .no = "0",
    .self = "",
    .booleans = {"true", "false", "TRUE", "FALSE"},
    .suffixes = "uUlL",
    .if_head = "if (%1)",
    .return_value = "return %1",
    .return_nothing = "return",
    .break_loop = "break",
    .continue_loop = "continue",
    .assign = "%1 = %2",
    .nothing = "{}",
    .terminator = ";",
    .continuers = "([+-/",
    /* Directives have no node either. */
    .comments = (const char *const[]){"//", "\n", "/*", "*/", "#", "\n", NULL},
    .groups_junctions = TRUE,
    .constants = constants,
    .predicates = predicates,
    .wrappers = wrappers,
    .combiners = combiners,
    .bounds = bounds,
    .properties = properties,
    .kin = kin,
    .missing_value = missing_value,
    .library = "",
};
