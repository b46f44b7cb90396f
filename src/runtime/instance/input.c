/* Roots and poses coming in, by call or from the host's bound arrays. These touch nothing but the
 * instance, so that threads can feed different instances at once. */
#include "input.h"
#include "../core/bytes.h"
#include "../world/world.h"

static tassel_status refuse(instance *inst) {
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
static bool bone_usable(instance *inst, const tassel_transform *t) {
    if (transforms_usable(t, 1))
        return true;
    bool hidden = vec3_usable(t->scale) && vec3_usable(t->translation) && quat_usable(t->rotation);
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

static void take_bone(instance *inst, int32_t bone, const tassel_transform *t) {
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

static bool accepts_each(instance *inst, const tassel_transform *transforms, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (!bone_usable(inst, &transforms[i]))
            return false;
    return true;
}

static void take_changes(instance *inst, const tassel_transform *pose, const uint32_t *changed) {
    const uint8_t *roles = inst->view.rig->roles;
    tassel_transform *own = inst->view.sent;
    for (int32_t word = 0; word < block_words(inst->bone_count); word++) {
        uint32_t unshown = 0, flags = 0;
        EACH_LANE (block, changed[word]) {
            int32_t first = word * WORD_BONES + (int32_t)block * BLOCK_BONES;
            uint32_t changes = 0;
            if (is_plain_block(inst, first)) {
                memcpy(&own[first], &pose[first], BLOCK_BONES * sizeof *pose);
                changes = POSE_MOVED | BLOCKS_MOVED;
            } else {
                for (int32_t bone = first, end = block_end(inst, first); bone < end; bone++) {
                    changes |= bone_changes(&own[bone], &pose[bone], roles[bone]);
                    own[bone] = pose[bone];
                }
            }
            flags |= changes;
            unshown |= (uint32_t)((changes & BLOCKS_MOVED) != 0) << block;
        }
        instance_unshown(inst)[word] |= unshown;
        inst->flags |= flags;
    }
}

static void take_direct_inputs(instance *inst, const tassel_transform *transforms, int32_t count) {
    const rig_slot *slots = instance_slots(inst) + 1;
    tassel_transform *own = inst->view.sent;
    int32_t i = 0;
    while (i < count && same_bytes(&own[slots[i].bone], &transforms[i], sizeof *own))
        i++;
    inst->flags |= i < count ? POSE_MOVED | SLOTS_MOVED : 0;
    for (; i < count; i++)
        own[slots[i].bone] = transforms[i];
}

tassel_status tassel_instance_set_root(tassel_world *world, tassel_instance id, const tassel_root *root) {
    instance *inst = find_instance(world, id);
    if (!inst)
        return TASSEL_ERROR_STALE;
    prefetch(instance_after(world, id, FAR_AHEAD), 1);
    return take_root(inst, root);
}

tassel_status tassel_instance_set_pose(tassel_world *world, tassel_instance id, const tassel_transform *pose,
                                       int32_t bone_count) {
    instance *inst = find_instance(world, id);
    if (!inst)
        return TASSEL_ERROR_STALE;
    if (bone_count != inst->view.rig->bone_count || (bone_count && !pose))
        return TASSEL_ERROR_INVALID;
    prefetch(instance_after(world, id, FAR_AHEAD), 2 * CACHE_LINE);
    const instance *soon = instance_after(world, id, NEAR_AHEAD);
    if (soon) {
        prefetch(instance_unshown(soon), 1);
        prefetch_roles(soon);
    }
    uint32_t changed[TASSEL_MAX_BONES / WORD_BONES + 1];
    if (!world->kernels->find_changes(inst->view.sent, pose, bone_count, changed, (soon ? soon : inst)->view.sent) &&
        !accepts_each(inst, pose, bone_count))
        return refuse(inst);
    take_changes(inst, pose, changed);
    return TASSEL_OK;
}

tassel_status tassel_instance_set_bones(tassel_world *world, tassel_instance id, const int32_t *bones,
                                        const tassel_transform *transforms, int32_t count) {
    instance *inst = find_instance(world, id);
    if (!inst)
        return TASSEL_ERROR_STALE;
    if (count < 0 || (count && !transforms))
        return TASSEL_ERROR_INVALID;
    if (bones && count && count == inst->view.rig->input_count &&
        same_bytes(bones, inst->view.rig->input_bones, (size_t)count * sizeof *bones))
        bones = NULL;
    bool direct = !bones && inst->direct && count == inst->slot_count - 1;
    if (!direct && !bones && count != inst->view.rig->input_count)
        return TASSEL_ERROR_INVALID;
    for (int32_t i = 0; bones && i < count; i++)
        if (bones[i] < 0 || bones[i] >= inst->bone_count)
            return TASSEL_ERROR_NOT_FOUND;
    prefetch(instance_after(world, id, FAR_AHEAD), sizeof *inst + CACHE_LINE);
    const instance *soon = instance_after(world, id, NEAR_AHEAD);
    if (soon)
        prefetch(soon->view.sent, 4 * CACHE_LINE);
    if (!world->kernels->pose_usable(transforms, count) && !accepts_each(inst, transforms, count))
        return refuse(inst);
    if (direct) {
        take_direct_inputs(inst, transforms, count);
        return TASSEL_OK;
    }
    bones = bones ? bones : inst->view.rig->input_bones;
    for (int32_t i = 0; i < count; i++)
        take_bone(inst, bones[i], &transforms[i]);
    return TASSEL_OK;
}

static void show_block(instance *inst, int32_t first) {
    const tassel_transform *sent = inst->view.sent;
    tassel_transform *pose = inst->pose;
    if (is_plain_block(inst, first)) {
        memcpy(&pose[first], &sent[first], BLOCK_BONES * sizeof *pose);
        return;
    }
    for (int32_t bone = first, end = block_end(inst, first); bone < end; bone++) {
        uint8_t role = inst->view.rig->roles[bone];
        pose[bone].scale = sent[bone].scale;
        if (!(role & BONE_MOVES))
            pose[bone].translation = sent[bone].translation;
        if (!(role & BONE_OUTPUT))
            pose[bone].rotation = sent[bone].rotation;
    }
}

void tassel_instance_pass_through(instance *inst) {
    for (int32_t word = 0; inst->flags & BLOCKS_MOVED && word < block_words(inst->bone_count); word++) {
        EACH_LANE (block, instance_unshown(inst)[word])
            show_block(inst, word * WORD_BONES + (int32_t)block * BLOCK_BONES);
        instance_unshown(inst)[word] = 0;
    }
    const rig_slot *slots = instance_slots(inst);
    for (int32_t i = 1, count = inst->flags & SLOTS_MOVED ? inst->slot_count : 0; i < count; i++)
        inst->pose[slots[i].bone] = inst->view.sent[slots[i].bone];
    inst->flags &= ~(uint32_t)(BLOCKS_MOVED | SLOTS_MOVED);
}

void tassel_instance_mark_unshown(instance *inst) {
    for (int32_t bone = 0; bone < inst->bone_count; bone += BLOCK_BONES)
        mark_unshown(inst, bone);
    inst->flags = (inst->flags & ~(uint32_t)SLOTS_MOVED) | BLOCKS_MOVED;
}

static bool strides_fit(const tassel_pose_arrays *arrays) {
    return (!arrays->translations || arrays->translation_stride >= sizeof(vec3)) &&
           (!arrays->rotations || arrays->rotation_stride >= sizeof(quat)) &&
           (!arrays->scales || arrays->scale_stride >= sizeof(vec3));
}

tassel_status tassel_instance_bind(tassel_world *world, tassel_instance id, const tassel_binding *binding) {
    instance *inst = find_instance(world, id);
    if (!inst)
        return TASSEL_ERROR_STALE;
    if (binding && !(strides_fit(&binding->input) && strides_fit(&binding->output)))
        return TASSEL_ERROR_INVALID;
    inst->cluster->bound_count += (binding != NULL) - ((inst->flags & BOUND) != 0);
    inst->flags = binding ? inst->flags | BOUND : inst->flags & ~(uint32_t)BOUND;
    inst->binding = binding ? *binding : (tassel_binding){0};
    return TASSEL_OK;
}

static tassel_transform bound_input(const instance *inst, int32_t bone) {
    const tassel_pose_arrays *in = &inst->binding.input;
    tassel_transform t = inst->view.sent[bone];
    if (in->translations)
        memcpy(&t.translation, (const char *)in->translations + (size_t)bone * in->translation_stride, sizeof(vec3));
    if (in->rotations)
        memcpy(&t.rotation, (const char *)in->rotations + (size_t)bone * in->rotation_stride, sizeof(quat));
    if (in->scales)
        memcpy(&t.scale, (const char *)in->scales + (size_t)bone * in->scale_stride, sizeof(vec3));
    return t;
}

void tassel_instance_read_binding(instance *inst) {
    const tassel_pose_arrays *in = &inst->binding.input;
    if (inst->binding.root && !(inst->flags & ATTACHED) && take_root(inst, inst->binding.root))
        return;
    if (!in->translations && !in->rotations && !in->scales)
        return;
    for (int32_t bone = 0; bone < inst->view.rig->bone_count; bone++) {
        tassel_transform t = bound_input(inst, bone);
        if (!bone_usable(inst, &t)) {
            refuse(inst);
            return;
        }
    }
    for (int32_t bone = 0; bone < inst->view.rig->bone_count; bone++) {
        tassel_transform t = bound_input(inst, bone);
        take_bone(inst, bone, &t);
    }
}

void tassel_instance_write_binding(const instance *inst) {
    const tassel_pose_arrays *out = &inst->binding.output;
    for (int32_t i = 0; i < inst->view.rig->output_count; i++) {
        size_t bone = (size_t)inst->view.rig->output_bones[i];
        if (out->translations)
            memcpy((char *)out->translations + bone * out->translation_stride, &inst->pose[bone].translation,
                   sizeof(vec3));
        if (out->rotations)
            memcpy((char *)out->rotations + bone * out->rotation_stride, &inst->pose[bone].rotation, sizeof(quat));
    }
}
