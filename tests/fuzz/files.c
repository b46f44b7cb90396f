/* One input as a folder of files. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

fuzz_files fuzz_split(const uint8_t *data, size_t size) {
    static const char mark[] = "\n--- ";
    const uint8_t *end = data + size, *at = data;
    fuzz_files files = {.items = {{"", data, size}}, .count = 1};
    while (files.count < FUZZ_MAX_FILES && (at = memchr(at, '\n', (size_t)(end - at)))) {
        bool marked = (size_t)(end - at) > strlen(mark) && memcmp(at, mark, strlen(mark)) == 0;
        const uint8_t *path = marked ? at + strlen(mark) : end, *path_end = memchr(path, '\n', (size_t)(end - path));
        fuzz_file *file = &files.items[files.count];
        if (!path_end || (size_t)(path_end - path) >= sizeof file->path) {
            at++;
            continue;
        }
        file[-1].size = (size_t)(at - file[-1].bytes);
        memcpy(file->path, path, (size_t)(path_end - path));
        file->bytes = at = path_end + 1;
        file->size = (size_t)(end - at);
        files.count++;
    }
    return files;
}

const fuzz_file *fuzz_find(const fuzz_files *files, const char *path) {
    for (int32_t i = 1; i < files->count; i++)
        if (strcmp(files->items[i].path, path) == 0)
            return &files->items[i];
    return NULL;
}

/* A copy, so that a read past its end or after its release is seen. */
static tassel_status read_file(void *context, const char *path, const void **bytes, size_t *size) {
    const fuzz_file *file = fuzz_find(context, path);
    if (!file)
        return TASSEL_ERROR_NOT_FOUND;
    *bytes = memcpy(malloc(file->size), file->bytes, file->size);
    *size = file->size;
    return TASSEL_OK;
}

static void release_file(void *context, const void *bytes, size_t size) {
    (void)context;
    (void)size;
    free((void *)bytes);
}

static tassel_status list_folder(void *context, const char *folder, void (*found)(void *search, const char *name),
                                 void *search) {
    const fuzz_files *files = context;
    size_t length = strlen(folder);
    for (int32_t i = 1; i < files->count; i++) {
        const char *path = files->items[i].path;
        if (strncmp(path, folder, length) == 0 && path[length] == '/' && !strchr(path + length + 1, '/'))
            found(search, path + length + 1);
    }
    return TASSEL_OK;
}

tassel_load_options fuzz_load_options(fuzz_files *files) {
    tassel_load_options options = tassel_default_load_options();
    options.files = (tassel_file_reader){read_file, release_file, list_folder, files};
    options.allocator = fuzz_allocator();
    return options;
}
