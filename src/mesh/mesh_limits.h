/* The limits of <tassel/clipping.h>. */
#ifndef TASSEL_MESH_MESH_LIMITS_H
#define TASSEL_MESH_MESH_LIMITS_H

#include "model.h"
#include "solid/triangle_tree.h"

/* Refuses a list of more than TASSEL_MAX_LIST_LENGTH. `what` is a plural. */
tassel_status tassel_need_short_list(int32_t count, const char *what, tassel_error *error);
/* Refuses meshes that are compressed or past a limit, and a body that is missing. It reads only their counts. */
tassel_status tassel_need_surfaces(const tassel_model *model, const tassel_model *const *bodies, int32_t body_count,
                                   tassel_error *error);
/* Refuses triangles so tangled that each query would try most of them. They are `model`'s. */
tassel_status tassel_need_untangled(const tassel_triangle_tree *tree, const tassel_model *model, tassel_error *error);

#endif
