/* `set --collider`: adds, changes and removes the colliders of a rig file. */
#include "edit/editor.h"
#include "physics_values.h"
#include "text/number.h"
#include "text/suggest.h"
#include "text/text.h"

#include <string.h>

tassel_collider_edit tassel_default_collider_edit(void) {
    return (tassel_collider_edit){.size = sizeof(tassel_collider_edit)};
}

static const tassel_json *colliders_of(const tassel_physics_editor *editor) {
    return tassel_json_find(tassel_editor_root(editor), "colliders");
}

static const char *name_of(const tassel_json *collider) {
    return tassel_json_string(tassel_json_find(collider, "name"), NULL);
}

tassel_status tassel_editor_need_colliders(tassel_physics_editor *editor) {
    if (editor->format == TASSEL_PHYSICS_RIG)
        return tassel_editor_ensure(editor, tassel_editor_root(editor), "colliders", "[]");
    return tassel_fail(editor->error, TASSEL_ERROR_UNSUPPORTED,
                       "%s is %s, which has no colliders; a rig file does (`tassel convert --to rig` makes one)",
                       editor->json.document.name,
                       editor->format == TASSEL_PHYSICS_DCL ? "Decentraland's metadata" : "a Townstead definition");
}

static bool is_index(const char *text) {
    return !text[strspn(text, "0123456789")];
}

/* A name comes before an index. -1 if there is no such collider. */
static int32_t find_collider(const tassel_json *list, const char *text) {
    for (int32_t i = 0; i < list->count; i++)
        if (name_of(&list->items[i]) && strcmp(name_of(&list->items[i]), text) == 0)
            return i;
    double index;
    return is_index(text) && tassel_number_parse(text, &index) && index < list->count ? (int32_t)index : -1;
}

static void mend_list(tassel_physics_editor *editor, const tassel_json *listed, const bool *removed) {
    const tassel_json *all = colliders_of(editor);
    bool *dropped = TASSEL_NEW(editor->arena, bool, listed->count);
    for (int32_t i = 0; dropped && i < listed->count; i++) {
        const char *text = tassel_json_string(&listed->items[i], NULL);
        int32_t index = text ? find_collider(all, text) : tassel_json_int(&listed->items[i], -1), gone = 0;
        if (index < 0 || index >= all->count)
            continue;
        dropped[i] = removed[index];
        for (int32_t k = 0; k < index; k++)
            gone += removed[k];
        if (gone && !dropped[i] && (!text || is_index(text)))
            tassel_json_replace(&editor->json, &listed->items[i],
                                tassel_arena_printf(editor->arena, "%d", index - gone));
    }
    if (dropped)
        tassel_json_remove_each(&editor->json, listed, dropped);
}

tassel_status tassel_editor_remove_colliders(tassel_physics_editor *editor, const bool *removed) {
    const tassel_json *groups = tassel_groups_list(editor);
    for (int32_t i = 0; i < tassel_json_length(groups); i++) {
        const tassel_json *listed = tassel_json_find(&groups->items[i], "colliders");
        if (tassel_json_length(listed) > 0)
            mend_list(editor, listed, removed);
    }
    tassel_json_remove_each(&editor->json, colliders_of(editor), removed);
    return tassel_json_commit(&editor->json, editor->error);
}

static const char *label_of(const tassel_physics_editor *editor, int32_t index) {
    const char *name = name_of(&colliders_of(editor)->items[index]);
    return name ? name : tassel_arena_printf(editor->arena, "collider %d", index);
}

static int32_t select_colliders(const tassel_json *list, const char *text, bool *selected) {
    int32_t found = 0;
    for (int32_t i = 0; i < list->count; i++) {
        const char *name = name_of(&list->items[i]);
        found += selected[i] = tassel_matches_wildcards(text, name ? name : "");
    }
    int32_t index = found ? -1 : find_collider(list, text);
    if (index >= 0)
        found += selected[index] = true;
    return found;
}

static tassel_status refuse_unknown(const tassel_physics_editor *editor, const char *name) {
    const tassel_json *list = colliders_of(editor);
    tassel_suggestion nearest = tassel_suggest(name);
    for (int32_t i = 0; i < list->count; i++)
        tassel_suggest_offer(&nearest, name_of(&list->items[i]));
    return tassel_fail(editor->error, TASSEL_ERROR_NOT_FOUND, "%s has no collider \"%.100s\"%s",
                       editor->json.document.name, name,
                       nearest.best ? tassel_suggest_text(&nearest)
                                    : "; `tassel inspect` lists them, and a new name with bone= and radius= adds one");
}

