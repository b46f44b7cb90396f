/* From a rig's definition to a reference body. */
#include "reference.h"

#include <stdlib.h>

static const ref_model *const models[] = {&tassel_reference_spring, &tassel_reference_whip, &tassel_reference_verlet};

static bool contains(const int32_t *list, int32_t count, int32_t value) {
    for (int32_t i = 0; i < count; i++)
        if (list[i] == value)
            return true;
    return false;
}

/* Breadth first, so a bone's first child is the one with the lowest index. */
static void list_tree(const tassel_rig_def *rig, ref_group *group) {
    const tassel_group_def *def = group->def;
    group->bones[0] = def->root;
    group->parents[0] = -1;
    group->bone_count = 1;
    for (int32_t node = 0; node < group->bone_count; node++) {
        for (int32_t bone = 0; bone < rig->bone_count; bone++) {
            if (rig->bones[bone].parent != group->bones[node] || contains(def->ignored, def->ignored_count, bone))
                continue;
            group->bones[group->bone_count] = bone;
            group->parents[group->bone_count++] = node;
            if (def->solver == TASSEL_WHIP)
                break;
        }
    }
}

static void list_chain(const tassel_rig_def *rig, ref_group *group) {
    int32_t first = group->def->bones[0], last = group->def->bones[group->def->bone_count - 1];
    group->bone_count = 1;
    for (int32_t bone = last; bone != first; bone = rig->bones[bone].parent)
        group->bone_count++;
    for (int32_t node = group->bone_count - 1, bone = last; node >= 0; node--, bone = rig->bones[bone].parent) {
        group->bones[node] = bone;
        group->parents[node] = node - 1;
    }
}

static void list_colliders(const tassel_rig_def *rig, ref_group *group) {
    const tassel_group_def *def = group->def;
    for (int32_t i = 0; i < def->collider_count; i++)
        group->colliders[group->collider_count++] = def->colliders[i];
    for (int32_t i = 0; i < rig->collider_count; i++)
        if ((rig->colliders[i].layers & def->collision_layers) && !contains(def->colliders, def->collider_count, i))
            group->colliders[group->collider_count++] = i;
}

static void mark_driver(tassel_reference *body, int32_t bone) {
    for (; bone != TASSEL_NO_BONE; bone = body->def.bones[bone].parent)
        body->is_driver[bone] = true;
}

static bool create_group(tassel_reference *body, const tassel_group_def *def, ref_group *group) {
    const tassel_rig_def *rig = &body->def;
    size_t bones = (size_t)rig->bone_count;
    group->def = def;
    group->model = models[def->solver];
    group->bones = calloc(bones, sizeof(int32_t));
    group->parents = calloc(bones, sizeof(int32_t));
    group->colliders = calloc((size_t)rig->collider_count + (size_t)def->collider_count + 1, sizeof(int32_t));
    if (!group->bones || !group->parents || !group->colliders)
        return false;
    if (def->bone_count > 0)
        list_chain(rig, group);
    else
        list_tree(rig, group);
    list_colliders(rig, group);

    int32_t parent = rig->bones[group->bones[0]].parent;
    group->anchor = def->solver == TASSEL_SPRING ? parent : def->solver == TASSEL_WHIP ? def->bearer : group->bones[0];
    mark_driver(body, group->anchor);
    if (def->solver == TASSEL_SPRING) {
        mark_driver(body, def->center);
        for (int32_t i = 0; i < group->bone_count; i++)
            body->is_spring_bone[group->bones[i]] = true;
    }
    return group->model->create(body, group);
}

/* Fills `order` with every bone, parents first. */
static void sort_bones(const tassel_rig_def *rig, int32_t *order) {
    int32_t count = 0;
    for (int32_t next = -1; next < count; next++)
        for (int32_t bone = 0; bone < rig->bone_count; bone++)
            if (rig->bones[bone].parent == (next < 0 ? TASSEL_NO_BONE : order[next]))
                order[count++] = bone;
}

static bool build(tassel_reference *body) {
    const tassel_rig_def *rig = &body->def;
    size_t bones = (size_t)rig->bone_count;
    body->groups = calloc((size_t)rig->group_count + 1, sizeof *body->groups);
    body->input = calloc(3 * bones, sizeof *body->input);
    body->frame_memory = calloc(3 * (bones + 1), sizeof *body->frame_memory);
    body->drivers = calloc(bones, sizeof *body->drivers);
    body->is_driver = calloc(2 * bones, sizeof *body->is_driver);
    body->colliders = calloc((size_t)rig->collider_count + 1, sizeof *body->colliders);
    if (!body->groups || !body->input || !body->frame_memory || !body->drivers || !body->is_driver || !body->colliders)
        return false;
    body->is_spring_bone = body->is_driver + bones;
    body->output = body->input + bones;
    body->last_input = body->output + bones;
    body->rest = body->frame_memory + 1;
    body->frames = body->rest + bones + 1;
    body->last_frames = body->frames + bones + 1;

    int32_t *order = body->drivers;
    sort_bones(rig, order);
    body->rest[TASSEL_NO_BONE] = (ref_frame){.rotation = REF_NO_ROTATION, .scale = 1};
    for (size_t i = 0; i < bones; i++) {
        const tassel_bone *bone = &rig->bones[order[i]];
        body->input[order[i]] = body->output[order[i]] = body->last_input[order[i]] = bone->rest;
        body->rest[order[i]] = ref_child_frame(&body->rest[bone->parent], &bone->rest);
    }
    for (int32_t i = 0; i < rig->group_count; i++)
        if (!create_group(body, &rig->groups[i], &body->groups[i]))
            return false;
    for (int32_t i = 0; i < rig->collider_count; i++)
        mark_driver(body, rig->colliders[i].bone);
    for (size_t i = 0; i < bones; i++)
        if (body->is_driver[order[i]])
            body->drivers[body->driver_count++] = order[i];
    return true;
}

tassel_reference *tassel_reference_create(const tassel_rig_def *def) {
    tassel_reference *body = calloc(1, sizeof *body);
    if (!body)
        return NULL;
    body->def = *def;
    body->root = tassel_identity_root();
    if (build(body))
        return body;
    tassel_reference_destroy(body);
    return NULL;
}

void tassel_reference_destroy(tassel_reference *body) {
    if (!body)
        return;
    for (int32_t i = 0; body->groups && i < body->def.group_count; i++) {
        free(body->groups[i].bones);
        free(body->groups[i].parents);
        free(body->groups[i].colliders);
        free(body->groups[i].state);
    }
    free(body->groups);
    free(body->input);
    free(body->frame_memory);
    free(body->drivers);
    free(body->is_driver);
    free(body->colliders);
    free(body);
}
