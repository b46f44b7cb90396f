#include "edit/bones.h"
#include "skinning.h"

#include <string.h>

enum { MOST_INFLUENCES = 64 + 4, MOST_JOINTS = UINT16_MAX + 1 };

static const float least_weight = 1e-3F;

typedef struct skin_editor {
    tassel_model *model;
    const tassel_welded *mesh;
    const tassel_handover *handovers;
    int32_t first_new;
    tassel_figure before;
    int32_t *slots;        /* for each node, its place in the skin at hand, or -1 */
    bool *wanted;          /* for each node */
    tassel_mat4 *matrices; /* at rest, for each joint of the skin at hand */
} skin_editor;

typedef struct influence {
    int32_t joint;
    float weight;
} influence;

static tassel_primitive *primitive_of(const tassel_model *model, const tassel_welded_piece *piece) {
    return &model->meshes[model->nodes[piece->node].mesh].primitives[piece->primitive];
}

static float share_of(const tassel_handover *handover) {
    return handover->weights[0] + handover->weights[1] + handover->weights[2] + handover->weights[3];
}

/* Points the primitive at arrays of its own. A vertex with no weights gets joint 0, which it already follows. */
static bool own_weights(tassel_model *model, tassel_primitive *primitive, uint16_t **joints, float **weights) {
    int32_t influences = primitive->joints ? primitive->influences : 4;
    size_t count = (size_t)primitive->vertex_count * (size_t)influences;
    *joints = tassel_model_alloc(model, count, sizeof **joints);
    *weights = tassel_model_alloc(model, count, sizeof **weights);
    if (!*joints || !*weights)
        return false;
    for (size_t first = 0; first < count; first += (size_t)influences) {
        float sum = 0;
        for (size_t i = first; primitive->joints && i < first + (size_t)influences; i++)
            sum += primitive->weights[i];
        if (!primitive->joints || !(sum > 0)) {
            (*weights)[first] = 1;
            continue;
        }
        for (size_t i = first; i < first + (size_t)influences; i++) {
            (*joints)[i] = primitive->joints[i];
            (*weights)[i] = fabsf(sum - 1) < 2e-7F ? primitive->weights[i] : primitive->weights[i] / sum;
        }
    }
    primitive->joints = *joints;
    primitive->weights = *weights;
    primitive->influences = influences;
    primitive->weights_edited = true;
    return true;
}

tassel_status tassel_skin_rigidly(tassel_model *model, const tassel_welded *mesh, int32_t node, const int32_t *joints,
                                  int32_t joint_count, const int32_t *bones, tassel_error *error) {
    tassel_mat4 *world = tassel_model_alloc(model, (size_t)model->node_count, sizeof *world);
    tassel_mat4 *binds = tassel_model_alloc(model, (size_t)joint_count, sizeof *binds);
    uint16_t *slots = tassel_model_alloc(model, (size_t)model->node_count, sizeof *slots);
    if (!world || !binds || !slots)
        return tassel_out_of_memory(error);
    tassel_model_world_matrices(model, NULL, world);
    for (int32_t i = 0; i < joint_count; i++) {
        tassel_mat4 inverse = tassel_mat4_inverse(&world[joints[i]]);
        binds[i] = tassel_mat4_mul(&inverse, &world[node]);
        slots[joints[i]] = (uint16_t)i;
    }
    const tassel_mesh *source = &model->meshes[model->nodes[node].mesh];
    for (int32_t i = 0; i < source->primitive_count; i++) {
        uint16_t *indices;
        float *weights;
        source->primitives[i].joints = NULL;
        if (!own_weights(model, &source->primitives[i], &indices, &weights))
            return tassel_out_of_memory(error);
        for (const tassel_welded_piece *piece = mesh->pieces; piece < mesh->pieces + mesh->piece_count; piece++)
            for (int32_t k = 0; piece->node == node && piece->primitive == i && k < source->primitives[i].vertex_count;
                 k++)
                indices[4 * (size_t)k] = piece->points[k] < 0 ? 0 : slots[bones[piece->points[k]]];
    }
    tassel_skin skin = {tassel_model_copy(model, joints, (size_t)joint_count, sizeof *joints), binds, joint_count,
                        .edited = true};
    model->nodes[node].skin = skin.joints ? tassel_model_add_skin(model, &skin) : -1;
    model->nodes[node].edited = true;
    return tassel_model_finish(model, error);
}

