#include "batches.h"
#include "../core/memory.h"

#include <string.h>

/* Empty lanes are still gathered from. */
static const slot_frames idle_frames = {{{0, 0, 0}, 1, {0, 0, 0, 1}}, {{0, 0, 0}, 1, {0, 0, 0, 1}}};
static const collider_frames idle_collider;

static float *carve_rows(carver *memory, const batch *b, int rows) {
    return carve(memory, (size_t)rows * b->width, sizeof(float), b->width * sizeof(float));
}

/* In the order in which a kernel reads them, with what it seldom reads last. */
static void lay_out(carver *memory, batch *b, size_t sheet_bytes) {
    carve(memory, 1, sizeof *b, 1);
    b->anchors = CARVE(memory, const slot_frames *, b->width);
    bool tree = solver_of(b->solver)->has_masses; /* which reads no animated rotations */
    bool referenced = b->centered || solver_of(b->solver)->has_bearer;
    b->references = referenced ? CARVE(memory, const slot_frames *, b->width) : b->anchors;
    b->poses = CARVE(memory, tassel_transform *, b->width);
    b->joint_lanes = CARVE(memory, uint16_t, b->depth);
    b->parents = CARVE(memory, uint16_t, b->depth);
    b->bones = CARVE(memory, uint16_t, b->depth * b->width);
    b->colliders = CARVE(memory, lane_colliders, b->collides ? b->width : 0);
    b->sent = tree ? NULL : CARVE(memory, const tassel_transform *, b->width);
    b->header = carve_rows(memory, b, solver_of(b->solver)->header_rows);
    b->joints = carve_rows(memory, b, b->depth * b->joint_rows);
    bool apart = b->centered && solver_of(b->solver)->has_bearer;
    b->centers = apart ? CARVE(memory, const slot_frames *, b->width) : b->references;
    b->center_rows = carve_rows(memory, b, b->centered ? CENTER_ROWS : 0);
    b->sheet = sheet_bytes ? carve(memory, sheet_bytes, 1, CACHE_LINE) : NULL;
    b->hot_size = (uint32_t)(memory->used < MOST_PREFETCHED ? memory->used : MOST_PREFETCHED);
    b->owners = CARVE(memory, lane_owner, b->width);
    b->link_poses = CARVE(memory, tassel_transform *, b->linked ? b->width : 0);
    b->extras = carve_rows(memory, b, b->depth * b->extra_rows);
}

/* Lanes may differ in rate and substeps, but then wait for each other. */
static int16_t pace_of(const rig_group *group) {
    const solver *s = solver_of(group->solver);
    const float *values = group->tuning.values;
    return (int16_t)((s->rate ? 0 : 32 * values[s->rate_row - s->param_row]) +
                     (s->substeps_row ? values[s->substeps_row - s->param_row] : 0));
}

static bool meets_colliders(const tassel_rig *rig, const rig_group *group) {
    return rig->collider_count && solver_of(group->solver)->collides;
}

batch *tassel_batch_create(const tassel_world *world, const tassel_rig *rig, const rig_strand *strand) {
    const rig_group *group = &rig->groups[strand->group];
    const solver *s = solver_of(group->solver);
    batch plan = {.solver = group->solver,
                  .width = (uint8_t)(s->sheet_size ? 1 : world->kernels->width),
                  .extended = strand->extended,
                  .linked = strand_linked(strand),
                  .collides = meets_colliders(rig, group),
                  .centered = rig->centered,
                  .depth = strand->joint_count,
                  .level = strand->level,
                  .joint_rows = (int16_t)s->joint_rows,
                  .extra_rows = (int16_t)s->extra_rows[strand->extended],
                  .pace = pace_of(group)};
    size_t sheet_bytes = s->sheet_size ? s->sheet_size(group).state : 0;
    carver memory = {0};
    lay_out(&memory, &plan, sheet_bytes);
    batch *b = tassel_block_allocate(&world->def.allocator, memory.used);
    if (!b)
        return NULL;
    *b = plan;
    lay_out(&(carver){(char *)b, 0}, b, sheet_bytes);
    for (int i = 0; i < b->width; i++)
        b->anchors[i] = b->references[i] = b->centers[i] = &idle_frames;
    for (int j = 0; j < b->depth; j++)
        b->parents[j] = rig->joints[strand->first_joint + j].parent;
    return b;
}

