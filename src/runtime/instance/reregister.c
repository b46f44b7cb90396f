/* Giving an instance another rig, or a new rest pose, in mid-motion. */
#include "../core/memory.h"
#include "../input/binding.h"
#include "../input/pass_through.h"
#include "../kinematics/frames.h"
#include "../stepping/carry.h"
#include "attach.h"
#include "instances.h"
#include "pins.h"
#include "retune.h"
#include "ties.h"

#include <stdlib.h>
#include <string.h>

typedef struct named {
    const char *name;
    int32_t index;
} named;

static int compare_named(const void *a, const void *b) {
    const named *x = a, *y = b;
    int order = strcmp(x->name, y->name);
    return order ? order : (x->index > y->index) - (x->index < y->index);
}

/* Pairs equal names, and among those the first with the first. match[i] is the old index, or -1. */
static void match_names(named *old, int32_t old_count, named *fresh, int32_t count, int32_t *match) {
    qsort(old, (size_t)old_count, sizeof *old, compare_named);
    qsort(fresh, (size_t)count, sizeof *fresh, compare_named);
    for (int32_t i = 0, k = 0; i < count; i++) {
        while (k < old_count && strcmp(old[k].name, fresh[i].name) < 0)
            k++;
        match[fresh[i].index] = k < old_count && strcmp(old[k].name, fresh[i].name) == 0 ? old[k++].index : -1;
    }
}

typedef struct matching {
    named *old_names, *new_names;
    int32_t *bones, *groups; /* new index to old */
    int32_t *old_slots;      /* by old bone; 0 if it has none */
} matching;

static void lay_out(carver *memory, const tassel_rig *old, const tassel_rig *rig, matching *m) {
    m->old_names = CARVE(memory, named, old->bone_count + old->group_count);
    m->new_names = CARVE(memory, named, rig->bone_count + rig->group_count);
    m->bones = CARVE(memory, int32_t, rig->bone_count);
    m->groups = CARVE(memory, int32_t, rig->group_count);
    m->old_slots = CARVE(memory, int32_t, old->bone_count);
}

static void list_names(const tassel_rig *rig, named *names) {
    for (int32_t i = 0; i < rig->bone_count; i++)
        names[i] = (named){rig_bone_name(rig, i), i};
    for (int32_t i = 0; i < rig->group_count; i++)
        names[rig->bone_count + i] = (named){rig->groups[i].name, i};
}

static void match(const tassel_rig *old, const tassel_rig *rig, const matching *m) {
    list_names(old, m->old_names);
    list_names(rig, m->new_names);
    match_names(m->old_names, old->bone_count, m->new_names, rig->bone_count, m->bones);
    match_names(m->old_names + old->bone_count, old->group_count, m->new_names + rig->bone_count, rig->group_count,
                m->groups);
    for (int32_t i = 1; i < old->slot_count; i++)
        m->old_slots[old->slots[i].bone] = i;
}

static bool same_rest(const tassel_rig *a, int32_t bone_a, const tassel_rig *b, int32_t bone_b) {
    tassel_transform rests[] = {rig_rest(a, bone_a), rig_rest(b, bone_b)};
    const void *x = &rests[0], *y = &rests[1];
    return memcmp(x, y, sizeof(tassel_transform)) == 0;
}

static frame settled_frame(const instance *inst, int32_t slot) {
    return inst->flags & FRAMES_PENDING ? inst->frames[slot].before : inst->frames[slot].now;
}

/* A bone's local transform in the last update, which a pose sent since then has overwritten. */
static tassel_transform settled_local(const instance *inst, int32_t slot) {
    frame parent = settled_frame(inst, inst->view.rig->slots[slot].parent), own = settled_frame(inst, slot);
    quat back = quat_inverse(parent.rotation);
    float scale = own.scale / parent.scale;
    return (tassel_transform){vec3_scale(quat_rotate(back, vec3_sub(own.position, parent.position)), 1 / parent.scale),
                              quat_mul(back, own.rotation),
                              {scale, scale, scale}};
}

