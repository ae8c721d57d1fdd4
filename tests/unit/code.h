/* A codebase of one JavaScript or TypeScript file, for the tests of syntax/ and repair/. */
#pragma once

#include "unit.h"

#include <glib/gstdio.h>
#include <string.h>

#include "lang/languages.h"
#include "syntax/codebase.h"

typedef struct {
    char *root;
    Cache *cache;
    Codebase *codebase;
    const Unit *unit;
    char *path;
} Code;

static inline void code_save(Code *code, const char *text)
{
    g_autofree char *whole = g_build_filename(code->root, code->path, NULL);
    g_autoptr(Version) version = version_new();
    File file;

    assert_true(
        g_file_set_contents_full(whole, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
    assert_true(file_inspect(&file, code->root, code->path, NULL));
    version_set(&version, &file);
    assert_true(codebase_update(code->codebase, version, NULL));
    code->unit = codebase_find(code->codebase, code->path);
    assert_non_null(code->unit);
}

static inline Code code_open(const char *path, const char *text)
{
    Code code = {g_dir_make_tmp("darn-code-XXXXXX", NULL), .path = g_strdup(path)};

    code.cache = cache_open(code.root, 1 << 24);
    code.codebase = codebase_new(code.root, languages, code.cache);
    code_save(&code, text);
    return code;
}

static inline void code_clear(Code *code)
{
    codebase_free(code->codebase);
    cache_close(code->cache);

    g_autoptr(GDir) folder = g_dir_open(code->root, 0, NULL);

    for (const char *name; (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *whole = g_build_filename(code->root, name, NULL);

        g_unlink(whole);
    }
    g_rmdir(code->root);
    g_free(code->root);
    g_free(code->path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Code, code_clear)

/* The deepest node that spans the first occurrence of some text. */
static inline const Node *code_node(const Code *code, const char *text)
{
    const Source *source = code->unit->source;
    const char *at = memmem(source->text.data, source->text.size, text, strlen(text));

    assert_non_null(at);
    return node_spanning(source->root, at - source->text.data,
                         at - source->text.data + strlen(text));
}

static inline void assert_parses(const Code *code, GBytes *bytes)
{
    g_autoptr(Source) source = source_new(code->unit->source->language, code->path, bytes, NULL);

    EACH_UNDER (node, source->root)
        if (node_has(node, NODE_ERROR))
            fail_msg("this does not parse: %.*s",
                     TEXT_ARGS(source_slice(source, source_line_start(source, node->start),
                                            source_line_end(source, node->end))));
}