/* Whole chains, so that end bones come too; also an end bone that was added to one of the skin's own joints. */
static int32_t want_bones(skin_editor *editor, int32_t skin) {
    const tassel_model *model = editor->model;
    const tassel_welded *mesh = editor->mesh;
    for (const tassel_welded_piece *piece = mesh->pieces; piece < mesh->pieces + mesh->piece_count; piece++) {
        int32_t count = model->nodes[piece->node].skin == skin ? primitive_of(model, piece)->vertex_count : 0;
        for (int32_t i = 0; i < count; i++)
            for (int k = 0; k < 4 && piece->points[i] >= 0; k++)
                if (editor->handovers[piece->points[i]].weights[k] > 0)
                    editor->wanted[editor->handovers[piece->points[i]].bones[k]] = true;
    }
    for (int32_t node = model->node_count - 1; node >= editor->first_new; node--)
        if (editor->wanted[node] && model->nodes[node].parent >= editor->first_new)
            editor->wanted[model->nodes[node].parent] = true;
    int32_t count = 0;
    for (int32_t node = editor->first_new; node < model->node_count; node++) {
        int32_t parent = model->nodes[node].parent;
        if (parent >= 0 &&
            (editor->wanted[parent] || (editor->slots[parent] >= 0 && model->nodes[node].first_child < 0)))
            editor->wanted[node] = true;
        count += editor->wanted[node];
    }
    return count;
}

/* A new joint is bound as the bone that it hangs from is. */
static bool append_joints(skin_editor *editor, int32_t index, int32_t added) {
    tassel_model *model = editor->model;
    tassel_skin *skin = &model->skins[index];
    int32_t count = skin->joint_count;
    int32_t *joints = tassel_model_alloc(model, (size_t)count + (size_t)added, sizeof *joints);
    tassel_mat4 *binds = tassel_model_alloc(model, (size_t)count + (size_t)added, sizeof *binds);
    if (!joints || !binds)
        return false;
    memcpy(joints, skin->joints, (size_t)count * sizeof *joints);
    memcpy(binds, skin->inverse_binds, (size_t)count * sizeof *binds);
    memcpy(editor->matrices, editor->before.skins[index], (size_t)count * sizeof *binds);
    for (int32_t node = editor->first_new; node < model->node_count; node++) {
        if (!editor->wanted[node])
            continue;
        int32_t parent = model->nodes[node].parent;
        tassel_mat4 inverse = tassel_mat4_inverse(&editor->before.world[node]);
        editor->matrices[count] =
            editor->matrices[parent >= 0 && editor->slots[parent] >= 0 ? editor->slots[parent] : 0];
        binds[count] = tassel_mat4_mul(&inverse, &editor->matrices[count]);
        joints[count] = node;
        editor->slots[node] = count++;
    }
    *skin = (tassel_skin){joints, binds, count, .edited = true};
    return true;
}

static void insert(influence *list, int32_t *count, influence item) {
    if (item.weight < least_weight)
        return;
    int32_t at = (*count)++;
    for (; at > 0 && list[at - 1].weight < item.weight; at--)
        list[at] = list[at - 1];
    list[at] = item;
}

static void blend_vertex(const skin_editor *editor, const tassel_handover *handover, int32_t influences,
                         uint16_t *joints, float *weights) {
    influence list[MOST_INFLUENCES];
    int32_t count = 0;
    for (int k = 0; k < 4; k++)
        if (handover->weights[k] > 0)
            insert(list, &count, (influence){editor->slots[handover->bones[k]], handover->weights[k]});
    for (int32_t k = 0; k < influences; k++)
        insert(list, &count, (influence){joints[k], weights[k] * (1 - share_of(handover))});
    count = count < 4 ? count : 4;
    float sum = 0;
    for (int32_t k = 0; k < count; k++)
        sum += list[k].weight;
    for (int32_t k = 0; k < influences; k++) {
        joints[k] = k < count ? (uint16_t)list[k].joint : 0;
        weights[k] = k < count ? list[k].weight / sum : 0;
    }
}

