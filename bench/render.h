/* The `render` scene: the sample's tour, played and drawn at the default size on one thread. */
#ifndef TASSEL_BENCH_RENDER_H
#define TASSEL_BENCH_RENDER_H

#include <tassel/tassel.h>

typedef struct tassel_render_timing {
    int32_t width, height, triangles, frames;
    double fps;
    double ms_per_frame; /* simulating, framing and drawing; not encoding */
} tassel_render_timing;

bool tassel_bench_render(tassel_render_timing *timing, tassel_error *error);

#endif
