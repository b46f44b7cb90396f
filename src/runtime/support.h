/* Errors and memory, for the runtime alone. */
#ifndef TASSEL_SUPPORT_H
#define TASSEL_SUPPORT_H

#include <tassel/tassel.h>

/* Fills `error` and returns `status`. Knows %s, %d and %g, whatever the locale and without stdio. */
tassel_status tassel_runtime_fail(tassel_error *error, tassel_status status, const char *format, ...);
tassel_status tassel_runtime_out_of_memory(tassel_error *error);

/* Zeroed, and aligned to a cache line. Freeing NULL does nothing. */
void *tassel_block_allocate(const tassel_allocator *allocator, size_t size);
void tassel_block_free(const tassel_allocator *allocator, void *block);
/* Makes room for `needed` items in *items, keeping what is there. False leaves both as they were. */
bool tassel_block_reserve(const tassel_allocator *allocator, void *items, int32_t *capacity, int32_t needed,
                          size_t item_size);

/* Lays arrays out in one block: once with no base to measure, once more with the block. */
typedef struct carver {
    char *base;
    size_t used;
} carver;

static inline void *carve(carver *from, size_t count, size_t item_size, size_t alignment) {
    size_t start = (from->used + alignment - 1) & ~(alignment - 1);
    from->used = start + count * item_size;
    return from->base ? from->base + start : NULL;
}

#define CARVE(from, type, count) ((type *)carve((from), (size_t)(count), sizeof(type), _Alignof(type)))

#endif
