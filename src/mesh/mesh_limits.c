#include "mesh_limits.h"

#include <tassel/clipping.h>

typedef struct totals {
    int64_t triangles, vertices;
} totals;

tassel_status tassel_need_short_list(int32_t count, const char *what, tassel_error *error) {
    if (count <= TASSEL_MAX_LIST_LENGTH)
        return TASSEL_OK;
    return tassel_fail(error, TASSEL_ERROR_LIMIT, "%d %s were given, and the limit is %d", count, what,
                       TASSEL_MAX_LIST_LENGTH);
}

static tassel_status add_meshes(totals *sum, const tassel_model *model, tassel_error *error) {
    for (int32_t node = 0; node < model->node_count; node++) {
        if (model->nodes[node].mesh < 0 || model->nodes[node].hidden)
            continue;
        const tassel_mesh *mesh = &model->meshes[model->nodes[node].mesh];
        for (int32_t i = 0; i < mesh->primitive_count; i++) {
            sum->triangles += mesh->primitives[i].index_count / 3;
            sum->vertices += mesh->primitives[i].vertex_count;
        }
        if (sum->triangles > TASSEL_MAX_TRIANGLES || sum->vertices > TASSEL_MAX_VERTICES)
            return tassel_fail(
                error, TASSEL_ERROR_LIMIT,
                "%s takes the meshes past the limit of %d triangles or %d vertices; use a copy with fewer",
                model->file_name, TASSEL_MAX_TRIANGLES, TASSEL_MAX_VERTICES);
    }
    return tassel_model_need_meshes(model, error);
}

tassel_status tassel_need_surfaces(const tassel_model *model, const tassel_model *const *bodies, int32_t body_count,
                                   tassel_error *error) {
    if (body_count < 0 || (body_count > 0 && !bodies))
        return tassel_fail(error, TASSEL_ERROR_INVALID, "`models` must list `model_count` bodies");
    totals sum = {0};
    tassel_status status = tassel_need_short_list(body_count, "bodies", error);
    status = status == TASSEL_OK ? add_meshes(&sum, model, error) : status;
    for (int32_t i = 0; status == TASSEL_OK && i < body_count; i++)
        status = bodies[i] ? add_meshes(&sum, bodies[i], error)
                           : tassel_fail(error, TASSEL_ERROR_INVALID, "body %d is NULL", i);
    return status;
}

tassel_status tassel_need_untangled(const tassel_triangle_tree *tree, const tassel_model *model, tassel_error *error) {
    int32_t crowding = tassel_tree_crowding(tree);
    if (crowding <= TASSEL_MAX_CROWDING)
        return TASSEL_OK;
    return tassel_fail(error, TASSEL_ERROR_LIMIT,
                       "%s is a tangle: on average %d triangles lie within their own length of each point of it, and "
                       "the limit is %d; if it looks like shards, export it again, and otherwise use a simpler body",
                       model->file_name, crowding, TASSEL_MAX_CROWDING);
}
