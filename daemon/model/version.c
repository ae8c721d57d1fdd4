/* A version is a hash trie with sixteen children to a branch and one file to a leaf. A change
 * copies the shared nodes on its way down, and alters in place those that nobody else holds. */
#include "model/version.h"

#include <string.h>

enum { WIDTH = 16, HASH_DIGITS = 16, FORMAT = 1 };
enum { KIND_LINK = 1, KIND_EXECUTABLE = 2 };

/* Every node is the version of the files beneath it. The root is always a branch. */
struct Version {
    gatomicrefcount references;
    guint count;
    Hash digest; /* a sum over the files, so that neither order nor shape matters */
    gboolean is_leaf;
    guint lay; /* of a root */
};

typedef struct {
    Version node;
    Version *children[WIDTH];
} Branch;

typedef struct {
    Hash hash;
    const char *path;
} Key;

typedef struct {
    Version node;
    Key key;
    File file;
    char path[];
} Leaf;

static Key key_of(const char *path)
{
    return (Key){hash_data(path, strlen(path)), path};
}

/* Once the hash runs out, the path itself tells colliding keys apart. */
static guint slot_of(Key key, guint depth)
{
    if (depth < HASH_DIGITS)
        return (key.hash >> (4 * depth)) % WIDTH;
    depth -= HASH_DIGITS;
    return ((guchar)key.path[depth / 2] >> (4 * (depth % 2))) % WIDTH;
}

static const Leaf *as_leaf(const Version *node)
{
    return node && node->is_leaf ? (const Leaf *)node : NULL;
}

static Version **children_of(const Version *node)
{
    return ((Branch *)node)->children;
}

static guint kind_of(const File *file)
{
    return (file->is_link ? KIND_LINK : 0) | (file->is_executable ? KIND_EXECUTABLE : 0);
}

static Leaf *leaf_new(const File *file)
{
    const gsize size = strlen(file->path) + 1;
    Leaf *leaf = g_malloc(sizeof *leaf + size);

    memcpy(leaf->path, file->path, size);
    leaf->key = key_of(leaf->path);
    leaf->file = *file;
    leaf->file.path = leaf->path;
    if (file->unsaved)
        g_bytes_ref(file->unsaved);
    leaf->node = (Version){
        .count = 1,
        .digest = hash_add(hash_add(leaf->key.hash, file->hash), kind_of(file)),
        .is_leaf = TRUE,
    };
    g_atomic_ref_count_init(&leaf->node.references);
    return leaf;
}

Version *version_new(void)
{
    Branch *branch = g_new0(Branch, 1);

    g_atomic_ref_count_init(&branch->node.references);
    return &branch->node;
}

Version *version_ref(Version *version)
{
    g_atomic_ref_count_inc(&version->references);
    return version;
}

void version_unref(Version *version)
{
    if (!version || !g_atomic_ref_count_dec(&version->references))
        return;
    for (guint slot = 0; !version->is_leaf && slot < WIDTH; slot++)
        version_unref(children_of(version)[slot]);
    if (version->is_leaf)
        g_bytes_unref(as_leaf(version)->file.unsaved);
    g_free(version);
}

/* Takes a node, and returns a branch with the same files that the caller alone holds. */
static Version *own_branch(Version *node, guint depth)
{
    if (!node->is_leaf && g_atomic_ref_count_compare(&node->references, 1))
        return node;

    Version *branch = version_new();

    branch->count = node->count;
    branch->digest = node->digest;
    branch->lay = node->lay;
    if (node->is_leaf) {
        children_of(branch)[slot_of(as_leaf(node)->key, depth)] = node;
        return branch;
    }
    for (guint slot = 0; slot < WIDTH; slot++)
        if (children_of(node)[slot])
            children_of(branch)[slot] = version_ref(children_of(node)[slot]);
    version_unref(node);
    return branch;
}

/* Takes `node`, and returns it with `leaf` under `key`, or with nothing there if that is NULL. */
static Version *replace(Version *node, guint depth, Key key, Version *leaf)
{
    if (!node || (node->is_leaf && g_str_equal(as_leaf(node)->path, key.path))) {
        version_unref(node);
        return leaf;
    }
    node = own_branch(node, depth);

    Version **child = &children_of(node)[slot_of(key, depth)];

    node->count -= version_count(*child);
    node->digest -= version_digest(*child);
    *child = replace(*child, depth + 1, key, leaf);
    node->count += version_count(*child);
    node->digest += version_digest(*child);
    if (node->count == 0 && depth > 0)
        g_clear_pointer(&node, version_unref);
    return node;
}

void version_set(Version **version, const File *file)
{
    Leaf *leaf = leaf_new(file);

    *version = replace(*version, 0, leaf->key, &leaf->node);
}

