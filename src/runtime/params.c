/* Every parameter, described once. */
#include "params.h"
#include "support.h"

#include <math.h>
#include <string.h>

/* Hard limits where a source gives none: far past any use, and low enough that no square overflows. */
#define HUGE_VALUE 1e6f

/* clang-format off */
#define SPRING(field) offsetof(tassel_spring_params, field)
#define WHIP(field) offsetof(tassel_whip_params, field)
#define VERLET(field) offsetof(tassel_verlet_params, field)
#define ANY -HUGE_VALUE, HUGE_VALUE
#define POSITIVE 0, HUGE_VALUE

/* name, type, unit, help, default, documented range, hard range, slider range, field */
static const tassel_param_info spring_params[] = {
    {"stiffness", TASSEL_PARAM_FLOAT, "", "How hard a bone is pulled back to its animated direction. 0 hangs limp.",
     {2}, 0, 4, POSITIVE, 0, 4, SPRING(stiffness)},
    {"gravityPower", TASSEL_PARAM_FLOAT, "", "How hard it is pulled along gravityDir.",
     {0}, 0, 2, ANY, 0, 2, SPRING(gravity_power)},
    {"gravityDir", TASSEL_PARAM_VEC3, "", "The direction of that pull, in world space. Its length counts.",
     {0, -1, 0}, -10, 10, ANY, -1, 1, SPRING(gravity_dir)},
    {"drag", TASSEL_PARAM_FLOAT, "", "The share of its speed lost in each step. Low values swing for longer.",
     {0.5f}, 0, 1, POSITIVE, 0, 1, SPRING(drag)},
    {"hitRadius", TASSEL_PARAM_FLOAT, "m", "How far each tail keeps from colliders.",
     {0}, POSITIVE, POSITIVE, 0, 0.2f, SPRING(hit_radius)},
};

static const tassel_param_info whip_params[] = {
    {"stiffness", TASSEL_PARAM_FLOAT, "", "How hard a joint is pulled to its target. High values are calm.",
     {0.4f}, 0, 1, POSITIVE, 0, 1, WHIP(stiffness)},
    {"damping", TASSEL_PARAM_FLOAT, "", "The share of its swing kept from tick to tick. High values wobble.",
     {0.8f}, 0, 1, POSITIVE, 0, 1, WHIP(damping)},
    {"gravity", TASSEL_PARAM_FLOAT, "", "The share of droop_angle that it droops by.",
     {0.3f}, 0, 1, ANY, 0, 1, WHIP(gravity)},
    {"max_angle", TASSEL_PARAM_FLOAT, "degrees", "The furthest each joint turns, in pitch and to the side.",
     {60}, 0, 180, POSITIVE, 0, 120, WHIP(max_angle)},
    {"sway", TASSEL_PARAM_FLOAT, "degrees", "The size of its idle motion. 0 is none.",
     {0}, 0, 180, POSITIVE, 0, 30, WHIP(sway)},
    {"follow", TASSEL_PARAM_FLOAT, "", "How much of its parent's swing a joint takes up, a tick late.",
     {0.55f}, 0, 1, POSITIVE, 0, 1, WHIP(follow)},
    {"droop_angle", TASSEL_PARAM_FLOAT, "degrees", "The droop of each joint when gravity is 1.",
     {40}, -180, 180, ANY, 0, 90, WHIP(droop_angle)},
    {"sway_speed", TASSEL_PARAM_FLOAT, "", "The pace of its idle motion.",
     {1}, POSITIVE, POSITIVE, 0, 5, WHIP(sway_speed)},
    {"snap", TASSEL_PARAM_FLOAT, "", "The kick from starting, stopping and landing. 0 leaves steady drag alone.",
     {1}, POSITIVE, POSITIVE, 0, 3, WHIP(snap)},
    {"response_vertical", TASSEL_PARAM_FLOAT, "", "How much rising and falling drive it. Negative flips.",
     {1}, ANY, ANY, -2, 2, WHIP(response_vertical)},
    {"response_forward", TASSEL_PARAM_FLOAT, "", "How much moving ahead and back drives it. Negative flips.",
     {1}, ANY, ANY, -2, 2, WHIP(response_forward)},
    {"response_lateral", TASSEL_PARAM_FLOAT, "", "How much moving sideways drives it. Negative flips.",
     {1}, ANY, ANY, -2, 2, WHIP(response_lateral)},
    {"response_turn", TASSEL_PARAM_FLOAT, "", "How much turning drives it. Negative flips.",
     {1}, ANY, ANY, -2, 2, WHIP(response_turn)},
};

