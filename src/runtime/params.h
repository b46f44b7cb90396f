/* The parameter table's internal side: filling, reading and validating a model's params struct. */
#ifndef TASSEL_PARAMS_H
#define TASSEL_PARAMS_H

#include <tassel/tassel.h>

enum { SOLVER_COUNT = 3 };

/* What a message blames: `group "Hair"`, `shared settings "grass"`. */
typedef struct place {
    const char *kind;
    const char *name;
} place;

void tassel_params_fill_defaults(tassel_solver solver, void *params);
/* A curve gives its scale. Returns how many values it wrote. */
int32_t tassel_param_read(const tassel_param_info *param, const void *params, float values[3]);

tassel_status tassel_param_check(const tassel_param_info *param, const float *values, place where, tassel_error *error);
tassel_status tassel_curve_check(const tassel_param_info *param, const tassel_curve *curve, place where,
                                 tassel_error *error);
tassel_status tassel_params_check(tassel_solver solver, const void *params, place where, tassel_error *error);

static inline const tassel_curve *param_curve(const tassel_param_info *param, const void *params) {
    return (const tassel_curve *)(const void *)((const char *)params + param->offset);
}

#endif
