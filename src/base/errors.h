/* Errors and warnings. Formats are tassel_buffer_printf's. Every message is made terminal-safe (text.h), except that
 * line breaks in the format itself stay. */
#ifndef TASSEL_ERRORS_H
#define TASSEL_ERRORS_H

#include "buffer.h"

/* Both fill `error`, which may be NULL, and return the status. */
tassel_status tassel_fail(tassel_error *error, tassel_status status, const char *format, ...) TASSEL_PRINTF(3, 4);
tassel_status tassel_vfail(tassel_error *error, tassel_status status, const char *format, va_list arguments)
    TASSEL_PRINTF(3, 0);
static inline tassel_status tassel_out_of_memory(tassel_error *error) {
    tassel_fail(error, TASSEL_ERROR_MEMORY, "out of memory");
    return TASSEL_ERROR_MEMORY;
}
/* Puts text in front of the message: a file name and ": ", say. */
void tassel_error_prefix(tassel_error *error, const char *format, ...) TASSEL_PRINTF(2, 3);

enum { TASSEL_MAX_WARNINGS = 200 };

/* Starts as all zero. Past TASSEL_MAX_WARNINGS, one last line says that there are more. */
typedef struct tassel_warnings {
    const char **items;
    int32_t count;
} tassel_warnings;

/* NULL for a bad index. */
static inline const char *tassel_warning_at(const tassel_warnings *warnings, int32_t index) {
    return index >= 0 && index < warnings->count ? warnings->items[index] : NULL;
}

/* When memory runs out the warning is lost and `arena->failed` is set. */
void tassel_warn(tassel_warnings *warnings, tassel_arena *arena, const char *format, ...) TASSEL_PRINTF(3, 4);
void tassel_vwarn(tassel_warnings *warnings, tassel_arena *arena, const char *format, va_list arguments)
    TASSEL_PRINTF(3, 0);

#endif
