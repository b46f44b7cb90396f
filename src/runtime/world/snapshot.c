/* A world's state as bytes. One walk measures, saves and restores, so the three cannot drift apart.
 * Strands are written in their instance's order, not their lanes', so any instruction set can read them. */
#include "../instance/pins.h"
#include "../instance/retune.h"
#include "../instance/ties.h"
#include "../kinematics/frames.h"
#include "broad_phase.h"

#include <string.h>

enum { SNAPSHOT_VERSION = 3 };

typedef struct snapshot_header {
    char magic[4];
    uint32_t version;
    uint64_t structure; /* a hash of what the world holds */
    uint64_t checksum;  /* of all that follows */
} snapshot_header;

static const char magic[4] = {'T', 'S', 'N', 'P'};

/* With neither pointer it only measures. */
typedef struct stream {
    unsigned char *to;
    const unsigned char *from;
    size_t at;
} stream;

static void transfer(stream *s, void *data, size_t size) {
    if (s->to && size)
        memcpy(s->to + s->at, data, size);
    else if (s->from && size)
        memcpy(data, s->from + s->at, size);
    s->at += size;
}

#define TRANSFER(s, field) transfer((s), &(field), sizeof(field))

static void transfer_flag(stream *s, bool *flag) {
    unsigned char byte = *flag;
    TRANSFER(s, byte);
    if (s->from)
        *flag = byte != 0;
}

static void transfer_column(stream *s, cell first, int rows) {
    for (int row = 0; row < rows; row++)
        transfer(s, first.at + (size_t)row * first.stride, sizeof(float));
}

static void transfer_form(stream *s, collider_form *form) {
    TRANSFER(s, form->local);
    TRANSFER(s, form->kind);
}

/* Kernels loop as often as some parameters say, so a forged one could hang them. */
static void bound_params(const lane *l) {
    const solver *s = solver_of(l->group->solver);
    int row = s->param_row;
    for (const tassel_property *param = s->params; param < s->params + s->param_count; param++) {
        for (int i = 0; i < rows_of(param); i++) {
            float *value = header_cell(l, row++).at;
            *value = clamp_float(*value, param->info.hard_min, param->info.hard_max);
        }
    }
}

static void transfer_lane(stream *s, const tassel_world *world, const lane *l) {
    static const enum lane_flag kept[] = {LANES_AWAKE,      LANES_ANIMATED, LANES_FORCED,
                                          LANES_FORCED_NOW, LANES_PUSHED,   LANES_PUSHED_NOW,
                                          LANES_BLENDED,    LANES_JAMMED,   LANES_MUTED};
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++) {
        bool on = lane_is(l, kept[i]);
        transfer_flag(s, &on);
        if (s->from)
            lane_mark(l, kept[i], on);
    }
    uint32_t layers = l->batch->owners[l->index].layers;
    TRANSFER(s, layers);
    if (s->from)
        tassel_lane_set_layers(world, l, layers);
    transfer_column(s, header_cell(l, 0), solver_of(l->group->solver)->header_rows);
    if (l->strand->center)
        transfer_column(s, center_cell(l, 0), CENTER_ROWS);
    if (l->batch->joint_rows)
        transfer_column(s, joint_cell(l, 0, 0), l->strand->joint_count * l->batch->joint_rows);
    transfer_column(s, extra_cell(l, 0, 0), l->strand->joint_count * l->batch->extra_rows);
    if (l->batch->sheet)
        transfer(s, l->batch->sheet, solver_of(l->group->solver)->sheet_size(l->group).state);
    if (s->from)
        bound_params(l);
}

static void rescue_input(instance *inst) {
    for (int32_t bone = 0; bone < inst->bone_count; bone++)
        if (!transform_finite(&inst->view.sent[bone]))
            inst->view.sent[bone] = rig_rest(inst->view.rig, bone);
}

