#include "retune.h"
#include "../describe/properties.h"
#include "../rig/tuning.h"
#include "../world/batches.h"

#include <string.h>

enum { LOWEST_DISTANT_RATE = 60 };

/* An option of every solver that can change while running, as a parameter can. */
static bool is_common(const tassel_property *property) {
    return property == &tassel_group_weight || property == &tassel_group_inertia;
}

static int row_of(const rig_group *group, const tassel_property *param) {
    const solver *s = solver_of(group->solver);
    if (is_common(param))
        return param == &tassel_group_weight ? ROW_WEIGHT : ROW_INERTIA;
    return s->param_row + tassel_param_place(s, param);
}

void tassel_lane_tune(const lane *l, const tuning *t, int32_t count) {
    const solver *s = solver_of(l->group->solver);
    for (int i = 0, end = tassel_param_place(s, s->params + count); i < end; i++)
        *header_cell(l, s->param_row + i).at = t->values[i];
    int row = s->param_row;
    for (const tassel_property *param = s->params; s->tune && param < s->params + count; row += rows_of(param++)) {
        bool is_curve = param->info.type == TASSEL_PARAM_CURVE;
        tassel_curve curve = is_curve ? tassel_tuned_curve(s, t, param) : (tassel_curve){0};
        s->tune(l, row, is_curve ? &curve : NULL);
    }
}

static int32_t whole_row(const lane *l, int row, float low, float high) {
    return (int32_t)clamp_float(*header_cell(l, row).at, low, high);
}

static int32_t common_multiple(int32_t a, int32_t b) {
    int32_t multiple = a;
    while (multiple % b && multiple <= 480)
        multiple += a;
    return multiple % b ? 481 : multiple;
}

int32_t tassel_lane_rate(const lane *l) {
    const solver *s = solver_of(l->group->solver);
    if (s->rate)
        return s->rate;
    int32_t rate = whole_row(l, s->rate_row, 10, 480);
    uint32_t flags = s->substeps_row ? 0 : l->instance->flags;
    int32_t lowered = rate / (flags & QUARTERED ? 4 : flags & HALVED ? 2 : 1);
    return lowered >= LOWEST_DISTANT_RATE ? lowered : rate < LOWEST_DISTANT_RATE ? rate : LOWEST_DISTANT_RATE;
}

void tassel_instance_retime(instance *inst) {
    int32_t dependents_rate = 1;
    for (int32_t i = 0; i < inst->view.rig->strand_count; i++) {
        lane l = instance_lane(inst, i);
        const solver *s = solver_of(l.group->solver);
        lane_owner *owner = &l.batch->owners[l.index];
        owner->rate = (uint16_t)tassel_lane_rate(&l);
        lane_mark(&l, LANES_HALVED, inst->flags & HALVED);
        lane_mark(&l, LANES_QUARTERED, inst->flags & QUARTERED);
        owner->max_steps = s->max_steps_row ? whole_row(&l, s->max_steps_row, 0, 100000) : 0;
        owner->max_steps = owner->max_steps ? owner->max_steps : inst->view.rig->settings.max_steps_per_frame;
        tassel_batch_summarise(l.batch);
        if (l.strand->level > 0)
            dependents_rate = common_multiple(dependents_rate, owner->rate);
    }
    for (int32_t i = 0; inst->view.rig->level_count > 1 && i < inst->view.rig->strand_count; i++) {
        lane_owner *owner = &inst->strands[i].batch->owners[inst->strands[i].lane];
        owner->newest = owner->rate % dependents_rate == 0;
    }
}

void tassel_instance_refresh_weights(instance *inst) {
    for (int32_t i = 0; i < inst->view.rig->strand_count; i++) {
        lane l = instance_lane(inst, i);
        lane_mark(&l, LANES_BLENDED, *header_cell(&l, ROW_WEIGHT).at * inst->weight * inst->fade < 1);
        bool muted = *header_cell(&l, ROW_WEIGHT).at == 0 && !strand_linked(l.strand);
        if (!muted && lane_is(&l, LANES_MUTED)) /* its state was left behind */
            request_strands(&(strand_range){inst, i, i + 1}, REQUEST_RESTART);
        lane_mark(&l, LANES_MUTED, muted);
    }
}

static uint32_t to_world_layers(const tassel_world *world, const tassel_rig *rig, uint32_t layers) {
    uint32_t mapped = layers;
    for (int32_t bit = 0; bit < rig->layer_count; bit++)
        mapped &= ~((uint32_t)(rig->text[rig->layer_offsets[bit]] != 0) << bit);
    for (int bit = TASSEL_MAX_LAYERS - 1; layers && bit >= 0 && world->layer_names[bit]; bit--)
        mapped |= (uint32_t)((layers & tassel_rig_layer(rig, world->layer_names[bit])) != 0) << bit;
    return mapped;
}

