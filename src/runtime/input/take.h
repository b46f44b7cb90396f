/* Taking a root or a bone into an instance, and the blocks of bones in which a pose is tracked. */
#ifndef TASSEL_INPUT_TAKE_H
#define TASSEL_INPUT_TAKE_H

#include "../core/bytes.h"
#include "../instance/instance.h"

static inline tassel_status refuse(instance *inst) {
    inst->flags |= INPUT_REFUSED;
    return TASSEL_ERROR_INVALID;
}

static inline tassel_status take_root(instance *inst, const tassel_root *root) {
    /* Field by field: the host has just written these, and a wider read would wait for those writes. */
    tassel_root *own = &inst->root;
    tassel_point position = root->position;
    quat turn = root->rotation;
    vec3 scale = root->scale;
    bool same_scale = scale.x == own->scale.x && scale.y == own->scale.y && scale.z == own->scale.z;
    if (same_scale && position.x == own->position.x && position.y == own->position.y && position.z == own->position.z &&
        turn.x == own->rotation.x && turn.y == own->rotation.y && turn.z == own->rotation.z &&
        turn.w == own->rotation.w)
        return TASSEL_OK;
    if (!point_usable(position) || !quat_usable(turn) || (!same_scale && !scale_usable(scale)))
        return refuse(inst);
    own->position = position;
    own->rotation = turn;
    own->scale = scale;
    inst->flags |= ROOT_MOVED;
    return TASSEL_OK;
}

/* Games hide a part by scaling it to nothing. */
static inline bool bone_usable(instance *inst, const tassel_transform *t) {
    if (transforms_usable(t, 1))
        return true;
    bool hidden = transform_finite(t);
    inst->flags |= hidden ? HIDING : 0;
    return hidden;
}

static inline void mark_unshown(instance *inst, int32_t bone) {
    instance_unshown(inst)[bone / WORD_BONES] |= 1u << bone / BLOCK_BONES % 32;
}

/* The instance flags that a bone's change calls for. */
static inline uint32_t bone_changes(const tassel_transform *own, const tassel_transform *t, uint8_t role) {
    bool turned = !same_bytes(&own->rotation, &t->rotation, sizeof(quat));
    bool reshaped = !same_bytes(&own->translation, &t->translation, sizeof(vec3)) ||
                    !same_bytes(&own->scale, &t->scale, sizeof(vec3));
    uint32_t of_turn = role & BONE_OUTPUT ? JOINTS_TURNED : BLOCKS_MOVED | (role & BONE_TURNS ? JOINTS_RESHAPED : 0);
    uint32_t of_shape = of_turn | BLOCKS_MOVED | (role & BONE_SHAPES ? JOINTS_RESHAPED : 0);
    return reshaped ? POSE_MOVED | of_shape : turned ? POSE_MOVED | of_turn : 0;
}

static inline void take_bone(instance *inst, int32_t bone, const tassel_transform *t) {
    uint32_t changes = bone_changes(&inst->view.sent[bone], t, inst->view.rig->roles[bone]);
    inst->view.sent[bone] = *t;
    inst->flags |= changes;
    if (changes & BLOCKS_MOVED)
        mark_unshown(inst, bone);
}

/* A whole block with no bone of a strand, which can be copied as it is. */
static inline bool is_plain_block(const instance *inst, int32_t first) {
    uint32_t roles = 1;
    static_assert(sizeof roles == BLOCK_BONES, "a byte for each bone");
    if (first + BLOCK_BONES <= inst->bone_count)
        memcpy(&roles, inst->view.rig->roles + first, sizeof roles);
    return !roles;
}

static inline int32_t block_end(const instance *inst, int32_t first) {
    return first + BLOCK_BONES < inst->bone_count ? first + BLOCK_BONES : inst->bone_count;
}

#endif