static void transfer_instance(stream *s, const tassel_world *world, instance *inst) {
    const tassel_rig *rig = inst->view.rig;
    uint32_t flags = inst->flags & ~(uint32_t)BOUND;
    TRANSFER(s, flags);
    TRANSFER(s, inst->root.position);
    TRANSFER(s, inst->root.rotation);
    TRANSFER(s, inst->root.scale);
    TRANSFER(s, inst->view.origin);
    TRANSFER(s, inst->scale);
    TRANSFER(s, inst->fade);
    TRANSFER(s, inst->weight);
    transfer(s, inst->pose, (size_t)rig->bone_count * sizeof *inst->pose);
    transfer(s, inst->view.sent, (size_t)rig->bone_count * sizeof *inst->view.sent);
    transfer(s, instance_unshown(inst), (size_t)block_words(rig->bone_count) * sizeof(uint32_t));
    transfer(s, inst->frames, (size_t)rig->slot_count * sizeof *inst->frames);
    transfer(s, inst->colliders, (size_t)all_collider_count(inst) * sizeof *inst->colliders);
    for (int32_t i = 0; i < rig->collider_count; i++)
        transfer_form(s, &inst->own_colliders[i].form);
    if (inst->flags & ATTACHED)
        transfer(s, inst->view.ties->worn.next, (size_t)inst->view.ties->worn.collider_count * sizeof(placed_collider));
    transfer(s, inst->stepped, inst->stepped ? (size_t)rig->slot_count * sizeof *inst->stepped : 0);
    transfer(s, inst->swings, inst->swings ? (size_t)rig->collider_count * sizeof *inst->swings : 0);
    transfer(s, inst->link_pose, inst->link_pose ? (size_t)rig->bone_count * sizeof *inst->link_pose : 0);
    int32_t awake = 0;
    for (int32_t i = 0; i < rig->strand_count; i++) {
        lane l = instance_lane(inst, i);
        TRANSFER(s, inst->strands[i].requests);
        transfer_lane(s, world, &l);
        awake += lane_is(&l, LANES_AWAKE);
    }
    if (s->from) {
        inst->flags =
            (flags & ~(uint32_t)(BOUND | ATTACHED | TICKING | RIDING | EASING)) | (inst->flags & (BOUND | ATTACHED));
        inst->awake_count = awake;
        inst->reach = 0;
        if (inst->view.ties) {
            inst->view.ties->ride = (platform_ride){.stage = RIDE_OFF};
            inst->view.ties->pin_count = 0;
        }
        tassel_instance_mark_pinned(inst);
        rescue_input(inst);
        tassel_instance_rescue_pose(inst);
        tassel_instance_set_origin(inst, inst->view.origin);
        tassel_instance_retime(inst);
    }
}

static void transfer_world(stream *s, tassel_world *world) {
    TRANSFER(s, world->clock.seconds);
    TRANSFER(s, world->clock.span.start);
    TRANSFER(s, world->clock.span.end);
    TRANSFER(s, world->around.wind);
    TRANSFER(s, world->around.gust_offsets);
    TRANSFER(s, world->force);
    TRANSFER(s, world->culling.viewer);
    TRANSFER(s, world->culling.max_distance);
    TRANSFER(s, world->culling.max_count);
    TRANSFER(s, world->culling.fade_seconds);
    TRANSFER(s, world->viewers);
    TRANSFER(s, world->viewer_count);
    if (s->from && (uint32_t)world->viewer_count > TASSEL_MAX_VIEWERS)
        world->viewer_count = 0;
    TRANSFER(s, world->detail_distance);
    transfer_flag(s, &world->has_force);
    transfer_flag(s, &world->wind_changed);
    transfer_flag(s, &world->colliders_changed);
    TRANSFER(s, world->vacated);
    for (int32_t i = 0; i < world->around.collider_count; i++) {
        world_collider *c = &world->around.colliders[i];
        if (!c->used)
            continue;
        transfer_form(s, &c->form);
        TRANSFER(s, c->frames);
        TRANSFER(s, c->position);
        TRANSFER(s, c->position_before);
        TRANSFER(s, c->rotation);
        TRANSFER(s, c->rotation_before);
        TRANSFER(s, c->stirred);
        if (s->from)
            tassel_world_restore_collider(world, c);
    }
    for (int32_t i = 0; i < world->entry_count; i++)
        if (world->entries[i].instance)
            transfer_instance(s, world, world->entries[i].instance);
}

/* Ties come and go while a world runs, so they follow all the rest: where they end, and then one record for each
 * instance that has any. */
typedef struct ties_record {
    int32_t entry, riding;
    int32_t pin_count, pins_pending; /* so many pin_records follow */
    platform_ride ride;
} ties_record;

typedef struct pin_record {
    pin_target target;
    vec3 before, now;
    int32_t bone, jumped;
} pin_record;