/* The value that the edit gives it, else the file's, else NULL. */
static const char *final_text(const tassel_physics_editor *editor, const tassel_json *collider, const char *key) {
    const char *given = tassel_editor_assigned(editor, key);
    return given ? given : tassel_json_string(tassel_json_find(collider, key), NULL);
}

static int32_t shape_named(const char *name) {
    for (int32_t i = 0; name && tassel_shape_name((tassel_shape)i); i++)
        if (tassel_equal_nocase(name, tassel_shape_name((tassel_shape)i)))
            return i;
    return -1;
}

/* The first shape that has all that the edit sets. */
static const char *guess_shape(const tassel_physics_editor *editor) {
    const char *name;
    for (int32_t shape = 0; (name = tassel_shape_name((tassel_shape)shape)); shape++) {
        bool fits = true;
        for (const tassel_assignment *at = editor->assignments; at < editor->assignments + editor->assignment_count;
             at++)
            fits &=
                tassel_equal_nocase(at->name, "name") || tassel_property_find(TASSEL_PART_COLLIDER, shape, at->name);
        if (fits)
            return name;
    }
    return tassel_shape_name(tassel_editor_assigned(editor, "tail") ? TASSEL_CAPSULE : TASSEL_SPHERE);
}

/* A new collider with no layers is on "default", so each group that can collide is put on that. */
static void hit_default_layer(tassel_physics_editor *editor) {
    const tassel_json *groups = tassel_groups_list(editor);
    int32_t changed = 0;
    for (int32_t i = 0; i < tassel_json_length(groups); i++) {
        const tassel_json *group = &groups->items[i], *layers = tassel_json_find(group, "collisionLayers");
        int32_t solver = tassel_group_solver(editor, group);
        bool settled = solver < 0 || !tassel_solver_property((tassel_solver)solver, "collisionLayers");
        for (int32_t k = 0; k < tassel_json_length(layers); k++)
            settled |= strcmp(tassel_json_string(&layers->items[k], ""), "default") == 0;
        if (settled)
            continue;
        if (tassel_json_is(layers, TASSEL_JSON_ARRAY))
            tassel_json_append(&editor->json, layers, NULL, "\"default\"");
        else
            tassel_json_put(&editor->json, group, "collisionLayers", "[\"default\"]");
        changed++;
    }
    if (changed)
        tassel_note(editor->notes, "%d %s the layer \"default\", which it is on; layers= chooses another", changed,
                    changed == 1 ? "group now hits" : "groups now hit");
}

static tassel_status add_collider(tassel_physics_editor *editor, const char *name) {
    const char *shape = tassel_editor_assigned(editor, "shape");
    shape = shape ? shape : guess_shape(editor);
    tassel_json_append(&editor->json, colliders_of(editor), NULL,
                       tassel_arena_printf(editor->arena, "{\"name\": %s, \"shape\": %s}",
                                           tassel_json_quoted(editor->arena, name),
                                           tassel_json_quoted(editor->arena, shape)));
    tassel_note(editor->notes, "%s: new %s collider", name, shape);
    if (!tassel_editor_assigned(editor, "layers"))
        hit_default_layer(editor);
    return tassel_json_commit(&editor->json, editor->error);
}

