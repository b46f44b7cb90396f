#include "common/property_read.h"
#include "common/keys.h"
#include "text/number.h"
#include "text/suggest.h"

#include <string.h>

static int32_t layer_index(tassel_physics_reader *reader, const tassel_json *at, const char *name) {
    tassel_physics *physics = reader->physics;
    for (int32_t i = 0; i < physics->layer_count; i++)
        if (strcmp(physics->layer_names[i], name) == 0)
            return i;
    if (!*name) {
        tassel_read_fail(&reader->json, at, "a layer needs a name");
        return 0;
    }
    if (physics->layer_count == TASSEL_MAX_LAYERS) {
        tassel_read_fail(&reader->json, at, "layer \"%s\" is one more than the limit of %d layers", name,
                         TASSEL_MAX_LAYERS);
        return 0;
    }
    physics->layer_names[physics->layer_count] = name;
    return physics->layer_count++;
}

bool tassel_read_layers(tassel_physics_reader *reader, const tassel_json *value, uint32_t *layers) {
    if (!value)
        return false;
    *layers = 0;
    if (!tassel_read_is(&reader->json, value, TASSEL_JSON_ARRAY))
        return false;
    for (int32_t i = 0; i < value->count; i++) {
        const char *name;
        if (tassel_read_name(reader, &value->items[i], &name))
            *layers |= 1u << layer_index(reader, &value->items[i], name);
    }
    return true;
}

void tassel_warn_of_mistyped_layers(tassel_physics_reader *reader, const tassel_json *at, uint32_t layers,
                                    uint32_t known, const char *lack) {
    const tassel_physics *physics = reader->physics;
    for (int32_t i = 0; i < physics->layer_count; i++) {
        if (!((layers & ~known) >> i & 1))
            continue;
        tassel_suggestion nearest = tassel_suggest(physics->layer_names[i]);
        for (int32_t k = 0; k < physics->layer_count; k++)
            tassel_suggest_offer(&nearest, known >> k & 1 ? physics->layer_names[k] : NULL);
        if (tassel_suggest_is_close(&nearest))
            tassel_read_warn(&reader->json, at, "%s layer \"%s\"%s", lack, physics->layer_names[i],
                             tassel_suggest_text(&nearest));
    }
}

static uint32_t occupied_layers(const tassel_physics *physics) {
    uint32_t occupied = 0;
    for (int32_t i = 0; i < physics->collider_count; i++)
        occupied |= physics->colliders[i].layers;
    return occupied;
}

static int32_t collider_named(tassel_physics_reader *reader, const tassel_json *item) {
    const tassel_physics *physics = reader->physics;
    int32_t index = tassel_map_get(&reader->collider_names, item->string);
    double number;
    if (index < 0 && item->string && !tassel_number_parse(item->string, &number)) {
        tassel_suggestion nearest = tassel_suggest_among(item->string, physics->collider_names,
                                                         physics->collider_names ? physics->collider_count : 0);
        tassel_read_fail(&reader->json, item, "no collider is named \"%s\"%s", item->string,
                         tassel_suggest_text(&nearest));
    } else if (index < 0 &&
               (!tassel_read_int(&reader->json, item, &index) || index < 0 || index >= physics->collider_count)) {
        tassel_read_fail(&reader->json, item, "there is no such collider; the file has %d, counted from 0",
                         physics->collider_count);
    }
    return index;
}

bool tassel_read_bone_list(tassel_physics_reader *reader, const tassel_json *list, bool of_joints,
                           const int32_t **bones, int32_t *count) {
    if (!tassel_read_is(&reader->json, list, TASSEL_JSON_ARRAY))
        return false;
    int32_t *found = TASSEL_NEW(reader->json.arena, int32_t, list->count);
    *bones = found;
    for (int32_t i = 0; found && i < list->count; i++) {
        const tassel_json *item = &list->items[i];
        const tassel_json *name = of_joints && item->type == TASSEL_JSON_OBJECT ? tassel_json_find(item, "bone") : item;
        if (!name || name->type == TASSEL_JSON_NULL)
            tassel_read_fail(&reader->json, item, "item %d of %s names no bone", i, list->key);
        *count += tassel_read_bone(reader, name, &found[*count]);
    }
    return *count == list->count;
}