static const tassel_param_info verlet_params[] = {
    {"constantAcceleration", TASSEL_PARAM_VEC3, "m/s²", "Gravity, or any steady pull, in world space.",
     {0, -9.81f, 0}, ANY, ANY, -20, 20, VERLET(constant_acceleration)},
    {"mass", TASSEL_PARAM_CURVE, "kg", "Each node's mass. Heavy nodes sag more and answer later. 0 means 0.01.",
     {0.01f}, POSITIVE, POSITIVE, 0, 0.2f, VERLET(mass)},
    {"damping", TASSEL_PARAM_CURVE, "", "The share of a node's speed lost in 1/60 s.",
     {0.02f}, 0, 1, 0, 1, 0, 0.5f, VERLET(damping)},
    {"elasticity", TASSEL_PARAM_CURVE, "N/m", "The spring from a node to its rest position.",
     {1}, POSITIVE, POSITIVE, 0, 10, VERLET(elasticity)},
    {"stiffness", TASSEL_PARAM_CURVE, "", "How near its rest position a node must stay. 1 is rigid.",
     {0.01f}, 0, 1, 0, 1, 0, 1, VERLET(stiffness)},
    {"collision", TASSEL_PARAM_CURVE, "m", "Each node's radius against colliders. 0 hits nothing.",
     {0}, POSITIVE, POSITIVE, 0, 0.2f, VERLET(collision)},
    {"angle", TASSEL_PARAM_CURVE, "degrees", "The furthest a bone bends from its rest direction. 0 is free.",
     {0}, 0, 180, 0, 180, 0, 180, VERLET(angle)},
    {"maxSpeed", TASSEL_PARAM_FLOAT, "m/s", "A cap on each node's speed. 0 is none.",
     {100}, POSITIVE, POSITIVE, 0, 200, VERLET(max_speed)},
    {"simulationRate", TASSEL_PARAM_INT, "Hz", "Steps a second, whatever the frame rate.",
     {60}, 10, 480, 10, 480, 10, 480, VERLET(simulation_rate)},
    {"substeps", TASSEL_PARAM_INT, "", "Solver passes in each step. More are truer and cost more.",
     {4}, 1, 16, 1, 16, 1, 16, VERLET(substeps)},
    {"maxStepsPerFrame", TASSEL_PARAM_INT, "", "A longer frame skips its earliest steps. 0 takes the rig's setting.",
     {0}, 0, 100000, 0, 100000, 0, 480, VERLET(max_steps_per_frame)},
};

#define TABLE(name, rows) {name, rows, sizeof(rows) / sizeof *(rows)}
/* clang-format on */

static const struct {
    const char *name;
    const tassel_param_info *params;
    int32_t count;
} tables[SOLVER_COUNT] = {TABLE("spring", spring_params), TABLE("whip", whip_params), TABLE("verlet", verlet_params)};

const char *tassel_solver_name(tassel_solver solver) {
    return (unsigned)solver < SOLVER_COUNT ? tables[solver].name : NULL;
}

int32_t tassel_param_count(tassel_solver solver) {
    return (unsigned)solver < SOLVER_COUNT ? tables[solver].count : 0;
}

const tassel_param_info *tassel_param_at(tassel_solver solver, int32_t index) {
    return index >= 0 && index < tassel_param_count(solver) ? &tables[solver].params[index] : NULL;
}

