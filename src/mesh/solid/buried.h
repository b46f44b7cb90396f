/* Buried area: how much of a garment lies more than 5 mm inside the body, of what was outside at rest. */
#ifndef TASSEL_MESH_BURIED_H
#define TASSEL_MESH_BURIED_H

#include "patches.h"

typedef struct tassel_buried_patch {
    tassel_vec3 point; /* in model space */
    float area, depth; /* m^2, m */
    int32_t group;
    int32_t bone; /* the wearer's, of the nearest skin */
} tassel_buried_patch;

typedef struct tassel_burial {
    tassel_surface garment, body;
    tassel_triangle_tree tree; /* of the body */
    tassel_patches patches;    /* of the garment */
    tassel_buried_patch *found;
    int32_t found_count;
} tassel_burial;

/* The garment is tried at about `patch_count` places, against a body of about `most_faces` at most. */
tassel_status tassel_burial_make(tassel_burial *burial, tassel_arena *arena, const tassel_wearer *wearer,
                                 const tassel_surface_choice *choice, int32_t patch_count, int32_t most_faces,
                                 tassel_error *error);
/* Fills `found` for the wearer's present pose. It allocates nothing. */
void tassel_burial_find(tassel_burial *burial, const tassel_wearer *wearer);

#endif