/* Where the rest pose is not the one that the skin was bound in, new weights would shift a vertex. Move it back. */
static bool keep_in_place(const skin_editor *editor, const tassel_welded_piece *piece, const tassel_primitive *old) {
    tassel_primitive *primitive = primitive_of(editor->model, piece);
    tassel_mesh_binding binding = {editor->matrices,
                                   editor->model->skins[editor->model->nodes[piece->node].skin].joint_count};
    float tolerance = 1e-5F * tassel_vec3_length(tassel_vec3_sub(editor->mesh->high, editor->mesh->low));
    tassel_vec3 *positions = NULL;
    for (int32_t i = 0; i < primitive->vertex_count; i++) {
        if (piece->points[i] < 0 || !(share_of(&editor->handovers[piece->points[i]]) > 0))
            continue;
        tassel_vec3 was = tassel_skin_vertex(&binding, old, i).position;
        if (tassel_vec3_length(tassel_vec3_sub(tassel_skin_vertex(&binding, primitive, i).position, was)) <= tolerance)
            continue;
        if (!positions)
            positions = tassel_model_copy(editor->model, old->positions, (size_t)old->vertex_count, sizeof *positions);
        if (!positions)
            return false;
        tassel_mat4 blend = {{0}};
        const size_t first = (size_t)i * (size_t)primitive->influences;
        for (size_t k = 0; k < 64; k++)
            blend.m[k % 16] +=
                primitive->weights[first + k / 16] * editor->matrices[primitive->joints[first + k / 16]].m[k % 16];
        blend = tassel_mat4_inverse(&blend);
        positions[i] = tassel_mat4_point(&blend, was);
    }
    if (positions) {
        primitive->positions = positions;
        primitive->positions_edited = true;
    }
    return true;
}

static bool reweigh_piece(const skin_editor *editor, const tassel_welded_piece *piece) {
    tassel_primitive *primitive = primitive_of(editor->model, piece), old = *primitive;
    uint16_t *joints = NULL;
    float *weights = NULL;
    for (int32_t i = 0; i < primitive->vertex_count; i++) {
        if (piece->points[i] < 0 || !(share_of(&editor->handovers[piece->points[i]]) > 0))
            continue;
        if (!joints && !own_weights(editor->model, primitive, &joints, &weights))
            return false;
        size_t first = (size_t)i * (size_t)primitive->influences;
        blend_vertex(editor, &editor->handovers[piece->points[i]], primitive->influences, joints + first,
                     weights + first);
    }
    return !joints || !old.joints || keep_in_place(editor, piece, &old);
}

static tassel_status edit_skin(skin_editor *editor, int32_t index, tassel_error *error) {
    const tassel_model *model = editor->model;
    for (int32_t node = 0; node < model->node_count; node++) {
        editor->slots[node] = -1;
        editor->wanted[node] = false;
    }
    for (int32_t i = 0; i < model->skins[index].joint_count; i++)
        editor->slots[model->skins[index].joints[i]] = i;
    int32_t added = want_bones(editor, index);
    if (!added)
        return TASSEL_OK;
    if (model->skins[index].joint_count + added > MOST_JOINTS)
        return tassel_fail(error, TASSEL_ERROR_LIMIT, "%s: a skin would be past the limit of %d joints",
                           model->file_name, MOST_JOINTS);
    bool done = append_joints(editor, index, added);
    for (int32_t i = 0; done && i < editor->mesh->piece_count; i++)
        if (model->nodes[editor->mesh->pieces[i].node].skin == index)
            done = reweigh_piece(editor, &editor->mesh->pieces[i]);
    return done ? TASSEL_OK : tassel_out_of_memory(error);
}

tassel_status tassel_hand_over(tassel_model *model, const tassel_welded *mesh, const tassel_handover *handovers,
                               int32_t first_new, tassel_error *error) {
    tassel_arena arena = tassel_arena_make(&model->allocator);
    int32_t most_joints = 0;
    for (int32_t i = 0; i < model->skin_count; i++)
        most_joints = model->skins[i].joint_count > most_joints ? model->skins[i].joint_count : most_joints;
    skin_editor editor = {model,
                          mesh,
                          handovers,
                          first_new,
                          .slots = TASSEL_NEW(&arena, int32_t, model->node_count),
                          .wanted = TASSEL_NEW(&arena, bool, model->node_count),
                          .matrices = TASSEL_NEW(&arena, tassel_mat4, most_joints + model->node_count - first_new)};
    bool ready = tassel_figure_make(&arena, model, &editor.before) && !arena.failed;
    tassel_status status = ready ? TASSEL_OK : tassel_out_of_memory(error);
    tassel_mat4 identity = tassel_mat4_identity();
    if (ready)
        tassel_figure_pose(&editor.before, &identity, NULL);
    for (int32_t i = 0; status == TASSEL_OK && i < model->skin_count; i++)
        status = edit_skin(&editor, i, error);
    tassel_arena_free(&arena);
    return status == TASSEL_OK ? tassel_model_finish(model, error) : status;
}