static void save_ties(stream *s, const tassel_world *world) {
    size_t start = s->at;
    s->at += sizeof(uint64_t);
    for (int32_t i = 0; i < world->entry_count; i++) {
        const instance *inst = world->entries[i].instance;
        if (!inst || !(inst->flags & (RIDING | PINNED)))
            continue;
        const instance_ties *ties = inst->view.ties;
        ties_record record = {i, (inst->flags & RIDING) != 0, ties->pin_count, ties->pins_pending, ties->ride};
        TRANSFER(s, record);
        for (int32_t k = 0; k < ties->pin_count; k++) {
            const lane_pin *pin = &ties->pins[k];
            pin_record saved = {pin->target, pin->before, pin->now, pin->bone, pin->jumped};
            TRANSFER(s, saved);
        }
    }
    uint64_t end = s->at;
    if (s->to)
        memcpy(s->to + start, &end, sizeof end);
}

static bool ride_usable(const platform_ride *ride) {
    bool last_known = ride->stage > RIDE_PLACED;
    return point_usable(ride->position) && point_usable(ride->last_position) && vec3_usable(ride->velocity) &&
           within(ride->inertia, 0, 1) && (ride->stage == RIDE_OFF || quat_usable(ride->rotation)) &&
           (!last_known || quat_usable(ride->last_rotation));
}

/* A pin's place is relative to the origin, so after a far jump a true snapshot holds one past any usable length. */
static vec3 finite_or_zero(vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z) ? v : (vec3){0, 0, 0};
}

static bool restore_pin(stream *s, const instance *inst, lane_pin *pin) {
    const tassel_rig *rig = inst->view.rig;
    pin_record saved = {0};
    TRANSFER(s, saved);
    *pin = (lane_pin){finite_or_zero(saved.before), finite_or_zero(saved.now), saved.bone, .jumped = saved.jumped != 0,
                      .target = saved.target};
    int32_t to = saved.target.to == PIN_IN_WORLD ? TASSEL_NO_BONE : saved.target.to;
    return point_usable(saved.target.point) && saved.target.slot < rig->slot_count &&
           !tassel_rig_place_pin(rig, saved.bone, to, &pin->place, NULL);
}

static bool restore_pins(stream *s, const instance *inst, int32_t count, bool apply) {
    for (int32_t i = 0, strand = 0; i < count; i++) {
        lane_pin pin;
        if (!restore_pin(s, inst, &pin) || pin.place.strand < strand)
            return false;
        strand = pin.place.strand;
        if (apply)
            inst->view.ties->pins[i] = pin;
    }
    return true;
}

/* Without `apply` it checks the records and makes room for them, which changes nothing that a host can see. */
static tassel_status restore_ties(stream s, size_t end, tassel_world *world, bool apply) {
    for (ties_record record = {0}; s.at < end;) {
        if (end - s.at < sizeof record)
            return TASSEL_ERROR_INVALID;
        TRANSFER(&s, record);
        instance *inst =
            record.entry >= 0 && record.entry < world->entry_count ? world->entries[record.entry].instance : NULL;
        if (!inst || !ride_usable(&record.ride) || (uint32_t)record.pin_count > TASSEL_MAX_PINS ||
            (size_t)record.pin_count * sizeof(pin_record) > end - s.at)
            return TASSEL_ERROR_INVALID;
        if (!tassel_ties_reserve(world, inst) || !tassel_instance_reserve_pins(world, inst, record.pin_count))
            return TASSEL_ERROR_MEMORY;
        if (!restore_pins(&s, inst, record.pin_count, apply))
            return TASSEL_ERROR_INVALID;
        if (apply) {
            inst->view.ties->ride = record.ride;
            inst->view.ties->pin_count = record.pin_count;
            inst->view.ties->pins_pending = record.pins_pending != 0;
            tassel_instance_mark_pinned(inst);
            inst->flags |= record.riding ? RIDING : 0;
        }
    }
    return TASSEL_OK;
}

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

static uint64_t checksum(const unsigned char *bytes, size_t size) {
    uint64_t hash = size, word;
    for (; size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = mix(hash, word);
    }
    for (; size; size--)
        hash = mix(hash, *bytes++);
    return hash;
}

