/* Memory that is freed all at once. */
#ifndef TASSEL_ARENA_H
#define TASSEL_ARENA_H

#include <tassel/tassel.h>

/* Straight from an allocator, which may be NULL or all zero for malloc. The memory is not zeroed. */
void *tassel_allocate(const tassel_allocator *allocator, size_t size);
/* `size` is what was asked for. Releasing NULL does nothing. */
void tassel_release(const tassel_allocator *allocator, void *memory, size_t size);

/* An arena may be copied to move it, even into memory that it owns. */
typedef struct tassel_arena {
    tassel_allocator allocator;
    struct tassel_arena_block *blocks;
    bool failed; /* some allocation has returned NULL */
} tassel_arena;

/* Allocates nothing. `allocator` may be NULL. */
tassel_arena tassel_arena_make(const tassel_allocator *allocator);
/* Safe when `arena` itself lies in the arena. Otherwise it is left empty and usable. */
void tassel_arena_free(tassel_arena *arena);

/* Zeroed and aligned for any type. NULL only when memory ran out or the size overflows, never for a count of 0. */
void *tassel_arena_allocate(tassel_arena *arena, size_t count, size_t item_size);
void *tassel_arena_copy(tassel_arena *arena, const void *items, size_t count, size_t item_size);
/* Both add a NUL. */
char *tassel_arena_string(tassel_arena *arena, const char *text);
char *tassel_arena_substring(tassel_arena *arena, const char *text, size_t length);

/* Appends one zeroed item to an array and returns it, or NULL. `items` is the address of the array's pointer. The
 * capacity follows from the count, so the array must start as NULL and grow by this call alone. Growing moves it. */
void *tassel_arena_push(tassel_arena *arena, void *items, int32_t *count, size_t item_size);

#define TASSEL_NEW(arena, type, count) ((type *)tassel_arena_allocate((arena), (size_t)(count), sizeof(type)))
#define TASSEL_PUSH(arena, array, count) tassel_arena_push((arena), (void *)&(array), &(count), sizeof *(array))
#define TASSEL_COUNT(array) ((int32_t)(sizeof(array) / sizeof *(array)))

#endif
