#include "pins.h"
#include "../core/memory.h"
#include "../kinematics/frames.h"
#include "../stepping/sleep.h"
#include "ties.h"

bool tassel_instance_reserve_pins(const tassel_world *world, instance *inst, int32_t count) {
    return !count || (tassel_ties_reserve(world, inst) &&
                      tassel_block_reserve(&world->def.allocator, &inst->view.ties->pins,
                                           &inst->view.ties->pin_capacity, count, sizeof(lane_pin)));
}

void tassel_instance_mark_pinned(instance *inst) {
    int32_t count = instance_pin_count(inst);
    mark_strands(all_strands(inst), LANES_PINNED, false);
    for (int32_t i = 0; i < count; i++) {
        lane l = instance_lane(inst, inst->view.ties->pins[i].place.strand);
        lane_mark(&l, LANES_PINNED, true);
    }
    inst->flags = count ? inst->flags | PINNED : inst->flags & ~(uint32_t)PINNED;
}

static lane_pin *find_pin(const instance *inst, int32_t bone) {
    for (int32_t i = 0; i < instance_pin_count(inst); i++)
        if (inst->view.ties->pins[i].bone == bone)
            return &inst->view.ties->pins[i];
    return NULL;
}

static uint64_t order_of(pin_place place) {
    return (uint64_t)place.strand << 32 | (uint64_t)place.joint << 1 | place.at_tail;
}

/* There must be room for it. */
static void put_pin(instance *inst, int32_t bone, pin_place place, pin_target target) {
    instance_ties *ties = inst->view.ties;
    lane_pin *pin = find_pin(inst, bone);
    if (!pin) {
        for (pin = ties->pins + ties->pin_count++; pin > ties->pins && order_of(pin[-1].place) > order_of(place); pin--)
            *pin = pin[-1];
        *pin = (lane_pin){.bone = bone, .place = place, .jumped = true, .target = target};
        tassel_instance_mark_pinned(inst);
    }
    pin->jumped |= pin->target.to != target.to;
    pin->target = target;
}

static tassel_point point_of(vec3 v) {
    return (tassel_point){v.x, v.y, v.z};
}

bool tassel_instance_take_rig_pins(const tassel_world *world, instance *inst) {
    const tassel_rig *rig = inst->view.rig;
    if (!tassel_instance_reserve_pins(world, inst, rig->pin_count))
        return false;
    for (const rig_pin *pin = rig->pins; pin < rig->pins + rig->pin_count; pin++) {
        pin_place place = {0};
        tassel_rig_place_pin(rig, pin->bone, pin->to, &place, NULL);
        put_pin(inst, pin->bone, place, (pin_target){point_of(pin->offset), pin->to, pin->slot});
    }
    return true;
}

static int32_t new_index(const instance *inst, const int32_t *old_bones, int32_t old_bone) {
    int32_t bone = 0;
    while (bone < inst->bone_count && old_bones[bone] != old_bone)
        bone++;
    return bone;
}

void tassel_instance_keep_pins(instance *inst, const instance *old, const int32_t *old_bones) {
    for (int32_t i = 0; i < instance_pin_count(old); i++) {
        const lane_pin *was = &old->view.ties->pins[i];
        int32_t bone = new_index(inst, old_bones, was->bone);
        pin_target target = was->target;
        target.to = target.to < 0 ? target.to : new_index(inst, old_bones, target.to);
        pin_place place;
        if (target.slot < 0 && instance_pin_count(inst) < TASSEL_MAX_PINS &&
            !tassel_rig_place_pin(inst->view.rig, bone, target.to < 0 ? TASSEL_NO_BONE : target.to, &place, NULL))
            put_pin(inst, bone, place, target);
        lane_pin *pin = find_pin(inst, bone);
        if (pin && pin->target.to == target.to) {
            pin->before = was->before;
            pin->now = was->now;
            pin->jumped = was->jumped;
            inst->view.ties->pins_pending = old->view.ties->pins_pending;
        }
    }
    tassel_instance_mark_pinned(inst);
}