/* The new rig's frames as they would have been in the last update. */
static void take_frames(instance *inst, const instance *old, const matching *m) {
    const tassel_rig *rig = inst->view.rig;
    inst->frames[0].now = settled_frame(old, 0);
    for (int32_t i = 1; i < rig->slot_count; i++) {
        const rig_slot *slot = &rig->slots[i];
        int32_t old_bone = m->bones[slot->bone], old_slot = old_bone < 0 ? 0 : m->old_slots[old_bone];
        bool kept = old_slot && same_rest(rig, slot->bone, old->view.rig, old_bone);
        tassel_transform local = kept ? settled_local(old, old_slot) : instance_input(inst, slot->bone);
        inst->frames[i].now = frame_child(&inst->frames[slot->parent].now, &local);
    }
    place_colliders(inst, false);
    tassel_instance_hold_frames(inst);
}

static bool same_structure(const tassel_rig *a, const rig_group *x, const tassel_rig *b, const rig_group *y) {
    if (x->solver != y->solver || x->strand_count != y->strand_count || x->planar != y->planar)
        return false;
    for (int32_t i = 0; i < x->strand_count; i++) {
        const rig_strand *s = &a->strands[x->first_strand + i], *t = &b->strands[y->first_strand + i];
        if (s->joint_count != t->joint_count)
            return false;
        for (int j = 0; j < s->joint_count; j++)
            if (a->joints[s->first_joint + j].parent != b->joints[t->first_joint + j].parent)
                return false;
    }
    return true;
}

static motion between_slots(const instance *old, int32_t old_slot, const instance *inst, int32_t slot) {
    frame from = settled_frame(old, old_slot);
    return motion_between(&from, &inst->frames[slot].now);
}

static void take_motion(const lane *l, const lane *old) {
    const solver *s = solver_of(l->group->solver);
    for (int row = ROW_SOLVER; row < s->state_end; row++)
        *header_cell(l, row).at = *header_cell(old, row).at;
    for (int j = 0; j < l->strand->joint_count; j++)
        for (int row = 0; row < s->joint_state_rows; row++)
            *joint_cell(l, j, row).at = *joint_cell(old, j, row).at;
    /* The strand may now hang somewhere else, or from another bone: that is not motion. */
    motion anchor = between_slots(old->instance, old->strand->anchor, l->instance, l->strand->anchor);
    motion reference = between_slots(old->instance, old->strand->reference, l->instance, l->strand->reference);
    s->carry(l, &anchor, &reference, false);
    if (l->strand->center && old->strand->center) {
        for (int row = 0; row < CENTER_ROWS; row++)
            *center_cell(l, row).at = *center_cell(old, row).at;
        motion center = between_slots(old->instance, old->strand->center, l->instance, l->strand->center);
        tassel_lane_carry_center(l, &center);
    } else {
        tassel_lane_reset_center(l);
    }
    if (s->adopt)
        s->adopt(l, old, &anchor);
}

static void take_forces(const lane *l, const lane *old) {
    static const enum lane_flag waiting[] = {LANES_FORCED, LANES_FORCED_NOW, LANES_PUSHED, LANES_PUSHED_NOW};
    for (size_t i = 0; i < sizeof waiting / sizeof *waiting; i++)
        lane_mark(l, waiting[i], lane_is(old, waiting[i]));
    set_vec3(header_cell(l, ROW_FORCE), get_vec3(header_cell(old, ROW_FORCE)));
    for (int j = 0; lane_is(old, LANES_PUSHED) && j < l->strand->joint_count; j++)
        set_vec3(extra_cell(l, j, EXTRA_PUSH), get_vec3(extra_cell(old, j, EXTRA_PUSH)));
}

