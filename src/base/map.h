/* A hash map from strings to indices. */
#ifndef TASSEL_MAP_H
#define TASSEL_MAP_H

#include "arena.h"

/* Starts as all zero. Keys are not copied. */
typedef struct tassel_map {
    struct tassel_map_slot *slots;
    uint32_t capacity, count;
} tassel_map;

/* -1 if the key is absent or NULL. */
int32_t tassel_map_get(const tassel_map *map, const char *key);
/* `add` leaves a key that is there as it is; `set` replaces its value. Both are false when memory ran out. */
bool tassel_map_add(tassel_map *map, tassel_arena *arena, const char *key, int32_t value);
bool tassel_map_set(tassel_map *map, tassel_arena *arena, const char *key, int32_t value);

#endif