static void read_curve_keys(tassel_physics_reader *reader, const char *name, const tassel_json *list,
                            tassel_curve *curve) {
    tassel_json_reader *json = &reader->json;
    if (!tassel_read_is(json, list, TASSEL_JSON_ARRAY))
        return;
    if (list->count > TASSEL_MAX_CURVE_KEYS) {
        tassel_read_fail(json, list, "the curve of %s has %d keys; the limit is %d", name, list->count,
                         TASSEL_MAX_CURVE_KEYS);
        return;
    }
    tassel_curve_key *keys = TASSEL_NEW(json->arena, tassel_curve_key, list->count);
    for (int32_t i = 0; keys && i < list->count; i++) {
        const tassel_json *item = &list->items[i];
        int32_t count = tassel_json_length(item);
        float v[4] = {0};
        if (count != 2 && count != 4)
            tassel_read_fail(json, item,
                             "a key of %s must be [weight, value] or [weight, value, inTangent, outTangent]", name);
        if (!tassel_read_floats(json, item, v, count))
            return;
        keys[i] = (tassel_curve_key){v[0], v[1], v[2], v[3], count == 4};
        if (i > 0 && v[0] < keys[i - 1].weight)
            tassel_read_fail(json, item, "the keys of %s must be in rising order of weight, but %g follows %g", name,
                             (double)v[0], (double)keys[i - 1].weight);
        else if (v[0] < 0 || v[0] > 1)
            tassel_read_warn(json, item, "this key of %s has weight %g; a tree runs from 0 at its root to 1", name,
                             (double)v[0]);
    }
    curve->keys = list->count ? keys : NULL;
    curve->key_count = keys ? list->count : 0;
}

static void read_curve(tassel_physics_reader *reader, const tassel_param_info *param, const tassel_json *value,
                       tassel_curve *curve) {
    static const char *const keys[] = {"scale", "curve"};
    if (value->type == TASSEL_JSON_ARRAY) {
        tassel_read_fail(&reader->json, value, "%s must be a number, or {\"scale\": 1, \"curve\": [[0, 1], [1, 0.5]]}",
                         param->name);
        return;
    }
    tassel_read_check_keys(&reader->json, value, keys, TASSEL_COUNT(keys));
    const tassel_json *scale = value->type == TASSEL_JSON_OBJECT ? tassel_json_find(value, "scale") : value;
    if (tassel_read_is_given(reader, scale) && tassel_read_float(&reader->json, scale, &curve->scale))
        curve->scale = tassel_read_in_range(reader, scale, param, curve->scale);
    read_curve_keys(reader, param->name, tassel_json_find(value, "curve"), curve);
    for (int32_t i = 0; i < curve->key_count; i++) {
        char name[96];
        tassel_param_info scaled = *param;
        scaled.name = tassel_format(name, sizeof name, "%s at key %d (value x scale)", param->name, i);
        float product = curve->keys[i].value * curve->scale;
        if (tassel_read_in_range(reader, value, &scaled, product) != product)
            curve->key_count = 0;
    }
}

/* 1 for a skeleton up to 4 m across, 10 up to 40 m, and so on. */
static float measure_scale(const tassel_model *model, tassel_arena *arena) {
    static const float largest_usual_size = 4, largest_scale = 1e6F;
    tassel_mat4 *world = TASSEL_NEW(arena, tassel_mat4, model->node_count);
    if (!world || !model->order || model->node_count == 0)
        return 1;
    tassel_model_world_matrices(model, NULL, world);
    tassel_vec3 low = tassel_mat4_translation(&world[0]), high = low;
    for (int32_t i = 1; i < model->node_count; i++) {
        low = tassel_vec3_min(low, tassel_mat4_translation(&world[i]));
        high = tassel_vec3_max(high, tassel_mat4_translation(&world[i]));
    }
    float size = tassel_vec3_length(tassel_vec3_sub(high, low)), scale = 1;
    while (size > largest_usual_size * scale && scale < largest_scale)
        scale *= 10;
    return scale;
}

