#include "support.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 2048 };

test_file test_read_file(const char *path) {
    test_file file = {0};
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return file;
    long size = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    if (size >= 0 && size <= TASSEL_MAX_FILE_BYTES && fseek(stream, 0, SEEK_SET) == 0)
        file = (test_file){calloc((size_t)size + 1, 1), (size_t)size};
    if (file.bytes && fread(file.bytes, 1, file.size, stream) != file.size) {
        free(file.bytes);
        file = (test_file){0};
    }
    (void)fclose(stream);
    return file;
}

test_file test_read_data(const char *name) {
    char path[PATH_SIZE];
    (void)snprintf(path, sizeof path, "%s/%s", TASSEL_DATA_DIR, name);
    test_file file = test_read_file(path);
    if (!file.bytes) {
        print_message("skipped: the optional test data has no %s\n", name);
        skip();
    }
    return file;
}

static tassel_status read_beside(void *context, const char *name, const void **bytes, size_t *size) {
    char path[PATH_SIZE];
    (void)snprintf(path, sizeof path, "%s/%s", ((const test_folder *)context)->path, name);
    test_file file = test_read_file(path);
    *bytes = file.bytes;
    *size = file.size;
    return file.bytes ? TASSEL_OK : TASSEL_ERROR_NOT_FOUND;
}

static void release_file(void *context, const void *bytes, size_t size) {
    (void)context;
    (void)size;
    free((void *)bytes);
}

static tassel_status list_beside(void *context, const char *name, void (*found)(void *, const char *), void *search) {
    char path[PATH_SIZE];
    (void)snprintf(path, sizeof path, "%s/%s", ((const test_folder *)context)->path, name);
    DIR *folder = opendir(path);
    if (!folder)
        return TASSEL_ERROR_NOT_FOUND;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (entry->d_name[0] == '.')
            continue;
        char child[2 * PATH_SIZE];
        (void)snprintf(child, sizeof child, "%s/%s", path, entry->d_name);
        DIR *inner = opendir(child);
        (void)snprintf(child, sizeof child, "%s%s", entry->d_name, inner ? "/" : "");
        if (inner)
            closedir(inner);
        found(search, child);
    }
    closedir(folder);
    return TASSEL_OK;
}

tassel_load_options test_data_options(test_folder *folder, const char *name) {
    const char *slash = strrchr(name, '/');
    (void)snprintf(folder->path, sizeof folder->path, "%s/%.*s", TASSEL_DATA_DIR, slash ? (int)(slash - name) : 0,
                   name);
    return (tassel_load_options){.size = sizeof(tassel_load_options),
                                 .files = {read_beside, release_file, list_beside, folder}};
}
