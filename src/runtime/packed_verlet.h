/* A group's tassel_verlet_params as a rig keeps them, in a third of the space. */
#ifndef TASSEL_PACKED_VERLET_H
#define TASSEL_PACKED_VERLET_H

#include "support.h"

enum { VERLET_CURVES = 6 };

typedef struct packed_verlet {
    const tassel_curve_key *keys; /* of all the curves, one after another */
    tassel_vec3 constant_acceleration;
    float scales[VERLET_CURVES];
    float max_speed;
    int32_t max_steps_per_frame;
    uint16_t simulation_rate;
    uint8_t substeps;
    uint8_t key_counts[VERLET_CURVES];
} packed_verlet;

/* The group that was packed last, whose keys the next one shares if it was given the same. Starts as all zero. */
typedef struct verlet_packer {
    const tassel_verlet_params *given;
    const tassel_curve_key *keys;
} verlet_packer;

/* NULL while `memory` only measures. */
packed_verlet *tassel_verlet_pack(carver *memory, verlet_packer *last, const tassel_verlet_params *params);
tassel_verlet_params tassel_verlet_unpack(const packed_verlet *packed);

#endif
