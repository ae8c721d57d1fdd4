#include "client/lsp/paths.h"

#include "client/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define SCHEME "file://"

enum { HEX = 16 };

char *path_from_uri(const char *uri)
{
    if (strncmp(uri, SCHEME "/", strlen(SCHEME "/")) != 0)
        return NULL;

    char *path = must(malloc(strlen(uri))), *out = path;

    for (const char *in = uri + strlen(SCHEME); *in; in++) {
        if (*in == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *out++ = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, HEX);
            in += 2;
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
    return path;
}

char *path_to_uri(const char *path)
{
    char *uri = NULL;
    size_t size;
    FILE *out = must(open_memstream(&uri, &size));

    fputs(SCHEME, out);
    for (const unsigned char *in = (const unsigned char *)path; *in; in++)
        fprintf(out, isalnum(*in) || strchr("/-._~", *in) ? "%c" : "%%%02X", *in);
    fclose(out);
    return must(uri);
}

char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash && slash > path ? format("%.*s", (int)(slash - path), path) : format("/");
}

char *path_resolve(const char *path)
{
    char *real = realpath(path, NULL);
    AUTO_FREE char *folder = path_folder(path);

    if (real || strcmp(folder, "/") == 0)
        return real ? real : format("%s", path);

    AUTO_FREE char *real_folder = path_resolve(folder);

    return format("%s%s", real_folder, path + strlen(folder));
}

const char *path_below(const char *folder, const char *path)
{
    const size_t length = strlen(folder);

    if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}