static int next_letter(const char **text) {
    while (**text == '_')
        ++*text;
    int c = (unsigned char)*(*text)++;
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

const tassel_param_info *tassel_param_find(tassel_solver solver, const char *name) {
    for (int32_t i = 0; name && i < tassel_param_count(solver); i++) {
        const char *known = tables[solver].params[i].name, *given = name;
        for (int c; (c = next_letter(&known)) == next_letter(&given);)
            if (!c)
                return &tables[solver].params[i];
    }
    return NULL;
}

void tassel_params_fill_defaults(tassel_solver solver, void *params) {
    for (int32_t i = 0; i < tables[solver].count; i++) {
        const tassel_param_info *param = &tables[solver].params[i];
        char *field = (char *)params + param->offset;
        int32_t whole = (int32_t)param->defaults[0];
        if (param->type == TASSEL_PARAM_INT)
            memcpy(field, &whole, sizeof whole);
        else
            memcpy(field, param->defaults, sizeof(float) * (param->type == TASSEL_PARAM_VEC3 ? 3 : 1));
    }
}

int32_t tassel_param_read(const tassel_param_info *param, const void *params, float values[3]) {
    const char *field = (const char *)params + param->offset;
    int32_t count = param->type == TASSEL_PARAM_VEC3 ? 3 : 1;
    memcpy(values, field, sizeof(float) * (size_t)count);
    if (param->type == TASSEL_PARAM_INT) {
        int32_t whole;
        memcpy(&whole, field, sizeof whole);
        values[0] = (float)whole;
    }
    return count;
}

tassel_status tassel_param_check(const tassel_param_info *param, const float *values, place where,
                                 tassel_error *error) {
    for (int i = 0; i < (param->type == TASSEL_PARAM_VEC3 ? 3 : 1); i++) {
        bool in_range = values[i] >= param->hard_min && values[i] <= param->hard_max;
        if (!in_range || (param->type == TASSEL_PARAM_INT && values[i] != (float)(int32_t)values[i]))
            return tassel_runtime_fail(error, TASSEL_ERROR_INVALID,
                                       "%s \"%s\": %s is %g; give a %snumber from %g to %g", where.kind, where.name,
                                       param->name, (double)values[i], param->type == TASSEL_PARAM_INT ? "whole " : "",
                                       (double)param->min, (double)param->max);
    }
    return TASSEL_OK;
}

tassel_status tassel_curve_check(const tassel_param_info *param, const tassel_curve *curve, place where,
                                 tassel_error *error) {
    if (curve->key_count < 0 || curve->key_count > TASSEL_MAX_CURVE_KEYS || (curve->key_count && !curve->keys))
        return tassel_runtime_fail(error, TASSEL_ERROR_LIMIT, "%s \"%s\": %s has %d keys; a curve takes 0 to %d",
                                   where.kind, where.name, param->name, curve->key_count, TASSEL_MAX_CURVE_KEYS);
    for (int32_t i = 0; i < curve->key_count; i++) {
        const tassel_curve_key *key = &curve->keys[i];
        const char *fault = NULL;
        if (!(fabsf(key->weight) <= HUGE_VALUE && fabsf(key->value) <= HUGE_VALUE) ||
            (key->has_tangents && !(fabsf(key->in_tangent) <= HUGE_VALUE && fabsf(key->out_tangent) <= HUGE_VALUE)))
            fault = "holds a number that is not finite, or past a million";
        else if (i > 0 && key->weight < key[-1].weight)
            fault = "has a lower weight than the key before it; sort the keys by weight";
        if (fault)
            return tassel_runtime_fail(error, TASSEL_ERROR_INVALID, "%s \"%s\": key %d of %s %s", where.kind,
                                       where.name, i, param->name, fault);
        float scaled = key->value * curve->scale;
        if (isfinite(scaled) && (scaled < param->hard_min || scaled > param->hard_max))
            return tassel_runtime_fail(
                error, TASSEL_ERROR_INVALID, "%s \"%s\": %s is %g at key %d (value x scale); keep it from %g to %g",
                where.kind, where.name, param->name, (double)scaled, i, (double)param->min, (double)param->max);
    }
    return tassel_param_check(param, &curve->scale, where, error);
}

tassel_status tassel_params_check(tassel_solver solver, const void *params, place where, tassel_error *error) {
    tassel_status status = TASSEL_OK;
    for (int32_t i = 0; i < tables[solver].count && status == TASSEL_OK; i++) {
        const tassel_param_info *param = &tables[solver].params[i];
        float values[3];
        tassel_param_read(param, params, values);
        status = tassel_param_check(param, values, where, error);
        if (status == TASSEL_OK && param->type == TASSEL_PARAM_CURVE)
            status = tassel_curve_check(param, param_curve(param, params), where, error);
    }
    return status;
}

float tassel_curve_evaluate(const tassel_curve *curve, float weight) {
    if (curve->key_count <= 0)
        return curve->scale;
    int32_t next = 0;
    while (next < curve->key_count && curve->keys[next].weight <= weight)
        next++;
    if (next == 0 || next == curve->key_count)
        return curve->scale * curve->keys[next ? next - 1 : 0].value;

    const tassel_curve_key *a = &curve->keys[next - 1], *b = &curve->keys[next];
    float span = b->weight - a->weight, rise = b->value - a->value, t = (weight - a->weight) / span;
    /* Hermite, written as the straight line plus each tangent's departure from it. */
    float leave = a->has_tangents ? a->out_tangent * span - rise : 0;
    float arrive = b->has_tangents ? b->in_tangent * span - rise : 0;
    return curve->scale * (a->value + t * rise + t * (1 - t) * (leave * (1 - t) - arrive * t));
}
