#include "lang/js/js.h"

const TSLanguage *tree_sitter_javascript(void);
const TSLanguage *tree_sitter_typescript(void);
const TSLanguage *tree_sitter_tsx(void);

/* Probes and switches are not declared, and a loader that checks types must let them by. */
#define UNCHECKED "// @ts-nocheck\n"

static const Dialect dialects[] = {
    {"JavaScript", "js cjs mjs jsx", tree_sitter_javascript, UNCHECKED, FALSE},
    {"TypeScript", "ts cts mts", tree_sitter_typescript, UNCHECKED, TRUE},
    {"TSX", "tsx", tree_sitter_tsx, UNCHECKED, TRUE},
    {0},
};

/* runner/runtime.js defines these names. A choice ends with a line break in case it ends with a
 * comment, and a statement starts with a semicolon in case the one before it has none. Without the
 * `0,` TypeScript would try each parenthesis as the parameters of an arrow function. */
static const Instrumentation instrumentation = {
    .probe = ";$darnHit(%1);",
    .probe_open = "($darnHit(%1),",
    .probe_close = ")",
    .block_open = "{",
    .block_close = "}",
    .value_open = "(!$darnSite[%1]?(0,",
    .value_choice = "):$darnSite[%1]===%2?(0,%3\n",
    .value_close = "):0)",
    .statement_open = ";if(!$darnSite[%1]){",
    .statement_choice = "}else if($darnSite[%1]===%2){%3\n",
    .statement_close = "}",
    .lens = "$darnLens(%1,[%2]%3)",
    .late_capture = ",()=>%1",
    .variable_keyword = "let",
    .reset_open = ";$darnReset([%1],()=>{%2=",
    .reset_close = "});",
    .fork_open = " $darnFork(%1,(",
    .presence_open = " $darnHas(%1,(",
    .fork_close = "))",
    .unmatched = "default:$darnHit(%1);break;",
};

static const char *const test_files[] = {
    "**/{test,tests,spec,specs,e2e,__tests__,__mocks__,__fixtures__,__snapshots__}/**",
    "**/{test,tests,spec}.*",
    "**/*[._-]{test,tests,spec}.*",
    "**/test[_-]*",
    NULL,
};

static const char *const other_files[] = {
    "**/bower_components/**",
    "{dist,coverage}/**",
    "**/.*",
    "**/*.{min,bundle,generated,config,conf,setup,d}.*",
    NULL,
};

const Language language_js = {
    .dialects = dialects,
    .nodes = js_nodes,
    .fields = js_fields,
    .vocabulary = &js_vocabulary,
    .instrumentation = &instrumentation,
    .writer = &js_writer,
    .scripting = &js_scripting,
    .refine = js_refine,
    .tests_itself = js_tests_itself,
    .test_files = test_files,
    .other_files = other_files,
    .package_folders = "node_modules",
    .variables = "NODE_ENV NODE_OPTIONS NODE_PATH NODE_EXTRA_CA_CERTS NODE_ICU_DATA BABEL_ENV "
                 "NVM_DIR NVM_BIN VOLTA_HOME FNM_DIR ASDF_DIR ASDF_DATA_DIR TS_NODE_PROJECT",
    .find_root = js_find_root,
    .detect = js_detect,
};
