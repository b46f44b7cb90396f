#include "placement.h"
#include "../core/memory.h"
#include "batches.h"

#include <string.h>

enum {
    /* Enough strands to fill the lanes of each length; few enough for their instances to stay in cache. */
    CLUSTER_STRANDS = 768,
    /* So few strands share one batch whatever their lengths: padding costs less than another pass. */
    SMALL_CLUSTER_STRANDS = 2 * MAX_WIDTH,
    BATCHES_SEARCHED = 256
};

/* Trees come in more shapes than chains do, so it takes more of them to fill the lanes of each shape. A sheet is the
 * work of many chains. */
static int32_t load_of(const tassel_rig *rig) {
    int32_t trees = 0, sheets = 0;
    for (int32_t i = 0; i < rig->group_count; i++) {
        trees += solver_of(rig->groups[i].solver)->has_masses ? rig->groups[i].strand_count : 0;
        sheets += solver_of(rig->groups[i].solver)->sheet_size != NULL;
    }
    return rig->strand_count > 0 ? rig->strand_count - trees * 3 / 5 + sheets * MAX_WIDTH : 1;
}

/* Scratch holds nothing between calls, so growing it copies nothing. */
static bool reserve_scratch(const tassel_world *world, void **scratch, size_t *size, size_t needed) {
    if (needed <= *size)
        return true;
    void *larger = tassel_block_allocate(&world->def.allocator, needed);
    if (!larger)
        return false;
    tassel_block_free(&world->def.allocator, *scratch);
    *scratch = larger;
    *size = needed;
    return true;
}

bool tassel_cluster_reserve_colliders(tassel_world *world, cluster *c, int32_t world_colliders) {
    /* The one more is where a kernel tries the next. */
    world_colliders = world_colliders > TASSEL_MAX_COLLIDERS ? TASSEL_MAX_COLLIDERS + 1 : world_colliders;
    size_t size = (size_t)(c->collider_count + world_colliders) * world->kernels->collider_size;
    /* Never NULL, so that a kernel may work out the end of an empty list. */
    return reserve_scratch(world, &c->collider_scratch, &c->collider_scratch_size, size ? size : 1);
}

static bool reserve_for_rig(tassel_world *world, cluster *c, const tassel_rig *rig) {
    size_t scratch = (size_t)rig->bone_count * sizeof(frame);
    for (const rig_strand *strand = rig->strands; strand < rig->strands + rig->strand_count; strand++) {
        const rig_group *group = &rig->groups[strand->group];
        const solver *s = solver_of(group->solver);
        size_t rows = (size_t)s->scratch_rows * (strand->joint_count + 1u);
        size_t size =
            s->sheet_size ? s->sheet_size(group).scratch : rows * (size_t)world->kernels->width * sizeof(float);
        scratch = size > scratch ? size : scratch;
        if (group->collider_count + rig->collider_count > c->collider_count)
            c->collider_count = group->collider_count + rig->collider_count;
    }
    return reserve_scratch(world, &c->scratch, &c->scratch_size, scratch) &&
           tassel_cluster_reserve_colliders(world, c, world->collider_capacity) &&
           tassel_block_reserve(&world->def.allocator, &c->instances, &c->instance_capacity, c->instance_count + 1,
                                sizeof(instance *));
}

