/* Verlet trees across lanes: one child of a root, with all below it, in each. */
#ifndef TASSEL_VERLET_KERNEL_H
#define TASSEL_VERLET_KERNEL_H

#include "verlet_output.h"
#include "verlet_step.h"

static void verlet_kernel(batch *b, pass *p) {
    find_rests(b, p->scratch, nodes_in(b, p->step | p->output));
    if (p->step)
        verlet_step(b, p);
    if (p->output)
        verlet_output(b, p);
}

#endif