/* A point in the bone's own units, from metres or from another bone's place. NULL on failure. */
static const char *point_json(tassel_physics_editor *editor, const tassel_mat4 *rest, int32_t bone,
                              const tassel_property *property, const char *value) {
    tassel_mat4 frame = bone < 0 ? tassel_mat4_identity() : rest[bone];
    int32_t target = tassel_bone_named(&editor->names, value);
    tassel_vec3 point;
    if (target >= 0) {
        tassel_mat4 inverse = tassel_mat4_inverse(&frame);
        point = tassel_mat4_point(&inverse, tassel_mat4_translation(&rest[target]));
    } else {
        tassel_setting setting = tassel_setting_of(property);
        const char *json = tassel_setting_json(editor->arena, &setting, setting.key, value, editor->error);
        tassel_json_document parsed;
        float v[3];
        if (!json || tassel_json_parse(editor->arena, json, strlen(json), "", TASSEL_JSON_STRICT, &parsed, NULL) ||
            !tassel_json_floats(parsed.root, v, 3)) {
            tassel_fail(editor->error, TASSEL_ERROR_INVALID, "%s must be X,Y,Z in metres or a bone, not \"%.100s\"",
                        setting.key, value);
            return NULL;
        }
        tassel_vec3 scale = tassel_mat4_to_transform(&frame).scale;
        point = (tassel_vec3){v[0] / fabsf(scale.x), v[1] / fabsf(scale.y), v[2] / fabsf(scale.z)};
    }
    return tassel_editor_point(editor, &frame, point);
}

const char *tassel_editor_point(const tassel_physics_editor *editor, const tassel_mat4 *frame, tassel_vec3 point) {
    double scale = tassel_vec3_length((tassel_vec3){frame->m[0], frame->m[1], frame->m[2]});
    double steps = pow(10, round(log(fmax(scale, 1e-20)) / log(10)) + 4);
    return tassel_arena_printf(editor->arena, "[%.8g, %.8g, %.8g]", round(point.x * steps) / steps + 0,
                               round(point.y * steps) / steps + 0, round(point.z * steps) / steps + 0);
}

static tassel_status refuse_setting(const tassel_physics_editor *editor, int32_t shape, const char *name) {
    char known[200];
    tassel_buffer list = tassel_buffer_over(known, sizeof known);
    const tassel_property *property;
    for (int32_t i = 0; (property = tassel_property_at(TASSEL_PART_COLLIDER, shape, i)); i++)
        tassel_buffer_printf(&list, ", %s", property->info.name);
    return tassel_fail(editor->error, TASSEL_ERROR_NOT_FOUND, "a %s has no \"%.100s\"; it has name, shape%s",
                       tassel_shape_name((tassel_shape)shape), name, known);
}

static tassel_status assign(tassel_physics_editor *editor, const tassel_mat4 *rest, int32_t index, int32_t shape,
                            const tassel_assignment *assignment) {
    const tassel_json *collider = &colliders_of(editor)->items[index];
    const tassel_property *property = tassel_property_find(TASSEL_PART_COLLIDER, shape, assignment->name);
    tassel_setting setting = {.key = assignment->name, .kind = TASSEL_KEY_TEXT, .since = 1};
    if (property)
        setting = tassel_setting_of(property);
    else if (!tassel_equal_nocase(setting.key, "name") && !tassel_equal_nocase(setting.key, "shape"))
        return refuse_setting(editor, shape, setting.key);
    bool is_point = property == &tassel_collider_offset || property == &tassel_collider_tail;
    bool is_removed = tassel_equal_nocase(assignment->value, "none");
    const char *bone = final_text(editor, collider, "bone"), *json = "null";
    if (is_point && !is_removed)
        json =
            point_json(editor, rest, bone ? tassel_bone_named(&editor->names, bone) : -1, property, assignment->value);
    else if (!is_removed)
        json = tassel_setting_json(editor->arena, &setting, setting.key, assignment->value, editor->error);
    if (!json)
        return editor->arena->failed ? tassel_out_of_memory(editor->error) : editor->error->status;
    if (is_removed)
        tassel_json_remove(&editor->json, collider, tassel_json_find(collider, setting.key));
    else
        tassel_json_put(&editor->json, collider, setting.key, json);
    tassel_note(editor->notes, "%s: %s = %s%s", label_of(editor, index), setting.key, is_removed ? "none" : json,
                is_point && !is_removed ? ", in its bone's units" : "");
    tassel_status status = tassel_json_commit(&editor->json, editor->error);
    return status == TASSEL_OK && !is_removed ? tassel_editor_need_version(editor, setting.since) : status;
}

static tassel_status drop_other_shapes_keys(tassel_physics_editor *editor, const tassel_json *collider, int32_t shape) {
    bool *dropped = TASSEL_NEW(editor->arena, bool, collider->count);
    if (!dropped)
        return tassel_out_of_memory(editor->error);
    for (int32_t i = 0; i < collider->count; i++)
        for (int32_t other = 0; tassel_shape_name((tassel_shape)other); other++)
            dropped[i] |= tassel_property_find(TASSEL_PART_COLLIDER, other, collider->items[i].key) &&
                          !tassel_property_find(TASSEL_PART_COLLIDER, shape, collider->items[i].key);
    tassel_json_remove_each(&editor->json, collider, dropped);
    return tassel_json_commit(&editor->json, editor->error);
}

