/* The fitted shapes, and the groups' layers and radii, in the rig file. */
#include "fit/fitter.h"
#include "physics_values.h"
#include "text/text.h"

#include <string.h>

enum { CURVE_STEPS = 10 };

static const char mark[] = TASSEL_FIT_MARK;
static const float overlap_allowed = 0.001F;

static const tassel_json *list_named(const tassel_physics_editor *editor, const char *key) {
    return tassel_json_find(tassel_editor_root(editor), key);
}

static bool is_marked(const tassel_json *name) {
    return tassel_starts_with(tassel_json_string(name, ""), mark);
}

static bool is_in_use(const tassel_json *colliders, const char *layer) {
    for (int32_t i = 0; i < colliders->count; i++) {
        const tassel_json *layers = tassel_json_find(&colliders->items[i], "layers");
        for (int32_t k = 0; k < tassel_json_length(layers); k++)
            if (strcmp(tassel_json_string(&layers->items[k], ""), layer) == 0)
                return true;
    }
    return false;
}

/* A fitted collider that the user has renamed is theirs, and so its layer stays. */
static void drop_layers(tassel_physics_editor *editor, const tassel_json *layers) {
    bool *dropped = TASSEL_NEW(editor->arena, bool, tassel_json_length(layers));
    if (!dropped || tassel_json_length(layers) == 0)
        return;
    for (int32_t i = 0; i < layers->count; i++)
        dropped[i] =
            is_marked(&layers->items[i]) && !is_in_use(list_named(editor, "colliders"), layers->items[i].string);
    tassel_json_remove_each(&editor->json, layers, dropped);
}

static const bool *find_fitted_groups(const fitter *f) {
    const tassel_json *groups = tassel_groups_list(f->editor);
    bool *fitted = TASSEL_NEW(f->arena, bool, tassel_json_length(groups));
    for (int32_t i = 0; fitted && i < tassel_json_length(groups); i++) {
        const tassel_json *layers = tassel_json_find(&groups->items[i], "collisionLayers");
        for (int32_t k = 0; k < tassel_json_length(layers); k++)
            fitted[i] |= is_marked(&layers->items[k]);
    }
    return fitted;
}

tassel_status tassel_fit_clear(fitter *f) {
    tassel_physics_editor *editor = f->editor;
    const tassel_json *colliders = list_named(editor, "colliders");
    bool *removed = TASSEL_NEW(editor->arena, bool, colliders->count);
    f->was_fitted = find_fitted_groups(f);
    if (!removed || !f->was_fitted)
        return tassel_out_of_memory(editor->error);
    for (int32_t i = 0; i < colliders->count; i++) {
        removed[i] = is_marked(tassel_json_find(&colliders->items[i], "name"));
        f->cleared += removed[i];
    }
    tassel_status status = tassel_editor_remove_colliders(editor, removed);
    if (status != TASSEL_OK)
        return status;
    const tassel_json *groups = tassel_groups_list(editor);
    drop_layers(editor, list_named(editor, "layers"));
    for (int32_t i = 0; i < tassel_json_length(groups); i++)
        drop_layers(editor, tassel_json_find(&groups->items[i], "collisionLayers"));
    return tassel_json_commit(&editor->json, editor->error);
}

static const char *take_text(const fitter *f, tassel_buffer *text) {
    const char *kept = tassel_arena_string(f->arena, tassel_buffer_text(text));
    f->arena->failed |= text->failed;
    tassel_buffer_free(text);
    return kept;
}

static double metres(float length) {
    return floor(length * 1e4 + 1e-2) / 1e4;
}

static const char *shape_name(const fitter *f, int32_t index) {
    const fit_shape *shape = &f->shapes[index];
    const char *bone = shape->bone < 0 ? "" : tassel_bone_reference(&f->editor->names, shape->bone);
    const char *name = shape->number ? tassel_arena_printf(f->arena, "%s%s:%d", mark, bone, shape->number + 1)
                                     : tassel_arena_printf(f->arena, "%s%s", mark, bone);
    return tassel_json_quoted(f->arena, name ? name : "");
}

/* Groups past the limit on layers list their colliders instead. */
static bool has_layer(const fitter *f, const fit_group *group) {
    return group->layer >= 0 && group->layer < TASSEL_MAX_LAYERS - f->physics->layer_count;
}

