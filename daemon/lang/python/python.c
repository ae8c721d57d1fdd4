#include "lang/python/python.h"

#include <string.h>

#include "lang/python/margins.h"
#include "model/glob.h"

const TSLanguage *tree_sitter_python(void);

static const Dialect dialects[] = {
    {"Python", "py", tree_sitter_python, "", FALSE},
    {0},
};

#define LINE(text) MARK_LINE text MARK_LINE
#define CLAUSE(head) LINE(head) MARK_IN LINE("pass")

/* darn_runner/runtime.py makes these names built-in. A probe runs no Python function. A lens reads
 * its caller's frame, and names the variables only so that a closure takes them in. */
static const Instrumentation instrumentation = {
    .probe = LINE("_darn_hits[%1]=_darn_fuel()"),
    .probe_open = "(_darn_hit(%1) or (",
    .probe_close = "))",
    .block_open = MARK_ENTER,
    .block_close = MARK_LEAVE,
    .value_open = "((",
    .value_choice = ") if _darn_site[%1]==%2-1 else (%3\n",
    .value_close = "))",
    .statement_open = CLAUSE("if not _darn_site[%1]:"),
    .statement_choice = MARK_OUT CLAUSE("elif _darn_site[%1]==%2:") "%3\n",
    .statement_close = MARK_OUT MARK_LINE,
    .lens = "_darn_lens(%1,0 and [%2])",
    .reset_open = MARK_LINE "_darn_reset([%1],'%2',lambda:(",
    .reset_close = "))" MARK_LINE,
    .fork_open = " _darn_fork(%1,(",
    .fork_close = "))",
    .lay_out = margins_lay_out,
};

static const char *const test_files[] = {
    "**/{test,tests}/**", "**/{test,tests,conftest}.py", "**/test_*", "**/*_{test,tests}.py", NULL,
};

static const char *const other_files[] = {
    "{build,dist,env,venv}/**",
    "{setup,noxfile}.py",
    "**/*_pb2{,_grpc}.py",
    NULL,
};

/* The search path is not known here, so any mention of the module's name counts. A package of
 * tests is loaded by files that never name it. */
static gboolean imports(const Source *source, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    Text module = {name, strcspn(name, ".")};

    if (g_str_equal(name, "__init__.py") && glob_match_any(test_files, path))
        return TRUE;
    EACH_UNDER (node, source->root)
        if (node_is(node, IS(IMPORT)) && text_has_word(source_text(source, node), module))
            return TRUE;
    return FALSE;
}

const Language language_python = {
    .dialects = dialects,
    .nodes = python_nodes,
    .fields = python_fields,
    .vocabulary = &python_vocabulary,
    .instrumentation = &instrumentation,
    .writer = &python_writer,
    .scripting = &python_scripting,
    .refine = python_refine,
    .imports = imports,
    .tests_itself = python_tests_itself,
    .test_files = test_files,
    .other_files = other_files,
    .package_folders = "site-packages __pycache__ .venv .tox .nox .pytest_cache .mypy_cache "
                       ".ruff_cache .hypothesis",
    .variables = "VIRTUAL_ENV CONDA_PREFIX PYTHONPATH PYTHONHOME PYTHONHASHSEED PYTHONUTF8 "
                 "PYTHONWARNINGS PYENV_ROOT PYENV_VERSION PYTEST_ADDOPTS PYTEST_PLUGINS",
    .section = {"python", "interpreter"},
    .find_root = python_find_root,
    .knows_command = python_knows_command,
    .detect = python_detect,
};
