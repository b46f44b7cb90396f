/* Plans a rig, then packs it into one block. */
#include "compile.h"
#include "../core/fail.h"
#include "../describe/builder.h"
#include "../describe/defs.h"
#include "pins.h"
#include "plan.h"
#include "tuning.h"

static void lay_out_plan(carver *memory, rig_plan *plan) {
    int32_t bones = plan->def->bone_count, groups = def_group_count(plan->def);
    plan->bones = CARVE(memory, plan_bone, bones);
    plan->colliders = CARVE(memory, plan_collider, def_collider_count(plan->def));
    plan->pins = CARVE(memory, rig_pin, def_pin_count(plan->def));
    plan->roles = CARVE(memory, uint8_t, bones);
    plan->order = CARVE(memory, uint16_t, bones);
    plan->queue = CARVE(memory, int32_t, bones + def_collider_count(plan->def));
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

/* A group with values for each joint is tuned as its first. */
static tassel_described tuned_part(const rig_plan *plan, int32_t group) {
    return tassel_joint_of(def_group(plan->def, group), 0);
}

static rig_group pack_group(carver *memory, const rig_plan *plan, int32_t index, const tuning *last_tuning) {
    const tassel_described *def = def_group(plan->def, index);
    const solver *s = solver_of(def->kind);
    rig_group group = plan->groups[index];
    tassel_described tuned = tuned_part(plan, index), last = tuned_part(plan, index ? index - 1 : 0);
    group.tuning = tassel_pack_tuning(memory, &tuned, index ? &last : NULL, last_tuning);
    group.setup = s->pack ? s->pack(memory, plan, def, &group) : NULL;
    group.shared_settings = pack_text(memory, group.shared_settings);
    group.bones = PACK(memory, int32_t, group.bones, group.bone_count);
    const int32_t *listed = tassel_value_of(def, &tassel_group_colliders).items;
    uint16_t *colliders = CARVE(memory, uint16_t, group.collider_count);
    for (int32_t i = 0; colliders && i < group.collider_count; i++)
        colliders[i] = (uint16_t)listed[i];
    group.colliders = colliders;
    group.name = pack_text(memory, tassel_value_of(def, &tassel_group_name).items);
    return group;
}

static void pack_names(carver *memory, const tassel_description *def, tassel_rig *rig) {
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
    const tassel_description *def = plan->def;
    rig_collider *colliders = CARVE(memory, rig_collider, def_collider_count(def));
    for (int32_t i = 0; colliders && i < def_collider_count(def); i++) {
        const plan_collider *collider = &plan->colliders[i];
        colliders[i] = (rig_collider){tassel_collider_form(def_collider(def, i)), plan_rest_size(plan, collider->bone),
                                      collider->bone < 0 ? 0 : plan->bones[collider->bone].slot, collider->layers};
    }
    rig->roles = PACK(memory, uint8_t, plan->roles, def->bone_count);
    rig->slots = PACK(memory, rig_slot, plan->slots, plan->slot_count);
    int32_t *inputs = CARVE(memory, int32_t, plan->slot_count - 1);
    for (const rig_slot *slot = plan->slots + 1; inputs && slot < plan->slots + plan->slot_count; slot++)
        if (slot->unaimed || !plan->bones[slot->bone].unaimed_slot)
            inputs[rig->input_count++] = slot->bone;
    rig->input_bones = inputs;
}

static void pack_skeleton(carver *memory, const rig_plan *plan, tassel_rig *rig) {
    const tassel_description *def = plan->def;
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

static tassel_settings settings_of(const tassel_described *rig) {
    return (tassel_settings){
        tassel_whole_of(rig, &tassel_rig_prewarm) != 0, tassel_float_of(rig, &tassel_rig_prewarm_seconds),
        tassel_whole_of(rig, &tassel_rig_max_steps), tassel_float_of(rig, &tassel_rig_teleport_speed)};
}

static tassel_rig *pack_rig(carver *memory, const rig_plan *plan) {
    const tassel_description *def = plan->def;
    const tassel_described *whole = def->parts[TASSEL_PART_RIG];
    vec3 front = tassel_vector_of(whole, &tassel_rig_front);
    tassel_rig *packed = CARVE(memory, tassel_rig, 1);
    tassel_rig rig = {.bone_count = def->bone_count,
                      .slot_count = plan->slot_count,
                      .collider_count = def_collider_count(def),
                      .settings = settings_of(whole),
                      .group_count = def_group_count(def),
                      .strand_count = plan->strand_count,
                      .joint_count = plan->joint_count,
                      .output_count = plan->output_count,
                      .pin_count = def_pin_count(def),
                      .layer_count = def->layer_count,
                      .level_count = plan->level_count,
                      .teleport_turn_speed = tassel_float_of(whole, &tassel_rig_teleport_turn_speed),
                      .allocator = def->allocator,
                      .front = vec3_unit_or((vec3){front.x, 0, front.z}, (vec3){0, 0, 1})};
    for (int32_t i = 0; i < plan->strand_count; i++)
        rig.centered |= plan->strands[i].center != 0;
    pack_frame_data(memory, plan, &rig);
    rig.strands = PACK(memory, rig_strand, plan->strands, plan->strand_count);
    if (plan->level_count > 1)
        rig.strand_order = PACK(memory, int32_t, plan->strand_order, plan->strand_count);
    rig.joints = PACK(memory, rig_joint, plan->joints, plan->joint_count);
    rig.output_bones = PACK(memory, int32_t, plan->output_bones, plan->output_count);
    rig.pins = PACK(memory, rig_pin, plan->pins, rig.pin_count);
    pack_skeleton(memory, plan, &rig);
    tuning last_tuning = {NULL, NULL};
    rig_group *groups = CARVE(memory, rig_group, def_group_count(def));
    for (int32_t i = 0; i < def_group_count(def); i++) {
        rig_group group = pack_group(memory, plan, i, &last_tuning);
        last_tuning = group.tuning;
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
    if (tassel_plan_skeleton(plan) || tassel_plan_groups(plan) || tassel_plan_dependencies(plan))
        return NULL;
    carver memory = {0};
    pack_rig(&memory, plan);
    size_t size = memory.used;
    memory = (carver){size < UINT32_MAX ? tassel_block_allocate(&plan->def->allocator, size) : NULL, 0};
    if (!memory.base) {
        tassel_runtime_out_of_memory(plan->error);
        return NULL;
    }
    tassel_rig *rig = pack_rig(&memory, plan);
    assert(memory.used == size);
    if (tassel_rig_check_pins(rig, plan->error) == TASSEL_OK)
        return rig;
    tassel_rig_destroy(rig);
    return NULL;
}

tassel_rig *tassel_rig_compile(const tassel_description *def, tassel_error *error) {
    if (tassel_plan_check(def, error))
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

tassel_rig *tassel_builder_create_rig(const tassel_builder *builder, tassel_error *error) {
    if (builder && !builder->failure.status)
        return tassel_rig_compile(&builder->description, error);
    if (builder && error)
        *error = builder->failure;
    else
        tassel_runtime_out_of_memory(error);
    return NULL;
}

tassel_rig *tassel_rig_create(const tassel_rig_def *def, tassel_error *error) {
    tassel_description description;
    if (tassel_adopt_rig_def(def, &description, error))
        return NULL;
    tassel_rig *rig = tassel_rig_compile(&description, error);
    tassel_release_description(&description);
    return rig;
}

void tassel_rig_destroy(tassel_rig *rig) {
    if (!rig)
        return;
    tassel_allocator allocator = rig->allocator;
    tassel_block_free(&allocator, rig);
}
