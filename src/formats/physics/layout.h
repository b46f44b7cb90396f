/* Which group has each bone, and each group as unbranched chains. */
#ifndef TASSEL_PHYSICS_LAYOUT_H
#define TASSEL_PHYSICS_LAYOUT_H

#include "physics.h"

typedef struct tassel_physics_chain {
    int32_t group;
    const int32_t *bones; /* root to tip; a branch starts at its own first bone */
    int32_t bone_count;
} tassel_physics_chain;

typedef struct tassel_physics_layout {
    int32_t *owner;               /* for each node: a group, or -1 */
    int32_t *aim;                 /* for each node of a group given by `root`: its first child there, or -1 */
    tassel_physics_chain *chains; /* by group; each group's first starts at its root */
    int32_t *first_chain;         /* for each group, and one more */
} tassel_physics_layout;

/* False when memory ran out. Where groups overlap, the earlier one has the bone. */
bool tassel_physics_lay_out(const tassel_physics *physics, tassel_arena *arena, tassel_physics_layout *layout);

#endif