/* A spring's two forces are distances a second, though they have no unit. */
static bool grows_with_model(const tassel_property *property) {
    return property == tassel_solver_property(TASSEL_SPRING, "stiffness") ||
           property == tassel_solver_property(TASSEL_SPRING, "gravityPower") || strcmp(property->info.unit, "m") == 0;
}

static bool read_numbers(tassel_physics_reader *reader, const tassel_property *property, const tassel_json *json,
                         tassel_value *value) {
    if (!tassel_read_is_given(reader, json))
        return false;
    tassel_param_info range = property->info;
    if (!(property->traits & TASSEL_TRAIT_PARAMETER)) {
        range.min = range.hard_min = fmaxf(range.min, -TASSEL_HUGE);
        range.max = range.hard_max = fminf(range.max, TASSEL_HUGE);
    } else if (tassel_json_number(json, INFINITY) > range.max && range.max < range.hard_max &&
               strcmp(reader->physics->source, "rig") == 0 && grows_with_model(property)) {
        if (reader->model_scale == 0)
            reader->model_scale = measure_scale(reader->physics->model, reader->json.arena);
        range.max = fminf(range.max * reader->model_scale, range.hard_max);
    }
    if (range.type == TASSEL_PARAM_CURVE) {
        tassel_curve curve = tassel_as_curve(value);
        read_curve(reader, &range, json, &curve);
        *value = (tassel_value){{curve.scale}, curve.key_count, curve.keys};
        return true;
    }
    if (range.type == TASSEL_PARAM_INT) {
        bool read = tassel_read_int(&reader->json, json, &value->whole);
        value->whole = read ? (int32_t)tassel_read_in_range(reader, json, &range, (float)value->whole) : 0;
        return read;
    }
    int count = tassel_number_count(property);
    bool read = count == 1 ? tassel_read_float(&reader->json, json, value->numbers)
                           : tassel_read_floats(&reader->json, json, value->numbers, count);
    for (int i = 0; read && i < count; i++)
        value->numbers[i] = tassel_read_in_range(reader, json, &range, value->numbers[i]);
    return read;
}

static bool read_colliders(tassel_physics_reader *reader, const tassel_json *list, tassel_value *value) {
    if (!tassel_read_is(&reader->json, list, TASSEL_JSON_ARRAY))
        return false;
    int32_t *colliders = TASSEL_NEW(reader->json.arena, int32_t, list->count);
    value->items = colliders;
    for (int32_t i = 0; colliders && i < list->count && !reader->json.status; i++)
        colliders[value->whole++] = collider_named(reader, &list->items[i]);
    return true;
}

static void read_layers(tassel_physics_reader *reader, const tassel_property *property, const tassel_json *list,
                        tassel_value *value) {
    uint32_t layers = 0;
    if (tassel_read_layers(reader, list, &layers) && property == &tassel_group_layers)
        tassel_warn_of_mistyped_layers(reader, list, layers, occupied_layers(reader->physics), "no collider is on");
    memcpy(&value->whole, &layers, sizeof layers);
}

static bool read_pin(tassel_physics_reader *reader, const tassel_json *object, tassel_file_pin *pin) {
    static const char *const keys[] = {"bone", "to", "offset"};
    const tassel_json *bone = tassel_json_find(object, "bone"), *to = tassel_json_find(object, "to");
    if (!tassel_json_is(bone, TASSEL_JSON_STRING))
        return tassel_read_fail(&reader->json, object,
                                "a pin must name its \"bone\", as in {\"bone\": \"Rope_8\", \"to\": \"Hand\"}");
    tassel_read_check_keys(&reader->json, object, keys, TASSEL_COUNT(keys));
    *pin = (tassel_file_pin){.to = TASSEL_NO_BONE};
    tassel_read_vec3(reader, tassel_json_find(object, "offset"), &pin->offset);
    return tassel_read_bone(reader, bone, &pin->bone) &&
           (!to || to->type == TASSEL_JSON_NULL || tassel_read_bone(reader, to, &pin->to));
}