static void write_layers(const fitter *f, int32_t shape, tassel_buffer *text) {
    uint32_t written = 0;
    for (const fit_group *group = f->groups; group < f->groups + f->physics->group_count; group++) {
        if (!group->hits[shape] || !has_layer(f, group) || written >> group->layer & 1)
            continue;
        tassel_buffer_printf(text, "%s\"%s%d\"", written ? ", " : "", mark, group->layer + 1);
        written |= 1U << group->layer;
    }
}

/* Gives whether it is tapered. */
static bool write_shape(const fitter *f, int32_t index) {
    tassel_physics_editor *editor = f->editor;
    const fit_shape *shape = &f->shapes[index];
    const fit_capsule *capsule = &shape->capsule;
    tassel_mat4 frame = shape->bone < 0 ? tassel_mat4_identity() : f->dressed.wearer.rest[shape->bone];
    tassel_mat4 inverse = tassel_mat4_inverse(&frame);
    bool is_sphere = tassel_vec3_length(tassel_vec3_sub(capsule->ends[0], capsule->ends[1])) == 0;
    bool is_tapered = metres(capsule->radii[0]) != metres(capsule->radii[1]);
    tassel_buffer text = tassel_buffer_make(&f->arena->allocator);
    tassel_buffer_printf(&text, "{\"name\": %s, \"shape\": \"%s\"", shape_name(f, index),
                         tassel_shape_name(is_sphere ? TASSEL_SPHERE : TASSEL_CAPSULE));
    if (shape->bone >= 0)
        tassel_buffer_printf(&text, ", \"bone\": %s",
                             tassel_json_quoted(f->arena, tassel_bone_reference(&editor->names, shape->bone)));
    for (int end = 0; end < 2 - is_sphere; end++)
        tassel_buffer_printf(&text, ", \"%s\": %s", end ? "tail" : "offset",
                             tassel_editor_point(editor, &frame, tassel_mat4_point(&inverse, capsule->ends[end])));
    for (int end = 0; end < 1 + is_tapered; end++)
        tassel_buffer_printf(&text, ", \"%s\": %g", end ? "tailRadius" : "radius", metres(capsule->radii[end]));
    tassel_buffer_string(&text, ", \"layers\": [");
    write_layers(f, index, &text);
    tassel_buffer_string(&text, "]}");
    tassel_json_append(&editor->json, list_named(editor, "colliders"), NULL, take_text(f, &text));
    return is_tapered;
}

/* The wanted radius, or less where the group starts nearer than that. A curve is less only in those places. */
static const char *radius_json(const fitter *f, const fit_group *group) {
    float room[CURVE_STEPS + 1], least = group->wanted_radius, wanted = group->wanted_radius;
    for (int step = 0; step <= CURVE_STEPS; step++)
        room[step] = wanted;
    for (const fit_node *node = group->nodes; node < group->nodes + group->node_count; node++) {
        float clearance = tassel_fit_clearance(f, group, node), place = node->along * CURVE_STEPS;
        least = fminf(least, clearance);
        for (int step = 0; step <= CURVE_STEPS; step++)
            room[step] = fabsf(place - (float)step) < 0.999F ? fminf(room[step], clearance) : room[step];
    }
    if (group->radius->info.type != TASSEL_PARAM_CURVE)
        return tassel_arena_printf(f->arena, "%g", metres(least));
    tassel_buffer text = tassel_buffer_make(&f->arena->allocator);
    tassel_buffer_printf(&text, "{\"scale\": %g, \"curve\": [", metres(wanted));
    for (int step = 0, keys = 0; step <= CURVE_STEPS && least < wanted; step++)
        if ((step > 0 && room[step - 1] != room[step]) || (step < CURVE_STEPS && room[step + 1] != room[step]) ||
            step == 0)
            tassel_buffer_printf(&text, "%s[%g, %g]", keys++ ? ", " : "", (double)step / CURVE_STEPS,
                                 floor(100.0 * room[step] / wanted) / 100);
    tassel_buffer_string(&text, "]}");
    const char *curve = take_text(f, &text);
    return least < wanted ? curve : tassel_arena_printf(f->arena, "%g", metres(wanted));
}

/* Whether the radius that the group has now leaves it clear of the shapes at rest. */
static bool radius_fits(const fitter *f, int32_t index) {
    const fit_group *group = &f->groups[index];
    tassel_described values = tassel_group_values(&f->physics->groups[index]);
    tassel_value radius = tassel_value_of(&values, group->radius);
    tassel_curve curve = tassel_as_curve(&radius);
    for (const fit_node *node = group->nodes; node < group->nodes + group->node_count; node++)
        if (tassel_curve_evaluate(&curve, node->along) > tassel_fit_clearance(f, group, node) + overlap_allowed)
            return false;
    return true;
}

