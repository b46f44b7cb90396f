/* How files spell properties. */
#ifndef TASSEL_FORMATS_COMMON_KEYS_H
#define TASSEL_FORMATS_COMMON_KEYS_H

#include "physics_values.h"

enum { TASSEL_MAX_KEYS = 64, TASSEL_RIG_FILE_VERSION = 2 };

/* A property's place in a group: "limit.angle" and "response_turn" are members of an object. */
typedef struct tassel_key {
    const char *name;
    const char *member; /* or NULL */
} tassel_key;

tassel_key tassel_key_of(const tassel_property *property);

/* Adds to `names`, which holds `count`, the keys of the properties that have all of `traits` and are no newer than
 * `version`. Gives the new count. */
int32_t tassel_list_keys(tassel_part part, int32_t kind, uint32_t traits, int32_t version,
                         const char *names[TASSEL_MAX_KEYS], int32_t count);
/* For a parameter of another solver: the one of `known` that does its job. Otherwise NULL. */
const char *tassel_find_counterpart(const char *key, const char *const *known, int32_t count);
/* Fills `names` and gives the count. */
int32_t tassel_solver_names(const char *names[TASSEL_MAX_KEYS]);
/* As in: "spring", "whip" or "verlet". */
const char *tassel_solver_choices(char *text, size_t size);

/* Whether two parts agree in all their properties that have these traits. */
bool tassel_same_values(const tassel_described *a, const tassel_described *b, uint32_t traits);
bool tassel_same_limit(const tassel_limit *a, const tassel_limit *b);
bool tassel_same_spring_params(const tassel_spring_params *a, const tassel_spring_params *b);
const char *tassel_limit_name(tassel_limit_type type);

#endif
