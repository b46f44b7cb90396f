#include "physics_values.h"
#include "../runtime/describe/defs.h"

#include <string.h>

tassel_store tassel_group_store(tassel_physics_group_entry *group) {
    return (tassel_store){TASSEL_PART_GROUP, (int32_t)group->def.solver, &group->def,
                          tassel_group_def_params(&group->def), &group->newer};
}

tassel_store tassel_params_store(tassel_solver solver, void *params) {
    return (tassel_store){TASSEL_PART_GROUP, (int32_t)solver, NULL, params, NULL};
}

tassel_described tassel_stored(tassel_store store) {
    return (tassel_described){
        .kind = store.kind, .entries = store.newer ? *store.newer : NULL, .def = store.def, .params = store.params};
}

void tassel_put(tassel_arena *arena, tassel_store store, const tassel_property *property, tassel_value value) {
    if (tassel_has_field(property)) {
        tassel_store_field(store.def, store.params, property, &value);
        return;
    }
    const tassel_entry *old = *store.newer;
    tassel_value usual = tassel_default_value(property);
    *store.newer = NULL;
    for (const tassel_entry *kept = &(tassel_entry){property, value, .next = old}; kept; kept = kept->next) {
        bool stale = kept->property == property && (kept->next != old || tassel_same_value(property, &value, &usual));
        tassel_entry *copy = stale ? NULL : TASSEL_NEW(arena, tassel_entry, 1);
        if (copy) {
            *copy = (tassel_entry){kept->property, kept->value, .next = *store.newer};
            *store.newer = copy;
        }
    }
    if (store.part == TASSEL_PART_GROUP)
        ((tassel_group_def *)store.def)->size = *store.newer ? TASSEL_INCOMPLETE_DEF : sizeof(tassel_group_def);
    else if (store.part == TASSEL_PART_COLLIDER)
        ((tassel_collider_def *)store.def)->size = *store.newer ? TASSEL_INCOMPLETE_DEF : sizeof(tassel_collider_def);
}

tassel_described tassel_group_values(const tassel_physics_group_entry *group) {
    tassel_described values = tassel_describe_group(&group->def);
    values.entries = group->newer;
    return values;
}

tassel_described tassel_collider_values(const tassel_physics *physics, int32_t index) {
    tassel_described values = tassel_describe_collider(&physics->colliders[index]);
    values.entries = physics->colliders_newer ? physics->colliders_newer[index] : NULL;
    return values;
}

tassel_described tassel_params_values(tassel_solver solver, const void *params) {
    return (tassel_described){.kind = (int32_t)solver, .params = params};
}

tassel_described tassel_rig_values(const tassel_physics *physics, tassel_rig_def *def) {
    *def = tassel_default_rig_def();
    def->settings = physics->settings;
    def->front = physics->front;
    return (tassel_described){.entries = physics->newer, .def = def};
}

float tassel_physics_tail_radius(const tassel_physics *physics, int32_t index) {
    tassel_described values = tassel_collider_values(physics, index);
    float given = tassel_float_of(&values, &tassel_collider_tail_radius);
    return given >= 0 ? given : physics->colliders[index].radius;
}

const int32_t *tassel_group_roots_of(const tassel_physics_group_entry *group, int32_t *count) {
    tassel_described values = tassel_group_values(group);
    tassel_value roots = tassel_value_of(&values, &tassel_group_roots);
    *count = roots.whole ? roots.whole : 1;
    return roots.whole ? roots.items : group->def.bone_count ? group->def.bones : &group->def.root;
}

const tassel_property *tassel_solver_property(tassel_solver solver, const char *name) {
    return tassel_property_find(TASSEL_PART_GROUP, (int32_t)solver, name);
}

bool tassel_solver_takes_roots(tassel_solver solver) {
    return tassel_solver_property(solver, "roots") != NULL;
}

const tassel_property *tassel_radius_property(tassel_solver solver) {
    const tassel_property *property;
    for (int32_t i = 0; (property = tassel_property_at(TASSEL_PART_GROUP, (int32_t)solver, i)); i++)
        if (property->traits & TASSEL_TRAIT_PARAMETER && strcmp(property->info.unit, "m") == 0)
            break;
    return property;
}

int32_t tassel_group_center_bone(const tassel_physics_group_entry *group) {
    tassel_described values = tassel_group_values(group);
    const tassel_property *center = tassel_solver_property(group->def.solver, "center");
    return center ? tassel_whole_of(&values, center) : TASSEL_NO_BONE;
}

bool tassel_is_default(const tassel_described *part, const tassel_property *property) {
    tassel_value value = tassel_value_of(part, property), usual = tassel_default_value(property);
    return tassel_same_value(property, &value, &usual);
}

int32_t tassel_solver_version(tassel_solver solver) {
    const tassel_property *property;
    for (int32_t i = 0; (property = tassel_property_at(TASSEL_PART_GROUP, (int32_t)solver, i)); i++)
        if (property->traits & TASSEL_TRAIT_PARAMETER)
            return property->since;
    return 1;
}

static int32_t raise_version(int32_t version, const tassel_entry *entry) {
    for (; entry; entry = entry->next)
        version = entry->property->since > version ? entry->property->since : version;
    return version;
}

int32_t tassel_physics_version(const tassel_physics *physics) {
    int32_t version = raise_version(1, physics->newer);
    for (int32_t i = 0; i < physics->group_count; i++) {
        int32_t least = tassel_solver_version(physics->groups[i].def.solver);
        version = raise_version(least > version ? least : version, physics->groups[i].newer);
    }
    for (int32_t i = 0; physics->colliders_newer && i < physics->collider_count; i++)
        version = raise_version(version, physics->colliders_newer[i]);
    return version;
}