static void add_to_list(const fitter *f, const tassel_json *group, const char *key, const char *items) {
    const tassel_json *list = tassel_json_find(group, key);
    for (int32_t i = 0; i < tassel_json_length(list); i++)
        if (list->items[i].source_length == strlen(items) && tassel_starts_with(list->items[i].source, items))
            return;
    if (tassel_json_is(list, TASSEL_JSON_ARRAY))
        tassel_json_append(&f->editor->json, list, NULL, items);
    else
        tassel_json_put(&f->editor->json, group, key, tassel_arena_printf(f->arena, "[%s]", items));
}

static void write_group(const fitter *f, int32_t index) {
    const fit_group *group = &f->groups[index];
    const tassel_json *object = &tassel_groups_list(f->editor)->items[index];
    tassel_buffer text = tassel_buffer_make(&f->arena->allocator);
    if (has_layer(f, group))
        tassel_buffer_printf(&text, "\"%s%d\"", mark, group->layer + 1);
    for (int32_t i = 0; !has_layer(f, group) && i < f->shape_count; i++)
        if (group->hits[i])
            tassel_buffer_printf(&text, "%s%s", text.size ? ", " : "", shape_name(f, i));
    const char *items = take_text(f, &text);
    if (!items)
        return;
    add_to_list(f, object, has_layer(f, group) ? "collisionLayers" : "colliders", items);
    if (f->was_fitted[index] && radius_fits(f, index))
        return;
    const char *radius = radius_json(f, group);
    if (!radius)
        return;
    /* A plain number would only scale the curve that is there. */
    if (*radius != '{' && tassel_json_is(tassel_json_find(object, group->radius->info.name), TASSEL_JSON_OBJECT))
        radius = tassel_arena_printf(f->arena, "{\"scale\": %s}", radius);
    tassel_editor_put(f->editor, index, group->radius->info.name, radius);
}

static bool is_hit(const fitter *f, int32_t shape) {
    for (int32_t i = 0; i < f->physics->group_count; i++)
        if (f->groups[i].hits[shape])
            return true;
    return false;
}

tassel_status tassel_fit_write(fitter *f) {
    tassel_physics_editor *editor = f->editor;
    tassel_buffer bones = tassel_buffer_make(&f->arena->allocator);
    int32_t count = 0, last = -1, kept = f->physics->collider_count;
    bool tapered = false;
    for (int32_t i = 0; i < f->shape_count; i++) {
        if (!is_hit(f, i))
            continue;
        tapered |= write_shape(f, i);
        count++;
        if (f->shapes[i].bone != last)
            tassel_buffer_printf(&bones, "%s%s", bones.size ? ", " : ", on ",
                                 f->physics->model->nodes[last = f->shapes[i].bone].name);
    }
    tassel_note(editor->notes, "fitted %d collider%s%s", count, count == 1 ? "" : "s", take_text(f, &bones));
    const char *doubt = tassel_doubt_about_body(&f->dressed, &f->body, f->arena);
    if (doubt && count < f->cleared)
        return tassel_fail(editor->error, TASSEL_ERROR_INVALID,
                           "that would leave %d of the %d fitted colliders, as %s. To start afresh, remove them with "
                           "`tassel set --collider 'fit:*' --remove`",
                           count, f->cleared, doubt);
    if (doubt)
        tassel_note(editor->notes, "warning: %s", doubt);
    if (f->cleared)
        tassel_note(editor->notes, "replaced the %d named %s; to keep one that you have changed, rename it first",
                    f->cleared, TASSEL_FIT_MARK "*");
    if (kept)
        tassel_note(editor->notes, "kept the %d that %s there", kept, kept == 1 ? "was" : "were");
    for (int32_t i = 0; i < f->physics->group_count; i++) {
        if (f->groups[i].layer >= 0)
            write_group(f, i);
        else
            tassel_note(editor->notes, "%s: %s", tassel_physics_group_name(f->physics, i),
                        f->groups[i].radius ? "no part of the body is left for it to hit" : "its solver hits nothing");
    }
    tassel_status status = tassel_json_commit(&editor->json, editor->error);
    return status == TASSEL_OK && tapered ? tassel_editor_need_version(editor, 2) : status;
}
