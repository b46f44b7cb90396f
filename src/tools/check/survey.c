/* The facts about a model that several rules need. */
#include "checker.h"
#include "suggest.h"
#include "text.h"

#include <string.h>

enum { AVATAR_BONES = 62, AVATAR_NAME_SIZE = 32 };

/* The skeleton of every Decentraland avatar. */
static const char *avatar_bone(int32_t index, char name[AVATAR_NAME_SIZE]) {
    static const char *const trunk[] = {"Hips", "Spine", "Spine1", "Spine2", "Neck", "Head"};
    static const char *const limbs[] = {"UpLeg", "Leg", "Foot", "ToeBase", "Shoulder", "Arm", "ForeArm", "Hand"};
    static const char *const fingers[] = {"Thumb", "Index", "Middle", "Ring", "Pinky"};
    if (index < TASSEL_COUNT(trunk))
        return tassel_format(name, AVATAR_NAME_SIZE, "Avatar_%s", trunk[index]);
    const char *side = index % 2 ? "Right" : "Left";
    int32_t part = (index - TASSEL_COUNT(trunk)) / 2;
    if (part < TASSEL_COUNT(limbs))
        return tassel_format(name, AVATAR_NAME_SIZE, "Avatar_%s%s", side, limbs[part]);
    part -= TASSEL_COUNT(limbs);
    return tassel_format(name, AVATAR_NAME_SIZE, "Avatar_%sHand%s%d", side, fingers[part / 4], part % 4 + 1);
}

bool tassel_check_is_avatar_bone(const char *name) {
    char known[AVATAR_NAME_SIZE];
    for (int32_t i = 0; tassel_starts_with(name, "Avatar_") && i < AVATAR_BONES; i++)
        if (strcmp(name, avatar_bone(i, known)) == 0)
            return true;
    return false;
}

const char *tassel_check_nearest_avatar_bone(checker *check, const char *name) {
    if (!tassel_find_nocase(name, "avatar"))
        return NULL;
    char known[AVATAR_BONES][AVATAR_NAME_SIZE];
    tassel_suggestion nearest = tassel_suggest(name);
    for (int32_t i = 0; i < AVATAR_BONES; i++)
        tassel_suggest_offer(&nearest, avatar_bone(i, known[i]));
    return nearest.best ? tassel_check_text(check, "%s", nearest.best) : NULL;
}

bool tassel_check_is_bone(const tassel_model *model, int32_t node) {
    return node >= 0 && (model->nodes[node].is_joint || model->nodes[node].mesh < 0);
}

bool tassel_check_is_spring_bone(const tassel_model *model, int32_t node) {
    return tassel_check_is_bone(model, node) && tassel_is_spring_bone_name(model->nodes[node].name);
}

float tassel_check_distance(const checker *check, int32_t a, int32_t b) {
    return tassel_vec3_length(
        tassel_vec3_sub(tassel_mat4_translation(&check->world[a]), tassel_mat4_translation(&check->world[b])));
}

/* Files share meshes among nodes and vertices among primitives, so each set of weights is visited once for a skin. */
static bool is_first_visit(checker *check, tassel_map *seen, const void *data, int32_t skin) {
    const char *key = tassel_check_text(check, "%llx %d", (unsigned long long)(uintptr_t)data, skin);
    return tassel_map_get(seen, key) < 0 && tassel_map_add(seen, check->scratch, key, 0);
}

/* Returns how many vertices have no weight at all. */
static int32_t count_weights(const tassel_primitive *primitive, const tassel_skin *skin, int32_t *vertices) {
    int32_t unweighted = 0;
    size_t influences = (size_t)primitive->influences;
    for (size_t i = 0; i < (size_t)primitive->vertex_count; i++) {
        bool weighted = false;
        for (size_t j = i * influences; j < (i + 1) * influences; j++)
            if (primitive->weights[j] > 0 && primitive->joints[j] < skin->joint_count) {
                vertices[skin->joints[primitive->joints[j]]]++;
                weighted = true;
            }
        unweighted += !weighted;
    }
    return unweighted;
}

static void count_vertices(checker *check, int32_t *vertices, int32_t *unweighted) {
    const tassel_model *model = check->model;
    tassel_map seen = {0};
    for (int32_t i = 0; i < model->node_count; i++) {
        const tassel_node *node = &model->nodes[i];
        const tassel_mesh *mesh = node->mesh >= 0 ? &model->meshes[node->mesh] : NULL;
        if (!mesh || mesh->primitive_count == 0)
            continue;
        check->weights_known = true;
        if (node->skin < 0 || !mesh->primitives[0].weights)
            vertices[i] += mesh->primitives[0].vertex_count;
        if (node->skin < 0 || !is_first_visit(check, &seen, mesh, node->skin))
            continue;
        for (int32_t j = 0; j < mesh->primitive_count; j++)
            if (mesh->primitives[j].weights && is_first_visit(check, &seen, mesh->primitives[j].weights, node->skin))
                unweighted[i] += count_weights(&mesh->primitives[j], &model->skins[node->skin], vertices);
    }
}

static void find_named_chains(checker *check, int32_t *chain_of) {
    const tassel_model *model = check->model;
    for (int32_t i = 0; i < model->node_count; i++) {
        int32_t node = model->order[i];
        int32_t parent = model->nodes[node].parent;
        chain_of[node] = parent >= 0 && tassel_check_is_bone(model, node) ? chain_of[parent] : -1;
        if (chain_of[node] < 0 && tassel_check_is_spring_bone(model, node) &&
            TASSEL_PUSH(check->scratch, check->named_chains, check->named_chain_count))
            chain_of[node] = check->named_chain_count - 1;
        if (chain_of[node] >= 0)
            tassel_check_collect(check, &check->named_chains[chain_of[node]], node);
    }
}

bool tassel_check_survey(checker *check) {
    const tassel_model *model = check->model;
    tassel_mat4 *world = TASSEL_NEW(check->scratch, tassel_mat4, model->node_count);
    int32_t *vertices = TASSEL_NEW(check->scratch, int32_t, model->node_count);
    int32_t *unweighted = TASSEL_NEW(check->scratch, int32_t, model->node_count);
    int32_t *chain_of = TASSEL_NEW(check->scratch, int32_t, model->node_count);
    int32_t *children = TASSEL_NEW(check->scratch, int32_t, model->node_count);
    bool *moves = TASSEL_NEW(check->scratch, bool, model->node_count);
    if (!world || !vertices || !unweighted || !chain_of || !children || !moves)
        return false;
    tassel_model_world_matrices(model, NULL, world);
    count_vertices(check, vertices, unweighted);
    check->weights_known = check->weights_known && tassel_model_need_meshes(model, NULL) == TASSEL_OK;
    for (int32_t i = model->node_count - 1; i >= 0; i--) {
        int32_t node = model->order[i];
        moves[node] = moves[node] || vertices[node] > 0;
        int32_t parent = model->nodes[node].parent;
        if (parent < 0)
            continue;
        moves[parent] = moves[parent] || moves[node];
        children[parent] += tassel_check_is_bone(model, node);
    }
    find_named_chains(check, chain_of);
    check->world = world;
    check->child_bone_counts = children;
    check->vertices = vertices;
    check->unweighted = unweighted;
    check->moves_vertices = moves;
    check->named_chain_of = chain_of;
    return tassel_lay_out_with_roots(check->physics, check->scratch, &check->layout) && !check->scratch->failed;
}
