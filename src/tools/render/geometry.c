/* From models and poses to skinned vertices. */
#include "renderer.h"

/* Nodes can share a mesh, so a small file can ask for any amount of work. */
enum { MAX_DRAWN = 20000000 };

static const tassel_mesh *drawn_mesh(const tassel_model *model, int32_t node) {
    return model->nodes[node].mesh >= 0 && !model->nodes[node].hidden ? &model->meshes[model->nodes[node].mesh] : NULL;
}

static tassel_status count_parts(tassel_renderer *renderer, const tassel_model *model, tassel_error *error) {
    for (int32_t node = 0; node < model->node_count; node++) {
        const tassel_mesh *mesh = drawn_mesh(model, node);
        for (int32_t i = 0; mesh && i < mesh->primitive_count; i++) {
            const tassel_primitive *primitive = &mesh->primitives[i];
            if (primitive->index_count < 3) {
                continue;
            }
            if (primitive->vertex_count > MAX_DRAWN - renderer->vertex_count ||
                primitive->index_count / 3 > MAX_DRAWN - renderer->triangle_count) {
                return tassel_fail(error, TASSEL_ERROR_LIMIT, "%s: more than %d vertices or triangles to draw",
                                   model->file_name, MAX_DRAWN);
            }
            renderer->part_count++;
            renderer->vertex_count += primitive->vertex_count;
            renderer->triangle_count += primitive->index_count / 3;
        }
    }
    return TASSEL_OK;
}

static bool make_figure(tassel_arena *arena, const tassel_model *model, render_figure *figure) {
    figure->model = model;
    figure->world = TASSEL_NEW(arena, tassel_mat4, model->node_count);
    figure->skins = TASSEL_NEW(arena, tassel_mat4 *, model->skin_count);
    for (int32_t i = 0; figure->skins && i < model->skin_count; i++) {
        figure->skins[i] = TASSEL_NEW(arena, tassel_mat4, model->skins[i].joint_count);
    }
    return !arena->failed;
}

static render_part make_part(const render_figure *figure, int32_t node, const tassel_primitive *primitive) {
    const tassel_model *model = figure->model;
    int32_t skin = model->nodes[node].skin;
    bool skinned = skin >= 0 && primitive->influences > 0 && model->skins[skin].joint_count > 0;
    render_part part = {.primitive = primitive,
                        .material = primitive->material >= 0 ? model->materials[primitive->material]
                                                             : tassel_default_material(),
                        .matrices = skinned ? figure->skins[skin] : &figure->world[node],
                        .joint_count = skinned ? model->skins[skin].joint_count : 0};
    /* A VRM's toon materials call themselves unlit only for readers that lack their shader. */
    part.material.unlit = part.material.unlit && model->humanoid_count == 0;
    return part;
}

static tassel_status add_parts(tassel_renderer *renderer, const render_figure *figure, tassel_error *error) {
    const tassel_model *model = figure->model;
    render_texture *textures = TASSEL_NEW(&renderer->arena, render_texture, model->image_count);
    if (!textures) {
        return tassel_out_of_memory(error);
    }
    for (int32_t node = 0; node < model->node_count; node++) {
        const tassel_mesh *mesh = drawn_mesh(model, node);
        for (int32_t i = 0; mesh && i < mesh->primitive_count; i++) {
            if (mesh->primitives[i].index_count < 3) {
                continue;
            }
            render_part part = make_part(figure, node, &mesh->primitives[i]);
            int32_t image = part.primitive->uvs ? part.material.image : -1;
            if (image >= 0 && !textures[image].loaded) {
                tassel_status status = tassel_render_load_texture(renderer, model, image, &textures[image], error);
                if (status != TASSEL_OK) {
                    return status;
                }
            }
            part.texture = image >= 0 && textures[image].level_count > 0 ? &textures[image] : NULL;
            part.vertices = renderer->vertices + renderer->vertex_count;
            renderer->vertex_count += part.primitive->vertex_count;
            renderer->parts[renderer->part_count++] = part;
        }
    }
    return TASSEL_OK;
}

tassel_status tassel_render_gather(tassel_renderer *renderer, tassel_error *error) {
    const tassel_renderer_def *def = &renderer->def;
    tassel_arena *arena = &renderer->arena;
    tassel_status status = TASSEL_OK;
    for (int32_t i = 0; status == TASSEL_OK && i < def->model_count; i++) {
        status = count_parts(renderer, def->models[i], error);
    }
    if (status != TASSEL_OK) {
        return status;
    }
    renderer->figures = TASSEL_NEW(arena, render_figure, def->model_count);
    renderer->parts = TASSEL_NEW(arena, render_part, renderer->part_count);
    renderer->vertices = TASSEL_NEW(arena, render_vertex, renderer->vertex_count);
    renderer->part_count = renderer->vertex_count = 0;
    for (int32_t i = 0; status == TASSEL_OK && i < def->model_count; i++) {
        bool made = !arena->failed && make_figure(arena, def->models[i], &renderer->figures[i]);
        status = made ? add_parts(renderer, &renderer->figures[i], error) : tassel_out_of_memory(error);
    }
    return status;
}

/* ---- Posing ----------------------------------------------------------------------------------- */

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