static void read_pins(tassel_physics_reader *reader, const tassel_json *list, tassel_value *value) {
    if (!tassel_read_is(&reader->json, list, TASSEL_JSON_ARRAY))
        return;
    if (list->count > TASSEL_MAX_PINS) {
        tassel_read_past_limit(reader, list, "pins", TASSEL_MAX_PINS);
        return;
    }
    tassel_file_pin *pins = TASSEL_NEW(reader->json.arena, tassel_file_pin, list->count);
    value->items = pins;
    for (int32_t i = 0; pins && i < list->count; i++)
        value->whole += read_pin(reader, &list->items[i], &pins[value->whole]);
}

/* `value` starts as the default, and stays so if the JSON is null or wrong. */
static void read_other(tassel_physics_reader *reader, const tassel_property *property, const tassel_json *json,
                       tassel_value *value) {
    tassel_param_type type = property->info.type;
    const char *text = NULL;
    const int32_t *bones = NULL;
    bool flag = value->whole;
    tassel_quat q;
    if (property->choices)
        tassel_read_choice(&reader->json, json, property->choices, property->choice_count, &value->whole);
    else if (type == TASSEL_PARAM_FLAG && tassel_read_bool(&reader->json, json, &flag))
        value->whole = flag;
    else if (type == TASSEL_PARAM_ROTATION && tassel_read_rotation(reader, json, &q))
        *value = (tassel_value){.numbers = {q.x, q.y, q.z, q.w}};
    else if (type == TASSEL_PARAM_TEXT && tassel_read_name(reader, json, &text))
        value->items = text;
    else if (type == TASSEL_PARAM_BONE)
        tassel_read_bone(reader, json, &value->whole);
    else if (type == TASSEL_PARAM_LAYERS)
        read_layers(reader, property, json, value);
    else if (type == TASSEL_PARAM_COLLIDERS)
        read_colliders(reader, json, value);
    else if (type == TASSEL_PARAM_PINS)
        read_pins(reader, json, value);
    if (type == TASSEL_PARAM_BONES) {
        tassel_read_bone_list(reader, json, false, &bones, &value->whole);
        value->items = bones;
    }
}

void tassel_read_property(tassel_physics_reader *reader, const tassel_property *property, const tassel_json *json,
                          tassel_store store) {
    if (!json || (!store.newer && !tassel_has_field(property)))
        return;
    /* An older release ignored the key, and the file must go on moving as it did. */
    if (property->since > reader->version) {
        tassel_read_warn(&reader->json, json, "\"%s\" is ignored; it needs \"version\": %d at the top of the file",
                         property->info.name, property->since);
        return;
    }
    tassel_param_type type = property->info.type;
    tassel_described old = tassel_stored(store);
    bool numeric = type == TASSEL_PARAM_INT || (tassel_number_count(property) && type != TASSEL_PARAM_ROTATION);
    tassel_value value = numeric ? tassel_value_of(&old, property) : tassel_default_value(property);
    if (!numeric)
        read_other(reader, property, json, &value);
    if (!numeric || read_numbers(reader, property, json, &value))
        tassel_put(reader->json.arena, store, property, value);
}

void tassel_read_params(tassel_physics_reader *reader, const tassel_json *object, tassel_store store) {
    const tassel_json *holder = NULL; /* the one object that a solver's parameters may be members of */
    const char *members[TASSEL_MAX_KEYS];
    int32_t member_count = 0;
    const tassel_property *property;
    for (int32_t i = 0; (property = tassel_property_at(store.part, store.kind, i)); i++) {
        if (!(property->traits & TASSEL_TRAIT_PARAMETER))
            continue;
        tassel_key key = tassel_key_of(property);
        const tassel_json *value = tassel_json_find(object, key.name);
        if (key.member) {
            holder = value;
            tassel_read_is(&reader->json, holder, TASSEL_JSON_OBJECT);
            value = tassel_json_find(holder, members[member_count++] = key.member);
        }
        tassel_read_property(reader, property, value, store);
    }
    tassel_read_check_keys(&reader->json, holder, members, member_count);
}
