/* Plans a rig, then packs it into one block. */
#include "params.h"
#include "rig_plan.h"
#include "support.h"

#include <string.h>

static void lay_out_plan(carver *memory, rig_plan *plan) {
    int32_t bones = plan->def->bone_count, groups = plan->def->group_count;
    plan->bones = CARVE(memory, plan_bone, bones);
    plan->roles = CARVE(memory, bone_role, bones);
    plan->order = CARVE(memory, uint16_t, bones);
    plan->queue = CARVE(memory, int32_t, bones + plan->def->collider_count);
    /* Each ordering round can lift a circle of dependencies by its length. */
    plan->tally = CARVE(memory, int32_t, bones < 8000 ? 8 * bones + 2 : NONE16 + 2);
    plan->groups = CARVE(memory, rig_group, groups);
    plan->strands = CARVE(memory, rig_strand, bones + 1);
    plan->strand_order = CARVE(memory, int32_t, bones);
    plan->joints = CARVE(memory, rig_joint, bones);
    plan->slots = CARVE(memory, rig_slot, 2 * bones + 1);
    plan->group_bones = CARVE(memory, int32_t, 2 * bones + groups + 1);
    plan->output_bones = CARVE(memory, int32_t, bones);
}

static void *pack(carver *memory, const void *items, size_t count, size_t size, size_t alignment) {
    void *copy = carve(memory, count, size, alignment);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

#define PACK(memory, type, items, count)                                                                               \
    ((type *)pack((memory), (items), (size_t)(count), sizeof(type), _Alignof(type)))

static const char *pack_text(carver *memory, const char *text) {
    return text ? PACK(memory, char, text, strlen(text) + 1) : NULL;
}

static rig_group pack_group(carver *memory, verlet_packer *packer, const rig_plan *plan, int32_t index) {
    const tassel_group_def *def = &plan->def->groups[index];
    rig_group group = plan->groups[index];
    bool extended = group.has_joint_params;
    for (int32_t i = 0; i < group.strand_count; i++)
        extended |= plan->strands[group.first_strand + i].extended;

    if (def->solver == TASSEL_SPRING) {
        const tassel_spring_params *params = def->joint_params ? def->joint_params : &def->spring;
        /* The limit comes last and is half of the size, so it is left off where no strand will read it. */
        size_t size = extended ? sizeof *params : offsetof(tassel_spring_params, limit);
        group.params = pack(memory, params, group.has_joint_params ? (size_t)def->bone_count : 1, size,
                            _Alignof(tassel_spring_params));
    } else if (def->solver == TASSEL_WHIP) {
        whip_setup setup = {def->whip, quat_unit(def->placement), def->direction, def->anchor_index, def->chain_index};
        group.params = PACK(memory, whip_setup, &setup, 1);
    } else {
        group.params = tassel_verlet_pack(memory, packer, &def->verlet);
        group.shared_settings = pack_text(memory, def->shared_settings);
    }
    group.bones = PACK(memory, int32_t, group.bones, group.bone_count);
    uint16_t *colliders = CARVE(memory, uint16_t, group.collider_count);
    for (int32_t i = 0; colliders && i < group.collider_count; i++)
        colliders[i] = (uint16_t)def->colliders[i];
    group.colliders = colliders;
    group.name = pack_text(memory, def->name);
    return group;
}

static void pack_names(carver *memory, const tassel_rig_def *def, tassel_rig *rig) {
    uint32_t *offsets = CARVE(memory, uint32_t, def->bone_count + def->layer_count);
    rig->text = pack_text(memory, "");
    for (int32_t i = 0; i < def->bone_count + def->layer_count; i++) {
        const char *name = i < def->bone_count ? def->bones[i].name : def->layer_names[i - def->bone_count];
        name = pack_text(memory, name);
        if (offsets)
            offsets[i] = name ? (uint32_t)(name - rig->text) : 0;
    }
    rig->name_offsets = offsets;
    rig->layer_offsets = offsets ? offsets + def->bone_count : NULL;
}

/* What every frame reads comes first, to share cache lines. */
static void pack_frame_data(carver *memory, const rig_plan *plan, tassel_rig *rig) {
    const tassel_rig_def *def = plan->def;
    rig_collider *colliders = CARVE(memory, rig_collider, def->collider_count);
    for (int32_t i = 0; colliders && i < def->collider_count; i++) {
        const tassel_collider_def *collider = &def->colliders[i];
        colliders[i] = (rig_collider){tassel_collider_from_def(collider),
                                      collider->bone < 0 ? 0 : plan->bones[collider->bone].slot, collider->layers};
    }
    rig->slots = PACK(memory, rig_slot, plan->slots, plan->slot_count);
    int32_t *inputs = CARVE(memory, int32_t, plan->slot_count - 1);
    for (const rig_slot *slot = plan->slots + 1; inputs && slot < plan->slots + plan->slot_count; slot++) {
        if (slot->unaimed || !plan->bones[slot->bone].unaimed_slot)
            inputs[rig->input_count++] = slot->bone;
        rig->passed_slot_count += slot->passed != NONE16;
    }
    rig->input_bones = inputs;
    rig->roles = PACK(memory, bone_role, plan->roles, def->bone_count);
}

static void pack_skeleton(carver *memory, const rig_plan *plan, tassel_rig *rig) {
    const tassel_rig_def *def = plan->def;
    bool scaled = false;
    for (int32_t i = 0; i < def->bone_count; i++)
        scaled |= def->bones[i].rest.scale.x != 1 || def->bones[i].rest.scale.y != 1 || def->bones[i].rest.scale.z != 1;
    rest_pose *rest = CARVE(memory, rest_pose, def->bone_count);
    vec3 *scales = scaled ? CARVE(memory, vec3, def->bone_count) : NULL;
    uint16_t *parents = CARVE(memory, uint16_t, def->bone_count);
    for (int32_t i = 0; rest && i < def->bone_count; i++) {
        rest[i] = (rest_pose){def->bones[i].rest.translation, def->bones[i].rest.rotation};
        parents[i] = (uint16_t)def->bones[i].parent;
        if (scales)
            scales[i] = def->bones[i].rest.scale;
    }
    rig->rest = rest;
    rig->rest_scales = scales;
    rig->parents = parents;
    bool sorted = true;
    for (int32_t i = 0; i < def->bone_count; i++)
        sorted &= def->bones[i].parent < i;
    rig->order = sorted ? NULL : PACK(memory, uint16_t, plan->order, def->bone_count);
    pack_names(memory, def, rig);
}

static tassel_rig *pack_rig(carver *memory, const rig_plan *plan) {
    const tassel_rig_def *def = plan->def;
    tassel_rig *packed = CARVE(memory, tassel_rig, 1);
    tassel_rig rig = {.bone_count = def->bone_count,
                      .slot_count = plan->slot_count,
                      .collider_count = def->collider_count,
                      .settings = def->settings,
                      .group_count = def->group_count,
                      .strand_count = plan->strand_count,
                      .joint_count = plan->joint_count,
                      .output_count = plan->output_count,
                      .layer_count = def->layer_count,
                      .level_count = plan->level_count,
                      .allocator = def->allocator,
                      .front = vec3_unit_or((vec3){def->front.x, 0, def->front.z}, (vec3){0, 0, 1})};
    pack_frame_data(memory, plan, &rig);
    rig.strands = PACK(memory, rig_strand, plan->strands, plan->strand_count);
    if (plan->level_count > 1)
        rig.strand_order = PACK(memory, int32_t, plan->strand_order, plan->strand_count);
    rig.joints = PACK(memory, rig_joint, plan->joints, plan->joint_count);
    rig.output_bones = PACK(memory, int32_t, plan->output_bones, plan->output_count);
    pack_skeleton(memory, plan, &rig);
    verlet_packer packer = {0};
    rig_group *groups = CARVE(memory, rig_group, def->group_count);
    for (int32_t i = 0; i < def->group_count; i++) {
        rig_group group = pack_group(memory, &packer, plan, i);
        rig.moves_bones |= group.solver == TASSEL_VERLET;
        if (groups) {
            group.name = group.name ? group.name : rig_bone_name(&rig, group.bones[0]);
            groups[i] = group;
        }
    }
    rig.groups = groups;
    if (packed)
        *packed = rig;
    return packed;
}

static tassel_rig *build(rig_plan *plan) {
    if (tassel_plan_skeleton(plan) || tassel_plan_groups(plan) || tassel_plan_links(plan))
        return NULL;
    carver memory = {0};
    pack_rig(&memory, plan);
    memory = (carver){memory.used < UINT32_MAX ? tassel_block_allocate(&plan->def->allocator, memory.used) : NULL, 0};
    if (!memory.base) {
        tassel_runtime_out_of_memory(plan->error);
        return NULL;
    }
    return pack_rig(&memory, plan);
}

tassel_rig *tassel_rig_create(const tassel_rig_def *def, tassel_error *error) {
    if (tassel_rig_check(def, error))
        return NULL;
    rig_plan plan = {.def = def, .error = error};
    carver memory = {0};
    lay_out_plan(&memory, &plan);
    memory = (carver){tassel_block_allocate(&def->allocator, memory.used), 0};
    if (!memory.base) {
        tassel_runtime_out_of_memory(error);
        return NULL;
    }
    lay_out_plan(&memory, &plan);
    tassel_rig *rig = build(&plan);
    tassel_block_free(&def->allocator, memory.base);
    return rig;
}

void tassel_rig_destroy(tassel_rig *rig) {
    if (!rig)
        return;
    tassel_allocator allocator = rig->allocator;
    tassel_block_free(&allocator, rig);
}
