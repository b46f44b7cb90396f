/* Reading files. Every file read is remembered, so that an output cannot replace it by accident. */
#ifndef TASSEL_CLI_INPUT_H
#define TASSEL_CLI_INPUT_H

#include <tassel/tassel.h>

typedef struct cli_bytes {
    uint8_t *data; /* to free(); a zero byte follows the last */
    size_t size;
} cli_bytes;

/* Reads a file, a pipe or with "-" standard input, of up to 1 GiB. With `error` NULL a failure is printed. */
bool tassel_cli_read(const char *path, cli_bytes *bytes, tassel_error *error);
bool tassel_cli_exists(const char *path);
bool tassel_cli_was_read(const char *path);
bool tassel_cli_same_file(const char *a, const char *b);

/* The part after the last separator. */
const char *tassel_cli_file_name(const char *path);
/* `extension` has its dot and is lower case; the path's case is ignored. */
bool tassel_cli_has_extension(const char *path, const char *extension);

#endif