static void set_own_layers(lane_colliders *own, uint32_t layers) {
    own->layers = layers;
    own->leading = 0;
    own->resume = 0;
    for (int32_t cursor = 0, taken = 0; !own->resume; taken = cursor) {
        const collider_frames *next = next_collider(own, &cursor);
        if (!next)
            return;
        ptrdiff_t index = next - own->all;
        if (index < 64 && !(own->leading >> index))
            own->leading |= UINT64_C(1) << index;
        else
            own->resume = (unsigned)taken + 1;
    }
}

void tassel_lane_set_layers(const tassel_world *world, const lane *l, uint32_t layers) {
    lane_owner *owner = &l->batch->owners[l->index];
    owner->layers = solver_of(l->group->solver)->collides ? layers : 0;
    owner->world_layers = to_world_layers(world, l->instance->view.rig, owner->layers);
    const instance *inst = l->instance;
    uint32_t worn =
        inst->flags & ATTACHED && solver_of(l->group->solver)->collides ? inst->view.ties->worn.own_layer : 0;
    if (l->batch->collides)
        set_own_layers(&l->batch->colliders[l->index], owner->layers | worn);
    lane_mark(l, LANES_COLLIDING, owner->layers || worn || l->group->collider_count);
}

/* Waking goes through the next update, which knows whether the instance is running at all. */
static void touch(instance *inst) {
    inst->flags |= RETUNED;
}

tassel_status tassel_instance_set_collision_layers(tassel_world *world, tassel_instance id, int32_t group,
                                                   uint32_t layers) {
    strand_range range;
    tassel_status status = select_strands(world, id, group, &range, NULL);
    for (int32_t i = range.first; i < range.end; i++) {
        lane l = instance_lane(range.instance, i);
        tassel_lane_set_layers(world, &l, layers);
        touch(range.instance);
    }
    return status;
}

tassel_status tassel_instance_set_weight(tassel_world *world, tassel_instance id, float weight) {
    instance *inst = find_instance(world, id);
    if (!inst || !(weight >= 0 && weight <= 1))
        return inst ? TASSEL_ERROR_INVALID : TASSEL_ERROR_STALE;
    if (weight != inst->weight)
        touch(inst);
    inst->weight = weight;
    inst->flags = (inst->flags & ~(uint32_t)WEIGHTLESS) | (weight == 0 ? WEIGHTLESS : 0);
    return TASSEL_OK;
}

static const tassel_property *find_param(const rig_group *group, const char *name) {
    const tassel_property *found = tassel_property_find(TASSEL_PART_GROUP, group->solver, name);
    return found && (found->traits & TASSEL_TRAIT_PARAMETER || is_common(found)) ? found : NULL;
}

/* Where a group's lanes took this parameter from. */
static const tuning *source_of(const tassel_world *world, const rig_group *group, const tassel_property *param) {
    const tuning *shared = tassel_has_field(param) ? shared_tuning(world, group) : NULL;
    return shared ? shared : &group->tuning;
}

static tassel_status no_such_param(const tassel_rig *rig, int32_t group, const char *name, tassel_error *error) {
    if (group == TASSEL_ALL_GROUPS)
        return tassel_runtime_fail(error, TASSEL_ERROR_NOT_FOUND, "no group has a parameter \"%s\"", name ? name : "");
    return tassel_runtime_fail(error, TASSEL_ERROR_NOT_FOUND, "group \"%s\": the %s solver has no parameter \"%s\"",
                               rig->groups[group].name, tassel_solver_name(rig->groups[group].solver),
                               name ? name : "");
}

typedef struct change {
    const char *name;
    const float *values;
    int32_t count;
    const tassel_curve *curve; /* NULL keeps the keys */
} change;

static tassel_curve changed_curve(const tassel_world *world, const rig_group *group, const tassel_property *param,
                                  const change *c) {
    tassel_curve curve =
        c->curve ? *c->curve : tassel_tuned_curve(solver_of(group->solver), source_of(world, group, param), param);
    curve.scale = c->values[0];
    return curve;
}

