#include "input.h"

#include "os/os.h"
#include "report.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FILE_BYTES ((size_t)1 << 30)

static struct {
    os_file_info *files;
    size_t count, capacity;
} inputs;

static bool is_same(const os_file_info *a, const os_file_info *b) {
    return a->kind == OS_FILE && b->kind == OS_FILE && a->volume == b->volume && a->id == b->id && a->size == b->size;
}

static bool remember(const os_file_info *file) {
    if (inputs.count == inputs.capacity) {
        os_file_info *grown = realloc(inputs.files, (2 * inputs.capacity + 8) * sizeof *grown);
        if (!grown)
            return false;
        inputs.files = grown;
        inputs.capacity = 2 * inputs.capacity + 8;
    }
    inputs.files[inputs.count++] = *file;
    return true;
}

/* Gives 0 or an errno value. */
static int read_stream(FILE *file, size_t expected, cli_bytes *bytes) {
    for (size_t capacity = expected + 1;;
         capacity = capacity < MAX_FILE_BYTES / 2 ? 2 * capacity + 4096 : MAX_FILE_BYTES + 1) {
        uint8_t *grown = realloc(bytes->data, capacity);
        if (!grown)
            return ENOMEM;
        bytes->data = grown;
        bytes->size += fread(grown + bytes->size, 1, capacity - bytes->size, file);
        if (ferror(file))
            return errno ? errno : EIO;
        if (bytes->size > MAX_FILE_BYTES)
            return EFBIG;
        if (bytes->size < capacity) {
            grown[bytes->size] = 0;
            return 0;
        }
    }
}

static bool is_standard_input(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0;
}

static int read_path(const char *path, cli_bytes *bytes) {
    if (is_standard_input(path))
        return read_stream(stdin, 0, bytes);
    os_file_info info;
    if (!tassel_os_stat(path, &info))
        return errno ? errno : EIO;
    if (info.kind == OS_FOLDER)
        return EISDIR;
    if (info.size > MAX_FILE_BYTES)
        return EFBIG;
    if (!remember(&info))
        return ENOMEM;
    FILE *file = tassel_os_open(path, "rb");
    if (!file)
        return errno ? errno : EIO;
    int cause = read_stream(file, (size_t)info.size, bytes);
    fclose(file);
    return cause;
}

bool tassel_cli_read(const char *path, cli_bytes *bytes, tassel_error *error) {
    *bytes = (cli_bytes){0};
    int cause = read_path(path, bytes);
    if (cause == 0)
        return true;
    free(bytes->data);
    *bytes = (cli_bytes){0};
    tassel_error failure = {.status = TASSEL_ERROR_IO};
    const char *text = strerror(cause);
    if (cause == ENOENT) {
        failure.status = TASSEL_ERROR_NOT_FOUND;
        text = "there is no such file";
    } else if (cause == EISDIR) {
        text = "this is a folder; name a file in it";
    } else if (cause == EFBIG) {
        failure.status = TASSEL_ERROR_LIMIT;
        text = "it is over the limit of 1 GiB for a file";
    }
    snprintf(failure.message, sizeof failure.message, "%.900s: cannot read: %s", path, text);
    if (error)
        *error = failure;
    else
        tassel_cli_error("%s", failure.message);
    return false;
}

bool tassel_cli_exists(const char *path) {
    os_file_info info;
    return strcmp(path, "-") == 0 || tassel_os_stat(path, &info);
}

bool tassel_cli_was_read(const char *path) {
    os_file_info info;
    if (!tassel_os_stat(path, &info))
        return false;
    for (size_t i = 0; i < inputs.count; i++)
        if (is_same(&info, &inputs.files[i]))
            return true;
    return false;
}

bool tassel_cli_same_file(const char *a, const char *b) {
    os_file_info first, second;
    return tassel_os_stat(a, &first) && tassel_os_stat(b, &second) && is_same(&first, &second);
}

const char *tassel_cli_file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !tassel_os_is_separator(name[-1]))
        name--;
    return name;
}

bool tassel_cli_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), size = strlen(extension);
    if (length < size)
        return false;
    for (size_t i = 0; i < size; i++)
        if (tolower((unsigned char)path[length - size + i]) != extension[i])
            return false;
    return true;
}
