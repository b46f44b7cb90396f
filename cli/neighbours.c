#include "neighbours.h"

#include "input.h"
#include "os/os.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>

/* The first `size` bytes of `relative`, from the model's folder. */
static char *resolve_beside(const char *model_path, const char *relative, size_t size) {
    int folder_size = (int)(tassel_cli_file_name(model_path) - model_path);
    size_t capacity = (size_t)folder_size + size + 3;
    char *joined = malloc(capacity);
    if (!joined)
        return NULL;
    snprintf(joined, capacity, "%.*s./%.*s", folder_size, model_path, (int)size, relative);
    char *resolved = tassel_os_resolve(joined);
    free(joined);
    return resolved;
}

static bool is_inside(const char *path, const char *folder) {
    size_t size = strlen(folder);
    return strncmp(path, folder, size) == 0 && (folder[size - 1] == '/' || path[size] == '/' || !path[size]);
}

static tassel_status locate(const char *model_path, const char *relative, os_file_kind kind, char **path) {
    /* Only a Townstead definition asks for "../", to reach the rest of its pack. */
    size_t up = 0;
    while (strncmp(relative + up, "../", 3) == 0 || strcmp(relative + up, "..") == 0)
        up += relative[up + 2] ? 3 : 2;
    char *folder = resolve_beside(model_path, relative, up);
    *path = resolve_beside(model_path, relative, strlen(relative));
    os_file_info info;
    tassel_status status = TASSEL_OK;
    if (!folder || !*path || !tassel_os_stat(*path, &info)) {
        status = TASSEL_ERROR_NOT_FOUND;
    } else if (!is_inside(*path, folder)) {
        tassel_cli_warn("%s: \"%s\" links to a place outside the model's folder, so it is not read; copy the file in",
                        model_path, relative);
        status = TASSEL_ERROR_IO;
    } else if (info.kind != kind) {
        status = kind == OS_FOLDER ? TASSEL_ERROR_NOT_FOUND : TASSEL_ERROR_IO;
    }
    free(folder);
    return status;
}

static tassel_status read_file(void *context, const char *relative, const void **bytes, size_t *size) {
    char *path;
    cli_bytes file = {0};
    tassel_error error;
    tassel_status status = locate(context, relative, OS_FILE, &path);
    if (status == TASSEL_OK && !tassel_cli_read(path, &file, &error))
        status = error.status;
    free(path);
    *bytes = file.data;
    *size = file.size;
    return status;
}

static void release_file(void *context, const void *bytes, size_t size) {
    (void)context;
    (void)size;
    free((void *)bytes);
}

typedef struct listing {
    char *folder;
    void (*found)(void *search, const char *name);
    void *search;
} listing;

static void visit_entry(void *context, const char *name) {
    const listing *list = context;
    size_t folder_size = strlen(list->folder), capacity = folder_size + strlen(name) + 3;
    char *path = malloc(capacity);
    if (!path)
        return;
    os_file_info info;
    snprintf(path, capacity, "%s/%s", list->folder, name);
    if (tassel_os_stat(path, &info) && info.kind == OS_FOLDER)
        snprintf(path, capacity, "%s/%s/", list->folder, name);
    list->found(list->search, path + folder_size + 1);
    free(path);
}

static tassel_status list_folder(void *context, const char *relative, void (*found)(void *search, const char *name),
                                 void *search) {
    listing list = {.found = found, .search = search};
    tassel_status status = locate(context, relative, OS_FOLDER, &list.folder);
    if (status == TASSEL_OK && !tassel_os_list(list.folder, visit_entry, &list))
        status = TASSEL_ERROR_IO;
    free(list.folder);
    return status;
}

tassel_file_reader tassel_cli_neighbours(const char *model_path) {
    return (tassel_file_reader){read_file, release_file, list_folder, (void *)model_path};
}
