#include "arena.h"

#include <stdlib.h>
#include <string.h>

/* AddressSanitizer sees only whole blocks, so it is told which bytes are in use, with a gap after each allocation. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define WATCHED
#endif
#endif
#if defined(WATCHED) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
enum { GAP = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
enum { GAP = 0 };
#endif

enum { ALIGNMENT = 16, FIRST_BLOCK = 4096, LARGEST_SHARED_BLOCK = 1 << 20 };

typedef struct tassel_arena_block {
    struct tassel_arena_block *next;
    size_t size, used; /* both count this header */
} block;

static size_t aligned(size_t size) {
    return (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
}

void *tassel_allocate(const tassel_allocator *allocator, size_t size) {
    size = size ? size : 1;
    return allocator && allocator->allocate ? allocator->allocate(allocator->context, size) : malloc(size);
}

void tassel_release(const tassel_allocator *allocator, void *memory, size_t size) {
    if (!allocator || !allocator->allocate)
        free(memory);
    else if (memory && allocator->release)
        allocator->release(allocator->context, memory, size ? size : 1);
}

tassel_arena tassel_arena_make(const tassel_allocator *allocator) {
    tassel_arena arena = {0};
    if (allocator)
        arena.allocator = *allocator;
    return arena;
}

void tassel_arena_free(tassel_arena *arena) {
    tassel_arena old = *arena;
    *arena = tassel_arena_make(&old.allocator);
    for (block *at = old.blocks, *next; at; at = next) {
        next = at->next;
        ASAN_UNPOISON_MEMORY_REGION(at, at->size);
        tassel_release(&old.allocator, at, at->size);
    }
}

static block *add_block(tassel_arena *arena, size_t needed) {
    block *current = arena->blocks;
    size_t size = !current                                   ? FIRST_BLOCK
                  : current->size < LARGEST_SHARED_BLOCK / 2 ? current->size * 2
                                                             : LARGEST_SHARED_BLOCK;
    /* A large request gets a block to itself, behind the current one, whose free space stays in use. */
    bool alone = needed > size / 2;
    if (alone)
        size = aligned(sizeof(block)) + needed;
    block *added = tassel_allocate(&arena->allocator, size);
    if (!added)
        return NULL;
    block **link = alone && current ? &current->next : &arena->blocks;
    *added = (block){*link, size, aligned(sizeof(block))};
    *link = added;
    ASAN_POISON_MEMORY_REGION((char *)added + added->used, size - added->used);
    return added;
}

static void *take(tassel_arena *arena, size_t count, size_t item_size) {
    block *from = NULL;
    size_t size = aligned(count * item_size + GAP);
    if (!item_size || count <= SIZE_MAX / 2 / item_size) {
        from = arena->blocks;
        if (!from || from->size - from->used < size)
            from = add_block(arena, size);
    }
    if (!from) {
        arena->failed = true;
        return NULL;
    }
    ASAN_UNPOISON_MEMORY_REGION((char *)from + from->used, count * item_size);
    from->used += size;
    return (char *)from + from->used - size;
}

void *tassel_arena_allocate(tassel_arena *arena, size_t count, size_t item_size) {
    void *memory = take(arena, count, item_size);
    return memory ? memset(memory, 0, count * item_size) : NULL;
}

void *tassel_arena_copy(tassel_arena *arena, const void *items, size_t count, size_t item_size) {
    void *memory = take(arena, count, item_size);
    return memory && count ? memcpy(memory, items, count * item_size) : memory;
}

char *tassel_arena_substring(tassel_arena *arena, const char *text, size_t length) {
    char *copy = take(arena, length + 1, 1);
    if (!copy)
        return NULL;
    if (length)
        memcpy(copy, text, length);
    copy[length] = 0;
    return copy;
}

char *tassel_arena_string(tassel_arena *arena, const char *text) {
    return tassel_arena_substring(arena, text, strlen(text));
}

void *tassel_arena_push(tassel_arena *arena, void *items, int32_t *count, size_t item_size) {
    char *array;
    memcpy((void *)&array, items, sizeof array);
    size_t used = (size_t)*count;
    if (used == 0 || (used >= 4 && (used & (used - 1)) == 0)) {
        char *grown = take(arena, used < 1u << 30 ? (used ? used * 2 : 4) : SIZE_MAX, item_size);
        if (!grown)
            return NULL;
        if (used)
            memcpy(grown, array, used * item_size);
        array = grown;
        memcpy(items, (void *)&array, sizeof array);
    }
    ++*count;
    return memset(array + used * item_size, 0, item_size);
}
