#include "lang/c/c.h"

#include "lang/c/hooks/marks.h"
#include "lang/c/system.h"

const TSLanguage *tree_sitter_c(void);

static const Dialect dialects[] = {
    {"C", "c h", tree_sitter_c, "", TRUE},
    {0},
};

/* C converts the arms of a conditional to one type, so a choice could change what the others mean.
 * A switch has the type of what its value is for instead. */
static Text value_type(const Source *source, const Node *value)
{
    if (node_is(node_parent(value), IS(DECLARATOR)))
        return source_text(source, node_child(node_parent(value), SLOT_NAME));
    return text_of(value->slot == SLOT_CONDITION ? "(_Bool)0" : "0LL");
}

#define CHOICE(text) "\n" MARK_OPEN "%1 %2*/" text MARK_CLOSE "\n"

/* hooks/prelude.h has these functions. Statements are switched by `if`, because a `switch` would
 * catch their `break`. A fork leaves a constant condition constant, for the code that it hides. */
static const Instrumentation instrumentation = {
    .probe = MARK_PROBE "%1);",
    .file_probe = MARK_FILE "%1*/",
    .block_open = "{",
    .block_close = "}",
    .value_open = "({__typeof__(((void)0,%4))darn_v;switch(darn_site(%1)){default:darn_v=(",
    .value_choice = ");break;" CHOICE("case %2:darn_v=(%3\n);break;") "(0",
    .value_close = ");}darn_v;})",
    .value_type = value_type,
    .statement_open = "{unsigned darn_c=darn_site(%1);if(darn_c==0){",
    .statement_choice = "}else if(darn_c==%2){" CHOICE("%3\n"),
    .statement_close = "}}",
    .step_open = "({switch(darn_site(%1)){default:(void)(",
    .step_choice = ");break;" CHOICE("case %2:(void)(%3\n);break;") "(0",
    .step_close = ");}})",
    .lens = MARK_LENS "%1)",
    .compiles_lenses = TRUE,
    .fork_open = "((",
    .fork_close = ")?(darn_mark(%1),1):(darn_mark(%2),0))",
    .unmatched = "default:darn_mark(%1);break;",
};

static const char *const test_files[] = {
    "**/{test,tests,testsuite,t,unittest,unittests,unit_tests}/**",
    "**/{test,tests,test_*,test-*,*_test,*_tests,*-test,*-tests,*.test,*_unittest}.[ch]",
    NULL,
};

static const char *const other_files[] = {
    "**/{extern,external,subprojects,CMakeFiles}/**",
    "**/config.h",
    "**/{*.tab,lex.yy,*.pb-c}.[ch]",
    NULL,
};

/* A program's own cases say which tests there are, so a test file needs no probes. */
static gboolean tests_itself(const Source *source G_GNUC_UNUSED)
{
    return FALSE;
}

const Language language_c = {
    .dialects = dialects,
    .nodes = c_nodes,
    .fields = c_fields,
    .vocabulary = &c_vocabulary,
    .instrumentation = &instrumentation,
    .mask = c_mask,
    .refine = c_refine,
    .tests_itself = tests_itself,
    .sanitizes = TRUE,
    .test_files = test_files,
    .other_files = other_files,
    .package_folders = "",
    .variables = SYSTEM_VARIABLES,
    .section = {C_SECTION, C_KEYS},
    .find_root = system_find_root,
    .is_output = system_is_output,
    .knows_command = system_knows_command,
    .detect = c_detect,
};