static tassel_status check_change(const tassel_world *world, const rig_group *group, const tassel_property *param,
                                  const change *c, tassel_error *error) {
    culprit where = {"group", group->name, 0};
    if (c->count != rows_of(param) || (c->curve && param->info.type != TASSEL_PARAM_CURVE))
        return tassel_runtime_fail(error, TASSEL_ERROR_INVALID, "group \"%s\": %s takes %s", group->name,
                                   param->info.name, rows_of(param) == 3 ? "three numbers" : "one number");
    tassel_value value = {.items = NULL};
    memcpy(value.numbers, c->values, (size_t)c->count * sizeof(float));
    if (param->info.type == TASSEL_PARAM_CURVE) {
        tassel_curve curve = changed_curve(world, group, param, c);
        value = (tassel_value){{curve.scale}, curve.key_count, curve.keys};
    } else if (param->info.type == TASSEL_PARAM_INT) {
        if (!within(c->values[0], -1e9f, 1e9f) || c->values[0] != floorf(c->values[0]))
            return INVALID(error, "group \"%s\": %s is %g; give a whole number from %g to %g", group->name,
                           param->info.name, (double)c->values[0], (double)param->info.min, (double)param->info.max);
        value.whole = (int32_t)c->values[0];
    }
    return tassel_validate(param, &value, NULL, where, error);
}

static void apply_change(const tassel_world *world, instance *inst, const rig_group *group,
                         const tassel_property *param, const change *c) {
    const solver *s = solver_of(group->solver);
    int row = row_of(group, param);
    tassel_curve curve =
        param->info.type == TASSEL_PARAM_CURVE ? changed_curve(world, group, param, c) : (tassel_curve){0};
    for (int32_t i = 0; i < group->strand_count; i++) {
        lane l = instance_lane(inst, group->first_strand + i);
        for (int k = 0; k < c->count; k++)
            *header_cell(&l, row + k).at = c->values[k];
        if (s->tune && !is_common(param))
            s->tune(&l, row, param->info.type == TASSEL_PARAM_CURVE ? &curve : NULL);
    }
}

/* Every group is checked before any is changed. */
static tassel_status make_change(tassel_world *world, tassel_instance id, int32_t group, const change *c,
                                 tassel_error *error) {
    strand_range range;
    tassel_status status = select_strands(world, id, group, &range, error);
    if (status)
        return status;
    if (!c->values)
        return tassel_runtime_fail(error, TASSEL_ERROR_INVALID, "a parameter needs a value");
    const tassel_rig *rig = range.instance->view.rig;
    const rig_group *first = rig->groups + (group == TASSEL_ALL_GROUPS ? 0 : group);
    const rig_group *end = group == TASSEL_ALL_GROUPS ? rig->groups + rig->group_count : first + 1;
    bool found = false, retimed = false;
    for (int applying = 0; applying < 2; applying++) {
        for (const rig_group *g = first; g < end && !status; g++) {
            const tassel_property *param = find_param(g, c->name);
            if (!param || (c->curve && param->info.type != TASSEL_PARAM_CURVE && group == TASSEL_ALL_GROUPS))
                continue;
            found = true;
            retimed |= param->info.type == TASSEL_PARAM_INT;
            if (applying)
                apply_change(world, range.instance, g, param, c);
            else
                status = check_change(world, g, param, c, error);
        }
    }
    if (status || !found)
        return status ? status : no_such_param(rig, group, c->name, error);
    if (retimed)
        tassel_instance_retime(range.instance);
    touch(range.instance);
    return TASSEL_OK;
}

tassel_status tassel_instance_set_param(tassel_world *world, tassel_instance id, int32_t group, const char *name,
                                        const float *values, int32_t count, tassel_error *error) {
    return make_change(world, id, group, &(change){name, values, count, NULL}, error);
}

tassel_status tassel_instance_set_curve(tassel_world *world, tassel_instance id, int32_t group, const char *name,
                                        const tassel_curve *curve, tassel_error *error) {
    return make_change(world, id, group, &(change){name, curve ? &curve->scale : NULL, 1, curve}, error);
}

tassel_status tassel_instance_get_param(const tassel_world *world, tassel_instance id, int32_t group, const char *name,
                                        float values[3], tassel_error *error) {
    strand_range range;
    tassel_status status =
        select_strands(world, id, group == TASSEL_ALL_GROUPS ? TASSEL_NO_GROUP : group, &range, error);
    if (status)
        return status;
    const rig_group *g = &range.instance->view.rig->groups[group];
    const tassel_property *param = find_param(g, name);
    if (!param)
        return no_such_param(range.instance->view.rig, group, name, error);
    values[0] = param == &tassel_group_inertia ? g->inertia : g->weight;
    values[1] = values[2] = 0;
    if (range.first == range.end) {
        for (int k = 0; !is_common(param) && k < rows_of(param); k++)
            values[k] = source_of(world, g, param)->values[tassel_param_place(solver_of(g->solver), param) + k];
        return TASSEL_OK;
    }
    lane l = instance_lane(range.instance, range.first);
    for (int k = 0; k < rows_of(param); k++)
        values[k] = *header_cell(&l, row_of(g, param) + k).at;
    return TASSEL_OK;
}