void version_remove(Version **version, const char *path)
{
    if (version_find(*version, path))
        *version = replace(*version, 0, key_of(path), NULL);
}

void version_relay(Version **version)
{
    static gint last;

    *version = own_branch(*version, 0);
    (*version)->lay = g_atomic_int_add(&last, 1) + 1;
}

guint version_lay(const Version *version)
{
    return version->lay;
}

guint version_count(const Version *version)
{
    return version ? version->count : 0;
}

Hash version_digest(const Version *version)
{
    return version ? version->digest : 0;
}

const File *version_find(const Version *version, const char *path)
{
    const Key key = key_of(path);

    for (guint depth = 0; version && !version->is_leaf; depth++)
        version = children_of(version)[slot_of(key, depth)];
    return version && g_str_equal(as_leaf(version)->path, path) ? &as_leaf(version)->file : NULL;
}

/* A leaf passes for a branch that holds only itself, so that tries of any shape line up. */
static const Version *descend(const Version *node, guint depth, guint slot)
{
    if (as_leaf(node))
        return slot_of(as_leaf(node)->key, depth) == slot ? node : NULL;
    return node ? children_of(node)[slot] : NULL;
}

typedef struct {
    gboolean (*are_alike)(const Version *old, const Version *new);
    VersionVisitor visit;
    gpointer data;
} Diff;

static void diff_nodes(const Version *old, const Version *new, guint depth, const Diff *diff)
{
    const Leaf *before = as_leaf(old), *after = as_leaf(new);

    if (diff->are_alike(old, new))
        return;
    if ((before && !new) || (after && !old) ||
        (before && after && g_str_equal(before->path, after->path))) {
        diff->visit(before ? &before->file : NULL, after ? &after->file : NULL, diff->data);
        return;
    }
    for (guint slot = 0; slot < WIDTH; slot++)
        diff_nodes(descend(old, depth, slot), descend(new, depth, slot), depth + 1, diff);
}

static gboolean have_same_content(const Version *old, const Version *new)
{
    return version_digest(old) == version_digest(new);
}

static gboolean have_same_stamps(const Version *old, const Version *new)
{
    const Leaf *before = as_leaf(old), *after = as_leaf(new);

    return old == new || (before && after && have_same_content(old, new) &&
                          before->file.stamp == after->file.stamp);
}

void version_diff(const Version *old, const Version *new, VersionVisitor visit, gpointer data)
{
    diff_nodes(old, new, 0, &(Diff){have_same_content, visit, data});
}

void version_diff_writes(const Version *old, const Version *new, VersionVisitor visit,
                         gpointer data)
{
    diff_nodes(old, new, 0, &(Diff){have_same_stamps, visit, data});
}

/* Serialized, a version is a Header, then for each file a Record and its terminated path. */
typedef struct {
    guint64 format, digest;
} Header;

typedef struct {
    guint64 hash, size, stamp, kind;
} Record;

static void append_records(GByteArray *bytes, const Version *node)
{
    if (as_leaf(node)) {
        const File *file = &as_leaf(node)->file;
        const Record record = {file->hash, file->size, file->stamp, kind_of(file)};

        g_byte_array_append(bytes, (const guint8 *)&record, sizeof record);
        g_byte_array_append(bytes, (const guint8 *)file->path, strlen(file->path) + 1);
    } else if (node) {
        for (guint slot = 0; slot < WIDTH; slot++)
            append_records(bytes, children_of(node)[slot]);
    }
}

GBytes *version_serialize(const Version *version)
{
    const Header header = {FORMAT, version_digest(version)};
    GByteArray *bytes = g_byte_array_new();

    g_byte_array_append(bytes, (const guint8 *)&header, sizeof header);
    append_records(bytes, version);
    return g_byte_array_free_to_bytes(bytes);
}

Version *version_deserialize(GBytes *bytes)
{
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autoptr(Version) version = version_new();
    Header header;
    Record record;

    if (size < sizeof header)
        return NULL;
    memcpy(&header, data, sizeof header);
    if (header.format != FORMAT)
        return NULL;
    for (gsize at = sizeof header; at < size; at += strlen(data + at) + 1) {
        if (size - at <= sizeof record || data[size - 1] != '\0')
            return NULL;
        memcpy(&record, data + at, sizeof record);
        at += sizeof record;
        version_set(&version, &(File){data + at, record.hash, record.size, record.stamp,
                                      .is_link = (record.kind & KIND_LINK) != 0,
                                      .is_executable = (record.kind & KIND_EXECUTABLE) != 0});
    }
    return version->digest == header.digest ? g_steal_pointer(&version) : NULL;
}
