#include "lang/java/java.h"

#include "lang/java/build/tool.h"
#include "lang/java/imports.h"
#include "lang/java/module.h"

const TSLanguage *tree_sitter_java(void);

static const Dialect dialects[] = {
    {"Java", "java", tree_sitter_java, "", FALSE},
    {0},
};

/* The comments around each choice let runner/darn/Schemata.java cut out one that does not compile.
 */
#define OPEN(kind, choice) "/*darn<" kind " %1 " choice "*/"
#define CLOSE "/*darn>*/"

/* runner/darn/Hooks.java has these methods. Statements are switched by `if`, because a `switch`
 * would catch their `break`. */
static const Instrumentation instrumentation = {
    .probe = "darn.Hooks.hit(%1);",
    .file_probe = "//darn:%1",
    .block_open = "{",
    .block_close = "}",
    .value_open = "(switch(darn.Hooks.site(%1)){default->" OPEN("v", "0"),
    .value_choice = CLOSE ";case %2->" OPEN("v", "%2") "%3\n",
    .value_close = CLOSE ";})",
    .statement_open = "if(darn.Hooks.site(%1)==0){" OPEN("s", "0"),
    .statement_choice = CLOSE "}else if(darn.Hooks.chose(%1,%2)){" OPEN("s", "%2") "%3\n",
    .statement_close = CLOSE "}else throw darn.Hooks.invalid();",
    .step_open = "darn.Hooks.drop(switch(darn.Hooks.site(%1)){default->{if(true){" OPEN("s", "0"),
    .step_choice = ";" CLOSE "}yield 0;}case %2->{if(true){" OPEN("s", "%2") "%3\n",
    .step_close = ";" CLOSE "}yield 0;}})",
    .lens = "darn.Hooks.lens(%1)",
    .compiles_lenses = TRUE,
    .fork_open = " darn.Hooks.fork(%1,",
    .fork_close = ")",
};

/* A project's own roots are known only later; see Project.frozen. */
static const char *const test_files[] = {
    "**/src/{test,*Test,testFixtures,it}/**",
    "{,*/}{test,tests}/**",
    NULL,
};

static const char *const other_files[] = {
    "**/{module,package}-info.java",
    NULL,
};

const Language language_java = {
    .dialects = dialects,
    .nodes = java_nodes,
    .fields = java_fields,
    .vocabulary = &java_vocabulary,
    .instrumentation = &instrumentation,
    .scripting = &java_scripting,
    .writer = &java_writer,
    .refine = java_refine,
    .probes_tests = TRUE,
    .test_files = test_files,
    .other_files = other_files,
    .package_folders = "",
    .package_of = java_package_of,
    .variables = "JAVA_HOME JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS MAVEN_USER_HOME GRADLE_USER_HOME",
    .section = {JAVA_SECTION, JAVA_KEYS},
    .find_root = builds_find_root,
    .is_output = builds_write,
    .knows_command = java_knows_command,
    .detect = java_detect,
};
