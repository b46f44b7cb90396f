#include "map.h"

#include <string.h>

typedef struct tassel_map_slot {
    const char *key;
    uint32_t hash;
    int32_t value;
} slot;

/* FNV-1a, folded so that the low bits depend on all of it. */
static uint32_t hash_of(const char *key) {
    uint64_t hash = 0xCBF29CE484222325u;
    for (; *key; key++)
        hash = (hash ^ (uint8_t)*key) * 0x100000001B3u;
    return (uint32_t)(hash ^ hash >> 32);
}

static slot *probe(const tassel_map *map, const char *key, uint32_t hash) {
    for (uint32_t at = hash, step = 1;; at += step++) {
        slot *found = &map->slots[at & (map->capacity - 1)];
        if (!found->key || (found->hash == hash && strcmp(found->key, key) == 0))
            return found;
    }
}

int32_t tassel_map_get(const tassel_map *map, const char *key) {
    const slot *found = key && map->count ? probe(map, key, hash_of(key)) : NULL;
    return found && found->key ? found->value : -1;
}

static bool grow(tassel_map *map, tassel_arena *arena) {
    tassel_map grown = {.capacity = map->capacity ? map->capacity * 2 : 16, .count = map->count};
    grown.slots = TASSEL_NEW(arena, slot, grown.capacity);
    if (!grown.slots)
        return false;
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key)
            *probe(&grown, map->slots[i].key, map->slots[i].hash) = map->slots[i];
    *map = grown;
    return true;
}

static bool put(tassel_map *map, tassel_arena *arena, const char *key, int32_t value, bool replace) {
    if (map->count >= map->capacity / 2 && !grow(map, arena))
        return false;
    uint32_t hash = hash_of(key);
    slot *found = probe(map, key, hash);
    map->count += !found->key;
    if (!found->key || replace)
        *found = (slot){key, hash, value};
    return true;
}

bool tassel_map_add(tassel_map *map, tassel_arena *arena, const char *key, int32_t value) {
    return put(map, arena, key, value, false);
}

bool tassel_map_set(tassel_map *map, tassel_arena *arena, const char *key, int32_t value) {
    return put(map, arena, key, value, true);
}
