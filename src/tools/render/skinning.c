/* From poses to skinned vertices. */
#include "renderer.h"

static tassel_mat4 vertex_matrix(const render_part *part, int32_t vertex) {
    if (part->joint_count == 0) {
        return part->matrices[0];
    }
    const tassel_primitive *primitive = part->primitive;
    size_t first = (size_t)vertex * (size_t)primitive->influences;
    tassel_mat4 sum = {{0}};
    for (size_t i = first; i < first + (size_t)primitive->influences; i++) {
        float weight = primitive->weights[i];
        if (weight > 0 && primitive->joints[i] < part->joint_count) {
            const float *joint = part->matrices[primitive->joints[i]].m;
            for (int k = 0; k < 16; k++) {
                sum.m[k] += weight * joint[k];
            }
        }
    }
    /* The corner holds the sum of the weights, which real files do not always make 1. */
    if (!(sum.m[15] > 0)) {
        return part->matrices[0];
    }
    float scale = 1 / sum.m[15];
    for (int k = 0; k < 16; k++) {
        sum.m[k] *= scale;
    }
    return sum;
}

static void pose_part(const render_part *part) {
    const tassel_primitive *primitive = part->primitive;
    for (int32_t i = 0; i < primitive->vertex_count; i++) {
        render_vertex *vertex = &part->vertices[i];
        tassel_mat4 matrix = vertex_matrix(part, i);
        tassel_vec3 x = {matrix.m[0], matrix.m[1], matrix.m[2]};
        tassel_vec3 y = {matrix.m[4], matrix.m[5], matrix.m[6]};
        tassel_vec3 z = {matrix.m[8], matrix.m[9], matrix.m[10]};
        tassel_vec3 yz = tassel_vec3_cross(y, z);
        vertex->position = tassel_mat4_point(&matrix, primitive->positions[i]);
        vertex->mirrored = tassel_vec3_dot(x, yz) < 0;
        if (primitive->normals) {
            /* By the cofactors, which keep a normal upright under uneven scale. */
            tassel_vec3 n = tassel_vec3_scale(primitive->normals[i], vertex->mirrored ? -1.0F : 1.0F);
            tassel_vec3 rest =
                tassel_vec3_cross(x, tassel_vec3_sub(tassel_vec3_scale(y, n.z), tassel_vec3_scale(z, n.y)));
            vertex->normal = tassel_vec3_normalize(tassel_vec3_add(tassel_vec3_scale(yz, n.x), rest));
        }
    }
}

static void pose_figure(const render_figure *figure, const tassel_mat4 *root, const tassel_transform *pose) {
    const tassel_model *model = figure->model;
    tassel_model_world_matrices(model, pose, figure->world);
    for (int32_t node = 0; node < model->node_count; node++) {
        figure->world[node] = tassel_mat4_mul(root, &figure->world[node]);
    }
    for (int32_t i = 0; i < model->skin_count; i++) {
        const tassel_skin *skin = &model->skins[i];
        for (int32_t joint = 0; joint < skin->joint_count; joint++) {
            figure->skins[i][joint] = tassel_mat4_mul(&figure->world[skin->joints[joint]], &skin->inverse_binds[joint]);
        }
    }
}

void tassel_render_pose(tassel_renderer *renderer, const tassel_root *root, const tassel_transform *const *poses) {
    tassel_transform turn = {{0, 0, 0}, tassel_quat_normalize(root->rotation), root->scale};
    tassel_mat4 matrix = tassel_mat4_from_transform(&turn);
    for (int32_t i = 0; i < renderer->def.model_count; i++) {
        pose_figure(&renderer->figures[i], &matrix, poses[i]);
    }
    for (int32_t i = 0; i < renderer->part_count; i++) {
        pose_part(&renderer->parts[i]);
    }
}