static int32_t end_of_level(const cluster *c, int level) {
    int32_t low = 0, high = c->batch_count;
    while (low < high) {
        int32_t middle = (low + high) / 2;
        if (c->batches[middle]->level <= level)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static batch *find_batch(const tassel_world *world, cluster *c, const tassel_rig *rig, const rig_strand *strand) {
    int32_t end = end_of_level(c, strand->level);
    batch *longer = NULL;
    for (int32_t i = end - 1; i >= 0 && i >= end - BATCHES_SEARCHED; i--) {
        batch *b = c->batches[i];
        if (!tassel_batch_fits(b, rig, strand))
            continue;
        if (b->depth == strand->joint_count)
            return b;
        if (!longer || b->depth < longer->depth)
            longer = b;
    }
    /* The last strands of a cluster would leave a new batch mostly empty too. */
    if (longer &&
        (c->strand_count <= SMALL_CLUSTER_STRANDS / 2 ||
         (c->strand_count > CLUSTER_STRANDS - 2 * SMALL_CLUSTER_STRANDS && longer->depth <= strand->joint_count + 2) ||
         c->strand_count > CLUSTER_STRANDS - SMALL_CLUSTER_STRANDS / 2))
        return longer;
    if (!tassel_block_reserve(&world->def.allocator, &c->batches, &c->batch_capacity, c->batch_count + 1,
                              sizeof(batch *)))
        return NULL;
    batch *b = tassel_batch_create(world, rig, strand);
    if (b) {
        memmove((void *)(c->batches + end + 1), (void *)(c->batches + end),
                (size_t)(c->batch_count++ - end) * sizeof(batch *));
        c->batches[end] = b;
    }
    return b;
}

static cluster *find_cluster(tassel_world *world, const tassel_rig *rig) {
    int32_t load = load_of(rig);
    for (int32_t i = world->cluster_count - 1; i >= 0; i--)
        if (world->clusters[i]->strand_count + load <= CLUSTER_STRANDS)
            return world->clusters[i];
    if (!tassel_block_reserve(&world->def.allocator, &world->clusters, &world->cluster_capacity,
                              world->cluster_count + 1, sizeof(cluster *)))
        return NULL;
    cluster *c = tassel_block_allocate(&world->def.allocator, sizeof *c);
    if (c)
        world->clusters[world->cluster_count++] = c;
    return c;
}

/* A small rig's strands go in longest first, so that the others can share their batch. */
static int32_t next_to_place(const instance *inst, int32_t placed) {
    const tassel_rig *rig = inst->view.rig;
    if (rig->strand_count > SMALL_CLUSTER_STRANDS)
        return rig->strand_order ? rig->strand_order[placed] : placed;
    int32_t longest = -1;
    for (int32_t i = 0; i < rig->strand_count; i++)
        if (!inst->strands[i].batch && (longest < 0 || rig->strands[i].joint_count > rig->strands[longest].joint_count))
            longest = i;
    return longest;
}

static bool same_slots(const instance *a, const instance *b) {
    const rig_slot *x = instance_slots(a), *y = instance_slots(b);
    for (int32_t i = 0; a->slot_count == b->slot_count && i < a->slot_count; i++)
        if (x[i].parent != y[i].parent || x[i].bone != y[i].bone)
            return false;
    return a->slot_count == b->slot_count;
}

static uint32_t layout_of(cluster *c, const instance *inst) {
    for (int32_t i = c->instance_count - 1; i >= 0; i--)
        if (same_slots(c->instances[i], inst))
            return c->instances[i]->layout;
    return c->layouts_seen++;
}

bool tassel_cluster_add(tassel_world *world, instance *inst) {
    const tassel_rig *rig = inst->view.rig;
    cluster *c = find_cluster(world, rig);
    if (!c)
        return false;
    inst->cluster = c;
    c->strand_count += load_of(rig);
    c->linked_count += rig->level_count > 1;
    if (!reserve_for_rig(world, c, rig))
        return false;
    inst->layout = layout_of(c, inst);
    c->instances[c->instance_count++] = inst;
    for (int32_t placed = 0; placed < rig->strand_count; placed++) {
        int32_t strand = next_to_place(inst, placed);
        batch *b = find_batch(world, c, rig, &rig->strands[strand]);
        if (!b)
            return false;
        tassel_batch_add(b, inst, strand);
    }
    return true;
}

void tassel_cluster_free(const tassel_world *world, cluster *c) {
    for (int32_t i = 0; i < c->batch_count; i++)
        tassel_batch_free(world, c->batches[i]);
    void *blocks[] = {(void *)c->batches, (void *)c->instances, c->scratch, c->collider_scratch, c};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        tassel_block_free(&world->def.allocator, blocks[i]);
}

/* Also undoes a tassel_cluster_add that failed part way. */
void tassel_cluster_remove(tassel_world *world, instance *inst) {
    cluster *c = inst->cluster;
    if (!c)
        return;
    for (int32_t i = 0; i < inst->view.rig->strand_count; i++)
        if (inst->strands[i].batch)
            tassel_batch_remove(inst->strands[i].batch, inst->strands[i].lane);
    int32_t kept = 0;
    for (int32_t i = 0; i < c->batch_count; i++) {
        if (c->batches[i]->flags[LANES_USED])
            c->batches[kept++] = c->batches[i];
        else
            tassel_batch_free(world, c->batches[i]);
    }
    c->batch_count = kept;
    for (int32_t i = 0; i < c->instance_count; i++)
        if (c->instances[i] == inst)
            c->instances[i] = c->instances[--c->instance_count];
    c->strand_count -= load_of(inst->view.rig);
    c->linked_count -= inst->view.rig->level_count > 1;
    c->bound_count -= (inst->flags & BOUND) != 0;
    if (c->strand_count > 0)
        return;
    for (int32_t i = 0; i < world->cluster_count; i++)
        if (world->clusters[i] == c)
            world->clusters[i] = world->clusters[--world->cluster_count];
    world->past_rescues += c->rescues;
    tassel_cluster_free(world, c);
}