void tassel_batch_free(const tassel_world *world, batch *b) {
    if (b->colliders_apart)
        tassel_block_free(&world->def.allocator, b->colliders);
    tassel_block_free(&world->def.allocator, b);
}

bool tassel_batch_reserve_colliders(const tassel_world *world, batch *b) {
    if (b->collides)
        return true;
    lane_colliders *lists = tassel_block_allocate(&world->def.allocator, b->width * sizeof *lists);
    if (!lists)
        return false;
    for (int i = 0; i < b->width; i++)
        lists[i].all = &idle_collider;
    b->colliders = lists;
    b->collides = b->colliders_apart = true;
    return true;
}

void tassel_lane_list_colliders(const lane *l) {
    int32_t count = all_collider_count(l->instance);
    if (l->batch->collides)
        l->batch->colliders[l->index] = (lane_colliders){.all = count ? l->instance->colliders : &idle_collider,
                                                         .listed = l->group->colliders,
                                                         .count = (uint16_t)count,
                                                         .listed_count = l->group->collider_count};
}

bool tassel_batch_fits(const batch *b, const tassel_rig *rig, const rig_strand *strand) {
    const rig_group *group = &rig->groups[strand->group];
    if (b->flags[LANES_USED] == (1u << b->width) - 1 || b->depth < strand->joint_count || b->solver != group->solver ||
        b->level != strand->level || b->linked != strand_linked(strand) || b->extended != strand->extended ||
        b->pace != pace_of(group) || b->collides != meets_colliders(rig, group) || (strand->center && !b->centered))
        return false;
    for (int j = 0; j < strand->joint_count; j++)
        if (b->parents[j] != rig->joints[strand->first_joint + j].parent)
            return false;
    return true;
}

void tassel_batch_add(batch *b, instance *inst, int32_t strand_index) {
    int index = lowest_lane(~b->flags[LANES_USED]);
    assert(index < b->width && !inst->strands[strand_index].batch);
    inst->strands[strand_index] = (instance_strand){b, (uint8_t)index, 0};
    lane l = instance_lane(inst, strand_index);
    const slot_frames *frames = l.strand->level ? inst->stepped : inst->frames;
    lane_mark(&l, LANES_USED, true);
    lane_mark(&l, LANES_REFERENCED, l.strand->center != 0);
    b->owners[index] = (lane_owner){.view = &inst->view, .strand = (uint16_t)strand_index};
    b->centers[index] = frames + l.strand->center;
    b->references[index] = frames + l.strand->reference;
    b->anchors[index] = frames + l.strand->anchor;
    b->poses[index] = inst->pose;
    if (b->sent)
        b->sent[index] = inst->view.sent;
    tassel_lane_list_colliders(&l);
    if (b->linked)
        b->link_poses[index] = inst->link_pose;
    for (int j = 0; j < l.strand->joint_count; j++) {
        b->bones[j * b->width + index] = l.joints[j].bone;
        b->joint_lanes[j] |= (uint16_t)(1u << index);
    }
    b->joint_total += l.strand->joint_count;
}

static void clear_column(float *rows, int count, const batch *b, int index) {
    for (int row = 0; row < count; row++)
        rows[(size_t)row * b->width + index] = 0;
}

void tassel_batch_remove(batch *b, int index) {
    assert(b->flags[LANES_USED] >> index & 1);
    for (int flag = 0; flag < LANE_FLAG_COUNT; flag++)
        b->flags[flag] &= ~(1u << index);
    for (int j = 0; j < b->depth; j++) {
        b->joint_total -= b->joint_lanes[j] >> index & 1;
        b->joint_lanes[j] &= (uint16_t)(~(1u << index));
    }
    b->anchors[index] = b->references[index] = b->centers[index] = &idle_frames;
    b->owners[index] = (lane_owner){0};
    clear_column(b->header, solver_of(b->solver)->header_rows, b, index);
    clear_column(b->center_rows, b->centered ? CENTER_ROWS : 0, b, index);
    clear_column(b->joints, b->depth * b->joint_rows, b, index);
    clear_column(b->extras, b->depth * b->extra_rows, b, index);
    tassel_batch_summarise(b);
}

typedef struct trade {
    size_t a_lane, b_lane, width;
} trade;

