/* The built-in motions, in the character's own directions. */
#ifndef TASSEL_TOOLS_MOTIONS_H
#define TASSEL_TOOLS_MOTIONS_H

#include <tassel/tools.h>

#define TASSEL_FULL_TURN 6.283185307179586

typedef struct tassel_stance {
    double forward, left, up; /* m */
    double turns;             /* to the left */
} tassel_stance;

typedef struct tassel_motion_time {
    double seconds;
    bool looping;  /* under way from the start, and repeating */
    bool has_clip; /* which brings its own gait */
} tassel_motion_time;

tassel_stance tassel_motion_stance(tassel_motion motion, tassel_motion_time time);
/* Seconds in which it repeats when looping; 0 if it is the same at every moment. */
double tassel_motion_period(tassel_motion motion, bool has_clip);

/* 0 up to 0, 1 from 1 on, and flat at both. */
double tassel_motion_ease(double u);

#endif
