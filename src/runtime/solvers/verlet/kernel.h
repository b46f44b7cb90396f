/* Verlet trees across lanes: one child of a root, with all below it, in each. */
#ifndef TASSEL_VERLET_KERNEL_H
#define TASSEL_VERLET_KERNEL_H

#include "output.h"
#include "step.h"

/* A field of small instances waits on these, and the rests can be found meanwhile. */
INLINE void prefetch_instances(const batch *b, const pass *p) {
    EACH_LANE (i, CAN_PREFETCH ? p->step | p->output : 0) {
        prefetch(b->anchors[i], sizeof(slot_frames));
        if (p->around->used_collider_count)
            prefetch(b->owners[i].view, sizeof(instance_view));
    }
}

static void verlet_kernel(batch *b, pass *p) {
    prefetch_instances(b, p);
    find_rests(b, p->scratch, nodes_in(b, p->step | p->output));
    int colliders = p->step ? verlet_step(b, p) : 0;
    /* A step that ends with the frame has found all that the output can reach, and a few more change nothing. */
    if (p->output)
        verlet_output(b, p, p->step == p->output && p->to == 1 ? colliders : -1);
}

#endif
