#include "packed_verlet.h"

#include <string.h>

#define CURVES_OF(p) &(p)->mass, &(p)->damping, &(p)->elasticity, &(p)->stiffness, &(p)->collision, &(p)->angle

static bool same_keys(const tassel_verlet_params *a, const tassel_verlet_params *b) {
    const tassel_curve *ours[] = {CURVES_OF(a)}, *theirs[] = {CURVES_OF(b)};
    for (int i = 0; i < VERLET_CURVES; i++)
        if (ours[i]->key_count != theirs[i]->key_count || ours[i]->keys != theirs[i]->keys)
            return false;
    return true;
}

packed_verlet *tassel_verlet_pack(carver *memory, verlet_packer *last, const tassel_verlet_params *params) {
    const tassel_curve *curves[] = {CURVES_OF(params)};
    if (!last->given || !same_keys(last->given, params)) {
        *last = (verlet_packer){params, CARVE(memory, tassel_curve_key, 0)};
        for (int i = 0; i < VERLET_CURVES; i++) {
            tassel_curve_key *keys = CARVE(memory, tassel_curve_key, curves[i]->key_count);
            if (keys && curves[i]->key_count)
                memcpy(keys, curves[i]->keys, (size_t)curves[i]->key_count * sizeof *keys);
        }
    }
    packed_verlet *packed = CARVE(memory, packed_verlet, 1);
    if (!packed)
        return NULL;
    *packed = (packed_verlet){.keys = last->keys,
                              .constant_acceleration = params->constant_acceleration,
                              .max_speed = params->max_speed,
                              .max_steps_per_frame = params->max_steps_per_frame,
                              .simulation_rate = (uint16_t)params->simulation_rate,
                              .substeps = (uint8_t)params->substeps};
    for (int i = 0; i < VERLET_CURVES; i++) {
        packed->scales[i] = curves[i]->scale;
        packed->key_counts[i] = (uint8_t)curves[i]->key_count;
    }
    return packed;
}

tassel_verlet_params tassel_verlet_unpack(const packed_verlet *packed) {
    tassel_verlet_params params = {.constant_acceleration = packed->constant_acceleration,
                                   .max_speed = packed->max_speed,
                                   .simulation_rate = packed->simulation_rate,
                                   .substeps = packed->substeps,
                                   .max_steps_per_frame = packed->max_steps_per_frame};
    tassel_curve *curves[] = {CURVES_OF(&params)};
    const tassel_curve_key *keys = packed->keys;
    for (int i = 0; i < VERLET_CURVES; i++) {
        *curves[i] = (tassel_curve){packed->scales[i], keys, packed->key_counts[i]};
        keys += packed->key_counts[i];
    }
    return params;
}
