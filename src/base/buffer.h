/* Growable text or bytes, and printf without a locale. */
#ifndef TASSEL_BUFFER_H
#define TASSEL_BUFFER_H

#include "arena.h"

#include <stdarg.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define TASSEL_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define TASSEL_PRINTF(format_at, first_at)
#endif

/* Once memory runs out, `failed` is set and every later append does nothing: check once, at the end. */
typedef struct tassel_buffer {
    char *data; /* NULL while empty; else followed by a NUL that `size` does not count */
    size_t size;
    size_t capacity; /* as allocated */
    bool failed;
    bool fixed;
    tassel_allocator allocator;
} tassel_buffer;

/* Allocates nothing. `allocator` may be NULL. */
tassel_buffer tassel_buffer_make(const tassel_allocator *allocator);
/* Over the caller's memory. Text that does not fit is cut at a character boundary, and `failed` is set. */
tassel_buffer tassel_buffer_over(char *memory, size_t capacity);
void tassel_buffer_free(tassel_buffer *buffer);
/* Shortens it to `size`, keeping the memory. */
void tassel_buffer_truncate(tassel_buffer *buffer, size_t size);
/* Never NULL. */
const char *tassel_buffer_text(const tassel_buffer *buffer);

/* Adds `size` zeroed bytes and returns them, or NULL. */
void *tassel_buffer_extend(tassel_buffer *buffer, size_t size);
void tassel_buffer_append(tassel_buffer *buffer, const void *bytes, size_t size);
void tassel_buffer_string(tassel_buffer *buffer, const char *text);
void tassel_buffer_char(tassel_buffer *buffer, char c);
void tassel_buffer_repeat(tassel_buffer *buffer, char c, size_t count);
/* Little-endian. */
void tassel_buffer_u32(tassel_buffer *buffer, uint32_t value);
/* As number.h prints them. */
void tassel_buffer_float(tassel_buffer *buffer, float value);
void tassel_buffer_double(tassel_buffer *buffer, double value);
void tassel_buffer_fixed(tassel_buffer *buffer, double value, int decimals);

/* Knows %s %c %d %i %u %x %X %f %g %%, the sizes l, ll and z, the flags 0, - and +, a width and a precision (or *). */
void tassel_buffer_printf(tassel_buffer *buffer, const char *format, ...) TASSEL_PRINTF(2, 3);
void tassel_buffer_vprintf(tassel_buffer *buffer, const char *format, va_list arguments) TASSEL_PRINTF(2, 0);
/* As snprintf, but returns `text`. */
char *tassel_format(char *text, size_t capacity, const char *format, ...) TASSEL_PRINTF(3, 4);
/* NULL when memory ran out. */
char *tassel_arena_printf(tassel_arena *arena, const char *format, ...) TASSEL_PRINTF(2, 3);
char *tassel_arena_vprintf(tassel_arena *arena, const char *format, va_list arguments) TASSEL_PRINTF(2, 0);

#endif
