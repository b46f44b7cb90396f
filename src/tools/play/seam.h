/* The gap between a looped clip's end and its next start. Many clips lack their last frame. */
#ifndef TASSEL_TOOLS_SEAM_H
#define TASSEL_TOOLS_SEAM_H

#include "model.h"

typedef struct tassel_seam {
    int32_t node;
    unsigned paths;       /* a bit for each tassel_path that has a gap */
    tassel_transform gap; /* to add to the translation and scale, and to apply before the rotation */
} tassel_seam;

/* Its `paths` are 0 where the two differ by rounding alone. */
tassel_seam tassel_seam_between(int32_t node, const tassel_transform *end, const tassel_transform *next_start);
/* Closes `share` (0..1) of the gap. */
void tassel_seam_close(const tassel_seam *seam, float share, tassel_transform *pose);

float tassel_quat_degrees(tassel_quat turn);

#endif