static tassel_status pin_bone(tassel_world *world, tassel_instance id, int32_t bone, pin_target target, int32_t to,
                              tassel_error *error) {
    strand_range range;
    tassel_status status = select_strands(world, id, TASSEL_ALL_GROUPS, &range, error);
    if (status)
        return status;
    instance *inst = range.instance;
    const lane_pin *old = find_pin(inst, bone);
    pin_place place = old ? old->place : (pin_place){0};
    if (!old || old->target.to != target.to || target.to != PIN_IN_WORLD)
        status = tassel_rig_place_pin(inst->view.rig, bone, to, &place, error);
    if (status)
        return status;
    if (!point_usable(target.point))
        return INVALID(error, "the pin of bone \"%s\" must be at a finite point", rig_bone_name(inst->view.rig, bone));
    if (!old && instance_pin_count(inst) >= TASSEL_MAX_PINS)
        return tassel_runtime_fail(error, TASSEL_ERROR_LIMIT,
                                   "the instance has %d pins, which is the limit; release one", TASSEL_MAX_PINS);
    if (!old && !tassel_instance_reserve_pins(world, inst, instance_pin_count(inst) + 1))
        return tassel_runtime_out_of_memory(error);
    put_pin(inst, bone, place, target);
    return TASSEL_OK;
}

tassel_status tassel_instance_pin(tassel_world *world, tassel_instance id, int32_t bone, int32_t to, tassel_vec3 offset,
                                  tassel_error *error) {
    return pin_bone(world, id, bone, (pin_target){point_of(offset), to, -1}, to, error);
}

tassel_status tassel_instance_pin_at(tassel_world *world, tassel_instance id, int32_t bone, tassel_point point,
                                     tassel_error *error) {
    return pin_bone(world, id, bone, (pin_target){point, PIN_IN_WORLD, -1}, TASSEL_NO_BONE, error);
}

tassel_status tassel_instance_unpin(tassel_world *world, tassel_instance id, int32_t bone) {
    instance *inst = find_instance(world, id);
    lane_pin *pin = inst ? find_pin(inst, bone) : NULL;
    if (!pin)
        return inst ? TASSEL_ERROR_NOT_FOUND : TASSEL_ERROR_STALE;
    for (const lane_pin *last = inst->view.ties->pins + --inst->view.ties->pin_count; pin < last; pin++)
        *pin = pin[1];
    tassel_instance_mark_pinned(inst);
    inst->flags |= RETUNED;
    return TASSEL_OK;
}

static vec3 local_point(const lane_pin *pin) {
    return point_offset((tassel_point){0, 0, 0}, pin->target.point);
}

static int level_of(const instance *inst, const lane_pin *pin) {
    return pin->target.slot < 0 ? 0 : inst->view.rig->slots[pin->target.slot].level;
}

/* One that is out of all range stays where it was. */
static vec3 find_point(const instance *inst, const lane_pin *pin, vec3 otherwise) {
    vec3 point = point_offset(inst->view.origin, pin->target.point);
    if (pin->target.to != PIN_IN_WORLD) {
        frame holder = tassel_instance_bone_frame(inst, pin->target.to, inst->view.origin);
        point = frame_point(&holder, local_point(pin));
    }
    return vec3_usable(point) ? point : otherwise;
}

static void place_pin(instance *inst, lane_pin *pin, vec3 shift, float seconds) {
    lane l = instance_lane(inst, pin->place.strand);
    vec3 last = vec3_add(pin->now, shift);
    pin->before = inst->view.ties->pins_pending ? vec3_add(pin->before, shift) : last;
    pin->now = find_point(inst, pin, pin->now);
    const slot_frames *anchor = &inst->frames[l.strand->anchor];
    vec3 move = vec3_sub(pin->now, last),
         travel = vec3_sub(anchor->now.position, vec3_add(anchor->before.position, shift));
    /* A fresh pin has no `before` of its own, and so travels with the strand. */
    if (pin->jumped || vec3_length(vec3_sub(move, travel)) > guard_distance(inst, seconds)) {
        pin->jumped = true;
        pin->before = vec3_sub(pin->now, travel);
    }
    if (pin->jumped || vec3_dot(move, move) > 0) {
        tassel_lane_wake(&l);
        *header_cell(&l, ROW_CALM).at = 0;
    }
}

void tassel_instance_place_pins(instance *inst, vec3 shift, float seconds) {
    instance_ties *ties = inst->view.ties;
    for (lane_pin *pin = ties->pins; pin < ties->pins + ties->pin_count; pin++) {
        if (level_of(inst, pin) == 0 || pin->jumped)
            place_pin(inst, pin, shift, seconds);
        else
            pin->before = pin->now = vec3_add(pin->now, shift);
    }
    ties->pins_pending = seconds <= 0;
}

void tassel_instance_resolve_pins(instance *inst, int level) {
    instance_ties *ties = inst->view.ties;
    for (lane_pin *pin = ties->pins; pin < ties->pins + ties->pin_count; pin++) {
        if (level_of(inst, pin) != level)
            continue;
        vec3 point = frame_point(&inst->stepped[pin->target.slot].now, local_point(pin));
        pin->before = pin->now = vec3_usable(point) ? point : pin->now;
    }
}