static uint64_t structure_of(const tassel_world *world) {
    uint64_t hash = 1;
    for (int32_t i = 0; i < world->around.collider_count; i++)
        if (world->around.colliders[i].used)
            hash = mix(hash, (uint64_t)i << 8 | world->around.colliders[i].form.shape);
    for (int32_t i = 0; i < world->entry_count; i++) {
        const tassel_rig *rig = world->entries[i].instance ? world->entries[i].instance->view.rig : NULL;
        if (!rig)
            continue;
        hash = mix(mix(hash, (uint64_t)i << 32 | (uint64_t)rig->collider_count), (uint64_t)rig->slot_count);
        hash = mix(hash, checksum((const unsigned char *)rig->rest, (size_t)rig->bone_count * sizeof *rig->rest));
        const instance *inst = world->entries[i].instance;
        if (inst->flags & ATTACHED)
            hash = mix(hash, (uint64_t)inst->view.ties->worn.wearer.index << 32 |
                                 (uint64_t)inst->view.ties->worn.bone << 12 | (uint64_t)all_collider_count(inst));
        for (const rig_strand *s = rig->strands; s < rig->strands + rig->strand_count; s++)
            hash = mix(hash, (uint64_t)rig->joints[s->first_joint].bone << 32 | (uint64_t)s->joint_count << 8 |
                                 (uint64_t)rig->groups[s->group].solver << 2 | (uint64_t)(s->center != 0) << 1 |
                                 s->extended);
    }
    return hash;
}

/* Measuring and saving only read the world, though they share their walk with restoring. */
static size_t walk(const tassel_world *world, unsigned char *to) {
    stream s = {to, NULL, sizeof(snapshot_header)};
    transfer_world(&s, (tassel_world *)world);
    save_ties(&s, world);
    return s.at;
}

size_t tassel_world_snapshot_size(const tassel_world *world) {
    return walk(world, NULL);
}

tassel_status tassel_world_snapshot(const tassel_world *world, void *bytes, size_t capacity, tassel_error *error) {
    size_t size = walk(world, NULL);
    if (!bytes || capacity < size)
        return tassel_runtime_fail(error, TASSEL_ERROR_LIMIT, "the snapshot needs %g bytes, and the buffer has %g",
                                   (double)size, (double)capacity);
    walk(world, bytes);
    snapshot_header header = {{0},
                              SNAPSHOT_VERSION,
                              structure_of(world),
                              checksum((unsigned char *)bytes + sizeof header, size - sizeof header)};
    memcpy(header.magic, magic, sizeof magic);
    memcpy(bytes, &header, sizeof header);
    return TASSEL_OK;
}

/* The clock comes first. It is the only state whose range the integer arithmetic relies on. */
static bool clock_in_range(const unsigned char *body) {
    int64_t clock[3];
    memcpy(clock, body, sizeof clock);
    return clock[0] >= 0 && clock[0] < INT64_MAX / 2 && clock[1] >= 0 && clock[1] <= clock[2] &&
           clock[2] <= FLICKS_PER_SECOND * 2000000;
}

tassel_status tassel_world_restore(tassel_world *world, const void *bytes, size_t size, tassel_error *error) {
    snapshot_header header;
    if (!bytes || size < sizeof header || memcmp(bytes, magic, sizeof magic) != 0)
        return tassel_runtime_fail(error, TASSEL_ERROR_INVALID, "these bytes are not a snapshot");
    memcpy(&header, bytes, sizeof header);
    if (header.version != SNAPSHOT_VERSION)
        return tassel_runtime_fail(error, TASSEL_ERROR_UNSUPPORTED,
                                   "the snapshot is version %g, and this release reads version %d",
                                   (double)header.version, SNAPSHOT_VERSION);
    if (header.structure != structure_of(world))
        return tassel_runtime_fail(
            error, TASSEL_ERROR_INVALID,
            "the snapshot is of a world with other instances or colliders, or other attachments; make the same ones, "
            "in the same order, first");
    const unsigned char *body = (const unsigned char *)bytes + sizeof header;
    stream ties = {NULL, NULL, sizeof header};
    transfer_world(&ties, world);
    ties.from = bytes;
    uint64_t end = 0;
    if (size >= ties.at + sizeof end)
        TRANSFER(&ties, end);
    bool whole = end >= ties.at && end <= size && header.checksum == checksum(body, (size_t)end - sizeof header) &&
                 clock_in_range(body);
    tassel_status status = whole ? restore_ties(ties, (size_t)end, world, false) : TASSEL_ERROR_INVALID;
    if (status)
        return status == TASSEL_ERROR_MEMORY ? tassel_runtime_out_of_memory(error)
                                             : INVALID(error, "the snapshot is cut short or damaged");
    transfer_world(&(stream){NULL, bytes, sizeof header}, world);
    restore_ties(ties, (size_t)end, world, true);
    world->restored = true;
    return TASSEL_OK;
}