/* In two tables of `count` rows, with an item of `size` bytes for each lane. */
static void trade_items(const trade *t, void *a, void *b, size_t size, int count) {
    for (size_t row = 0; row < (size_t)count; row++) {
        char *x = (char *)a + (row * t->width + t->a_lane) * size, *y = (char *)b + (row * t->width + t->b_lane) * size;
        for (size_t i = 0; i < size; i++) {
            char held = x[i];
            x[i] = y[i];
            y[i] = held;
        }
    }
}

static bool lanes_differ(const trade *t, lane_set a, lane_set b) {
    return (a >> t->a_lane ^ b >> t->b_lane) & 1;
}

static void trade_sets(const trade *t, batch *a, batch *b) {
    for (int flag = 0; flag < LANE_FLAG_COUNT; flag++) {
        lane_set differ = lanes_differ(t, a->flags[flag], b->flags[flag]);
        a->flags[flag] ^= differ << t->a_lane;
        b->flags[flag] ^= differ << t->b_lane;
    }
    for (int j = 0; j < a->depth; j++) {
        if (!lanes_differ(t, a->joint_lanes[j], b->joint_lanes[j]))
            continue;
        int gained = a->joint_lanes[j] >> t->a_lane & 1 ? -1 : 1;
        a->joint_total += gained;
        b->joint_total -= gained;
        a->joint_lanes[j] ^= (uint16_t)(1u << t->a_lane);
        b->joint_lanes[j] ^= (uint16_t)(1u << t->b_lane);
    }
}

static bool same_form(const batch *a, const batch *b) {
    return a->solver == b->solver && a->depth == b->depth && a->level == b->level && a->linked == b->linked &&
           a->extended == b->extended && a->pace == b->pace && a->collides == b->collides &&
           a->centered == b->centered && !a->sheet &&
           memcmp(a->parents, b->parents, a->depth * sizeof *a->parents) == 0;
}

static void settle_in(batch *b, int index) {
    instance_strand *placed = &lane_instance(b, (lane_set)index)->strands[b->owners[index].strand];
    placed->batch = b;
    placed->lane = (uint8_t)index;
    tassel_batch_summarise(b);
}

bool tassel_batch_trade(batch *a, int a_lane, batch *b, int b_lane) {
    if (!same_form(a, b))
        return false;
    const trade *t = &(trade){(size_t)a_lane, (size_t)b_lane, a->width};
    trade_sets(t, a, b);
    trade_items(t, a->header, b->header, sizeof(float), solver_of(a->solver)->header_rows);
    trade_items(t, a->joints, b->joints, sizeof(float), a->depth * a->joint_rows);
    trade_items(t, a->extras, b->extras, sizeof(float), a->depth * a->extra_rows);
    trade_items(t, a->center_rows, b->center_rows, sizeof(float), a->centered ? CENTER_ROWS : 0);
    trade_items(t, a->bones, b->bones, sizeof *a->bones, a->depth);
    trade_items(t, a->owners, b->owners, sizeof *a->owners, 1);
    trade_items(t, a->colliders, b->colliders, sizeof *a->colliders, a->collides);
    trade_items(t, (void *)a->anchors, (void *)b->anchors, sizeof(void *), 1);
    trade_items(t, (void *)a->references, (void *)b->references, sizeof(void *), a->references != a->anchors);
    trade_items(t, (void *)a->centers, (void *)b->centers, sizeof(void *), a->centers != a->references);
    trade_items(t, (void *)a->poses, (void *)b->poses, sizeof(void *), 1);
    trade_items(t, (void *)a->link_poses, (void *)b->link_poses, sizeof(void *), a->linked);
    trade_items(t, (void *)a->sent, (void *)b->sent, sizeof(void *), a->sent != NULL);
    settle_in(a, a_lane);
    settle_in(b, b_lane);
    return true;
}

void tassel_batch_summarise(batch *b) {
    b->rate = (int16_t)(b->flags[LANES_USED] ? b->owners[lowest_lane(b->flags[LANES_USED])].rate : 0);
    b->fewest_max_steps = INT32_MAX;
    EACH_LANE (i, b->flags[LANES_USED]) {
        if (b->owners[i].rate != b->rate)
            b->rate = 0;
        if (b->owners[i].max_steps < b->fewest_max_steps)
            b->fewest_max_steps = b->owners[i].max_steps;
    }
}
