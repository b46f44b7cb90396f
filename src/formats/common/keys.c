#include "common/keys.h"
#include "text/text.h"

#include <string.h>

tassel_key tassel_key_of(const tassel_property *property) {
    static const char *const objects[][2] = {{"limit.", "limit"}, {"response_", "response"}};
    const char *name = property->info.name;
    for (int32_t i = 0; i < TASSEL_COUNT(objects); i++)
        if (tassel_starts_with(name, objects[i][0]))
            return (tassel_key){objects[i][1], name + strlen(objects[i][0])};
    return (tassel_key){name, NULL};
}

int32_t tassel_list_keys(tassel_part part, int32_t kind, uint32_t traits, int32_t version,
                         const char *names[TASSEL_MAX_KEYS], int32_t count) {
    const tassel_property *property;
    for (int32_t i = 0; count < TASSEL_MAX_KEYS && (property = tassel_property_at(part, kind, i)); i++) {
        const char *key = tassel_key_of(property).name;
        if ((property->traits & traits) == traits && property->since <= version && (!count || names[count - 1] != key))
            names[count++] = key;
    }
    return count;
}

static bool is_listed(const char *key, const char *const *names, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (tassel_equal_nocase(key, names[i]))
            return true;
    return false;
}

const char *tassel_find_counterpart(const char *key, const char *const *known, int32_t count) {
    static const struct {
        int32_t count;
        const char *names[4];
    } jobs[] = {{3, {"firmness", "elasticity", "stiffness"}},
                {2, {"damping", "drag"}},
                {4, {"gravity", "constantAcceleration", "gravityPower", "gravityDir"}},
                {3, {"thickness", "collision", "hitRadius"}}};
    for (int32_t job = 0; job < TASSEL_COUNT(jobs); job++)
        for (int32_t i = 0; i < jobs[job].count && is_listed(key, jobs[job].names, jobs[job].count); i++)
            if (is_listed(jobs[job].names[i], known, count))
                return jobs[job].names[i];
    return NULL;
}

int32_t tassel_solver_names(const char *names[TASSEL_MAX_KEYS]) {
    int32_t count = 0;
    while ((names[count] = tassel_solver_name((tassel_solver)count)))
        count++;
    return count;
}

const char *tassel_solver_choices(char *text, size_t size) {
    const char *names[TASSEL_MAX_KEYS];
    tassel_buffer list = tassel_buffer_over(text, size);
    for (int32_t i = 0, count = tassel_solver_names(names); i < count; i++)
        tassel_buffer_printf(&list, "%s\"%s\"", !i ? "" : i + 1 < count ? ", " : " or ", names[i]);
    return text;
}

bool tassel_same_values(const tassel_described *a, const tassel_described *b, uint32_t traits) {
    const tassel_property *property;
    for (int32_t i = 0; (property = tassel_property_at(TASSEL_PART_GROUP, a->kind, i)); i++) {
        if ((property->traits & traits) != traits)
            continue;
        tassel_value x = tassel_value_of(a, property), y = tassel_value_of(b, property);
        if (!tassel_same_value(property, &x, &y))
            return false;
    }
    return true;
}

bool tassel_same_limit(const tassel_limit *a, const tassel_limit *b) {
    tassel_quat p = a->rotation, q = b->rotation;
    return a->type == b->type && a->angle == b->angle && a->yaw == b->yaw && p.x == q.x && p.y == q.y && p.z == q.z &&
           p.w == q.w;
}

bool tassel_same_spring_params(const tassel_spring_params *a, const tassel_spring_params *b) {
    tassel_described x = tassel_params_values(TASSEL_SPRING, a), y = tassel_params_values(TASSEL_SPRING, b);
    return tassel_same_values(&x, &y, TASSEL_TRAIT_PER_JOINT);
}

const char *tassel_limit_name(tassel_limit_type type) {
    return tassel_solver_property(TASSEL_SPRING, "limit.type")->choices[type];
}
