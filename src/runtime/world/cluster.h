/* Some instances and the batches that hold their strands: one job, small enough to stay in cache. */
#ifndef TASSEL_WORLD_CLUSTER_H
#define TASSEL_WORLD_CLUSTER_H

#include "../core/prefetch.h"
#include "../instance/instance.h"

typedef struct cluster {
    instance **instances;
    batch **batches; /* by rising level */
    int32_t instance_count, instance_capacity, batch_count, batch_capacity;
    int32_t strand_count, linked_count, bound_count;
    uint32_t layouts_seen;
    bool has_newborn;       /* some instance awaits its pre-warm */
    int32_t collider_count; /* the most that a lane could meet in any one rig */
    void *scratch, *collider_scratch;
    size_t scratch_size, collider_scratch_size;
    read_ahead ahead; /* the next batch */
    tassel_update_stats stats;
    int64_t rescues;
} cluster;

#endif