static tassel_status change(tassel_physics_editor *editor, const tassel_mat4 *rest, int32_t index) {
    const tassel_json *collider = &colliders_of(editor)->items[index];
    int32_t shape = shape_named(final_text(editor, collider, "shape"));
    if (shape < 0 || collider->type != TASSEL_JSON_OBJECT)
        return tassel_fail(editor->error, TASSEL_ERROR_INVALID,
                           "%s must be an object whose shape is sphere, capsule, plane or box",
                           label_of(editor, index));
    tassel_status status =
        tassel_editor_assigned(editor, "shape") ? drop_other_shapes_keys(editor, collider, shape) : TASSEL_OK;
    for (int32_t i = 0; status == TASSEL_OK && i < editor->assignment_count; i++)
        status = assign(editor, rest, index, shape, &editor->assignments[i]);
    return status;
}

static void warn_of_refitting(const tassel_physics_editor *editor, const bool *selected) {
    const tassel_json *list = colliders_of(editor);
    for (int32_t i = 0; i < list->count; i++) {
        const char *name = name_of(&list->items[i]);
        if (!selected[i] || !name || !tassel_starts_with(name, TASSEL_FIT_MARK))
            continue;
        tassel_note(editor->notes,
                    "the next `tassel fit` replaces \"%s\"; to keep your change, give it a name= that does not start "
                    "with " TASSEL_FIT_MARK,
                    name);
        return;
    }
}

static tassel_status edit_colliders(tassel_physics_editor *editor, const void *context) {
    const tassel_collider_edit *edit = context;
    if (edit->remove == (editor->assignment_count > 0))
        return tassel_fail(editor->error, TASSEL_ERROR_INVALID, "give the collider either NAME=VALUE or --remove");
    tassel_status status = tassel_editor_need_colliders(editor);
    if (status != TASSEL_OK)
        return status;
    int32_t count = colliders_of(editor)->count;
    bool *selected = TASSEL_NEW(editor->arena, bool, count + 1);
    tassel_mat4 *rest = TASSEL_NEW(editor->arena, tassel_mat4, editor->model->node_count);
    if (!selected || !rest)
        return tassel_out_of_memory(editor->error);
    tassel_model_world_matrices(editor->model, NULL, rest);
    if (!select_colliders(colliders_of(editor), edit->collider, selected)) {
        bool is_placed = tassel_editor_assigned(editor, "bone") || tassel_editor_assigned(editor, "shape");
        if (!is_placed || is_index(edit->collider) || strchr(edit->collider, '*'))
            return refuse_unknown(editor, edit->collider);
        status = add_collider(editor, edit->collider);
        selected[count++] = true;
    }
    for (int32_t i = 0; status == TASSEL_OK && i < count; i++) {
        if (selected[i] && edit->remove)
            tassel_note(editor->notes, "%s: removed", label_of(editor, i));
        else if (selected[i])
            status = change(editor, rest, i);
    }
    if (status == TASSEL_OK && !edit->remove)
        warn_of_refitting(editor, selected);
    return edit->remove ? tassel_editor_remove_colliders(editor, selected) : status;
}

tassel_status tassel_physics_edit_collider(tassel_model *model, const void *bytes, size_t size, const char *file_name,
                                           const tassel_collider_edit *edit, tassel_bytes *file, tassel_bytes *notes,
                                           tassel_error *error) {
    tassel_edit_job job = {model,     bytes,           size,
                           file_name, .context = edit, .defaults = "tassel_default_collider_edit and names a collider"};
    if (edit && edit->size == sizeof *edit && edit->collider && (edit->assignment_count <= 0 || edit->assignments)) {
        job.edit = (tassel_physics_edit){.assignments = edit->assignments,
                                         .assignment_count = edit->assignment_count,
                                         .new_format = size ? NULL : "rig"};
        job.change = edit_colliders;
    }
    return tassel_editor_run(&job, file, notes, error);
}
