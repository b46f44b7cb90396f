/* A description's values by property, whether a def has a field for them or not. */
#ifndef TASSEL_SCENE_PHYSICS_VALUES_H
#define TASSEL_SCENE_PHYSICS_VALUES_H

#include "../runtime/describe/properties.h"
#include "physics.h"

/* The `items` of a group's "pins". */
typedef struct tassel_file_pin {
    int32_t bone, to;
    tassel_vec3 offset;
} tassel_file_pin;

/* Where one part's values are kept. */
typedef struct tassel_store {
    tassel_part part;
    int32_t kind;
    void *def, *params;         /* either may be NULL */
    const tassel_entry **newer; /* NULL if it takes only what has a field */
} tassel_store;

tassel_store tassel_group_store(tassel_physics_group_entry *group);
/* A `_params` struct on its own. */
tassel_store tassel_params_store(tassel_solver solver, void *params);

/* A value's `items` are not copied. Copies of the part that were made earlier keep their values. */
void tassel_put(tassel_arena *arena, tassel_store store, const tassel_property *property, tassel_value value);

/* These are for tassel_value_of. */
tassel_described tassel_stored(tassel_store store);
tassel_described tassel_group_values(const tassel_physics_group_entry *group);
tassel_described tassel_collider_values(const tassel_physics *physics, int32_t index);
tassel_described tassel_params_values(tassel_solver solver, const void *params);
/* `def` is filled in, and must outlive the result. */
tassel_described tassel_rig_values(const tassel_physics *physics, tassel_rig_def *def);

/* A collider's radius, unless it is a tapered capsule. */
float tassel_physics_tail_radius(const tassel_physics *physics, int32_t index);
/* The first bone of each of its chains or trees: just one, unless it has "roots". `def.root` is the first of those. */
const int32_t *tassel_group_roots_of(const tassel_physics_group_entry *group, int32_t *count);

/* NULL if its solver has no such property. */
const tassel_property *tassel_solver_property(tassel_solver solver, const char *name);
/* Whether one of its groups joins several chains, which "roots" lists. */
bool tassel_solver_takes_roots(tassel_solver solver);
/* The parameter that keeps its nodes from colliders, which is the one in metres. NULL if it hits nothing. */
const tassel_property *tassel_radius_property(tassel_solver solver);
int32_t tassel_group_center_bone(const tassel_physics_group_entry *group);
bool tassel_is_default(const tassel_described *part, const tassel_property *property);
/* The first version of the rig file that can hold it. */
int32_t tassel_physics_version(const tassel_physics *physics);
/* ... and that has this solver. */
int32_t tassel_solver_version(tassel_solver solver);

#endif