static void take_groups(instance *inst, instance *old, const matching *m) {
    for (int32_t g = 0; g < inst->view.rig->group_count; g++) {
        const rig_group *group = &inst->view.rig->groups[g];
        const rig_group *was = m->groups[g] < 0 ? NULL : &old->view.rig->groups[m->groups[g]];
        bool kept = was && same_structure(inst->view.rig, group, old->view.rig, was);
        for (int32_t i = 0; i < group->strand_count; i++) {
            lane l = instance_lane(inst, group->first_strand + i);
            *header_cell(&l, ROW_SCALE).at = old->scale;
            inst->strands[group->first_strand + i].requests =
                kept ? old->strands[was->first_strand + i].requests : REQUEST_RESTART;
            if (kept) {
                lane from = instance_lane(old, was->first_strand + i);
                lane_mark(&l, LANES_MUTED, lane_is(&from, LANES_MUTED));
                take_motion(&l, &from);
                take_forces(&l, &from);
            }
        }
    }
}

static void take_over(tassel_world *world, instance *inst, instance *old, const matching *m) {
    match(old->view.rig, inst->view.rig, m);
    inst->root = old->root;
    inst->scale = old->scale;
    inst->fade = old->fade;
    inst->weight = old->weight;
    tassel_instance_set_origin(inst, old->view.origin);
    for (int32_t bone = 0; bone < inst->view.rig->bone_count; bone++) {
        if (m->bones[bone] >= 0 && same_rest(inst->view.rig, bone, old->view.rig, m->bones[bone])) {
            tassel_transform input = old->view.sent[m->bones[bone]];
            tassel_instance_set_bones(world, inst->view.id, &bone, &input, 1);
            inst->pose[bone] = old->pose[m->bones[bone]]; /* the output stands until the next good pose */
        }
    }
    inst->flags = (inst->flags & (JOINTS_TURNED | JOINTS_RESHAPED | HIDING)) | ROOT_MOVED | POSE_MOVED | RETUNED |
                  HAS_REQUESTS |
                  (old->flags &
                   (INPUT_REFUSED | UNSTARTED | CULLED | FADED | MOVED_FAST | RIDING | HELD_BACK | HALVED | QUARTERED));
    tassel_instance_mark_unshown(inst);
    tassel_instance_retime(inst);
    if (old->view.ties)
        inst->view.ties->ride = old->view.ties->ride;
    tassel_instance_keep_pins(inst, old, m->bones);
    take_frames(inst, old, m);
    take_groups(inst, old, m);
    if (inst->flags & CULLED)
        request_strands(&(strand_range){inst, 0, inst->strand_count}, REQUEST_TELEPORT);
}

static bool make_room_for_ties(const tassel_world *world, instance *inst, const instance *old) {
    return !old->view.ties ||
           (tassel_ties_reserve(world, inst) &&
            tassel_instance_reserve_pins(world, inst, instance_pin_count(inst) + instance_pin_count(old)));
}

static void take_input_as_rest(instance *inst) {
    for (int32_t i = 0; i < inst->view.rig->strand_count; i++) {
        lane l = instance_lane(inst, i);
        solver_of(l.group->solver)->shape(&l, false);
    }
    inst->flags |= RETUNED;
}

tassel_status tassel_instance_reregister(tassel_world *world, tassel_instance id, const tassel_rig *rig,
                                         tassel_error *error) {
    strand_range range;
    tassel_status status = select_strands(world, id, TASSEL_ALL_GROUPS, &range, error);
    if (status)
        return status;
    instance *old = range.instance;
    if (!rig) {
        if (old->flags & BOUND)
            tassel_instance_read_binding(old);
        take_input_as_rest(old);
        return TASSEL_OK;
    }
    matching m;
    carver memory = {0};
    lay_out(&memory, old->view.rig, rig, &m);
    memory = (carver){tassel_block_allocate(&world->def.allocator, memory.used), 0};
    instance *inst = memory.base ? tassel_instance_build(world, rig, id, error) : NULL;
    if (inst && !make_room_for_ties(world, inst, old)) {
        tassel_instance_discard(world, inst);
        inst = NULL;
    }
    if (inst) {
        lay_out(&memory, old->view.rig, rig, &m);
        world->entries[id.index].instance = inst;
        take_over(world, inst, old, &m);
        tassel_instance_keep_attachments(world, inst, old, m.bones);
        tassel_instance_discard(world, old);
    }
    tassel_block_free(&world->def.allocator, memory.base);
    return inst ? TASSEL_OK : tassel_runtime_out_of_memory(error);
}
