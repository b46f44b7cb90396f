/* Writes each NAME=VALUE into the selected groups of a file. */
#include "edit/editor.h"
#include "rigfile/group_read.h"
#include "text/text.h"

#include <string.h>

static const tassel_json *group_at(const tassel_physics_editor *editor, int32_t index) {
    if (editor->format == TASSEL_PHYSICS_DCL)
        return tassel_json_get(tassel_dcl_entries(editor), editor->handles[index].names[0]);
    return tassel_json_at(tassel_groups_list(editor), index);
}

static bool is_one_of(const char *key, const char *const *keys) {
    while (*keys && strcmp(*keys, key) != 0)
        keys++;
    return *keys != NULL;
}

static tassel_status check_format_holds(const tassel_physics_editor *editor, const tassel_setting *setting) {
    static const char *const dcl_keys[] = {"stiffness", "gravityPower", "gravityDir", "drag", "center", NULL};
    static const char *const townstead_keys[] = {"bones", "segments", "axis", NULL};
    bool is_dcl = editor->format == TASSEL_PHYSICS_DCL;
    if (editor->format == TASSEL_PHYSICS_RIG ||
        (setting->since == 1 &&
         (is_dcl ? is_one_of(setting->key, dcl_keys) : setting->param || is_one_of(setting->key, townstead_keys))))
        return TASSEL_OK;
    return tassel_fail(editor->error, TASSEL_ERROR_UNSUPPORTED,
                       "%s is %s, which has no %s; a rig file does (`tassel convert --to rig` makes one)",
                       editor->json.document.name, is_dcl ? "Decentraland's metadata" : "a Townstead definition",
                       setting->key);
}

/* Reads the value on its own first, so that a message is about what was typed and not about a line of the file. */
static tassel_status check_value(tassel_physics_editor *editor, tassel_solver solver, const tassel_setting *setting,
                                 const tassel_assignment *assignment, const char *json) {
    if (setting->structural || strcmp(setting->key, "colliders") == 0)
        return TASSEL_OK;
    const char *label = tassel_arena_printf(editor->arena, "%s=%s", assignment->name, assignment->value);
    tassel_json_document document;
    tassel_status status = tassel_setting_parse(editor->arena, setting, json, label, &document, editor->error);
    tassel_physics *trial =
        status == TASSEL_OK ? tassel_physics_create(editor->model, editor->format == TASSEL_PHYSICS_DCL ? "dcl" : "rig",
                                                    NULL, editor->error)
                            : NULL;
    if (!trial)
        return editor->error->status;
    tassel_physics_reader reader = tassel_physics_reader_make(trial, &document, editor->error);
    tassel_physics_group_entry group = {.def = tassel_default_group_def(solver)};
    /* A curve's range depends on the scale that it has in the file. */
    if (!setting->member || strcmp(setting->member, "curve") != 0)
        tassel_rig_group_read_settings(&reader, document.root, &group);
    status = tassel_physics_reader_finish(&reader);
    if (status == TASSEL_OK && editor->format == TASSEL_PHYSICS_DCL && trial->problem_count)
        status = tassel_fail(editor->error, TASSEL_ERROR_INVALID, "%s for Decentraland; %s", trial->problems->message,
                             trial->problems->fix);
    else if (status == TASSEL_OK && editor->format == TASSEL_PHYSICS_DCL && group.def.center != TASSEL_NO_BONE &&
             tassel_is_spring_bone_name(editor->model->nodes[group.def.center].name))
        status =
            tassel_fail(editor->error, TASSEL_ERROR_INVALID,
                        "%s: a center cannot be a spring bone; choose one of the avatar's, such as Avatar_Head", label);
    tassel_physics_destroy(trial);
    return status;
}

static void put_or_remove(tassel_json_editor *json, const tassel_json *object, const char *key, const char *value) {
    if (value && strcmp(value, "null") == 0)
        tassel_json_remove(json, object, tassel_json_find(object, key));
    else
        tassel_json_put(json, object, key, value);
}

/* Gives the value that it replaces, or NULL. */
static const tassel_json *put_setting(tassel_json_editor *json, const tassel_json *object,
                                      const tassel_setting *setting, const char *value) {
    const tassel_json *old = tassel_json_find(object, setting->key);
    bool nested = tassel_json_is(old, TASSEL_JSON_OBJECT);
    const char *member = setting->kind == TASSEL_KEY_CURVE && nested && *value != '{' ? "scale" : setting->member;
    if (member && nested) {
        put_or_remove(json, old, member, value);
        return tassel_json_find(old, member);
    }
    if (!member || strcmp(member, "scale") == 0) {
        put_or_remove(json, object, setting->key, value);
        return old;
    }
    bool has_scale = strcmp(member, "curve") == 0 && old && old->type != TASSEL_JSON_NULL;
    if (strcmp(value, "null") != 0)
        tassel_json_put(json, object, setting->key,
                        has_scale ? tassel_arena_printf(json->arena, "{\"scale\": %.*s, \"curve\": %s}",
                                                        (int)old->source_length, old->source, value)
                                  : tassel_arena_printf(json->arena, "{\"%s\": %s}", member, value));
    return NULL;
}

static void assign(tassel_physics_editor *editor, const tassel_json *group, const char *name,
                   const tassel_setting *setting, const char *value) {
    const tassel_json *joints = tassel_json_find(group, "joints");
    const tassel_json *old = put_setting(&editor->json, group, setting, value);
    int32_t overridden = 0;
    for (int32_t i = 0; !setting->structural && i < tassel_json_length(joints); i++) {
        if (tassel_json_find(&joints->items[i], setting->key)) {
            put_setting(&editor->json, &joints->items[i], setting, value);
            overridden++;
        }
    }
    char was[100] = "";
    bool same = old && strlen(value) == old->source_length && tassel_starts_with(old->source, value);
    if (old && !same && old->source_length < 80 && !memchr(old->source, '\n', old->source_length))
        tassel_format(was, sizeof was, " (was %.*s)", (int)old->source_length, old->source);
    tassel_note(editor->notes, "%s: %s%s%s = %s%s%s", name, setting->key, setting->member ? "." : "",
                setting->member ? setting->member : "", strcmp(value, "null") == 0 ? "none" : value, was,
                overridden ? ", also on the joints that had their own" : "");
}

void tassel_editor_put(tassel_physics_editor *editor, int32_t group, const char *name, const char *json) {
    const tassel_json *object = group_at(editor, group);
    int32_t solver = tassel_group_solver(editor, object);
    tassel_setting setting;
    if (json && solver >= 0 && tassel_setting_find((tassel_solver)solver, name, &setting))
        assign(editor, object, editor->handles[group].names[0], &setting, json);
}

/* A group has just one of these keys. */
static tassel_status drop_rival_keys(tassel_physics_editor *editor, const char *key) {
    static const char *const rivals[] = {"root", "bones", "joints", NULL};
    tassel_status status = TASSEL_OK;
    for (const char *const *rival = rivals; *rival && is_one_of(key, rivals) && status == TASSEL_OK; rival++) {
        for (int32_t i = 0; strcmp(*rival, key) != 0 && i < editor->group_count; i++)
            if (editor->selected[i])
                tassel_json_remove(&editor->json, group_at(editor, i), tassel_json_find(group_at(editor, i), *rival));
        status = tassel_json_commit(&editor->json, editor->error);
    }
    return status;
}

/* The entry of `sharedSettings` that the edit names, if the setting belongs there; else NULL. */
static const tassel_json *shared_target(const tassel_physics_editor *editor, tassel_solver solver,
                                        const tassel_setting *setting) {
    const char *name = editor->edit->group;
    const tassel_json *entry = tassel_json_get(tassel_json_find(tassel_editor_root(editor), "sharedSettings"), name);
    if (!tassel_solver_property(solver, "sharedSettings") || !tassel_json_is(entry, TASSEL_JSON_OBJECT) ||
        !tassel_param_find(solver, setting->key))
        return NULL;
    for (int32_t i = 0; i < editor->group_count; i++)
        if (editor->selected[i] && !tassel_group_is_named_by_settings(&editor->handles[i], name))
            return NULL;
    return entry;
}

static tassel_status assign_for_solver(tassel_physics_editor *editor, tassel_solver solver,
                                       const tassel_setting *setting, const tassel_assignment *assignment) {
    tassel_status status = check_format_holds(editor, setting);
    const char *json = status == TASSEL_OK ? tassel_setting_json(editor->arena, setting, assignment->name,
                                                                 assignment->value, editor->error)
                                           : NULL;
    if (!json || check_value(editor, solver, setting, assignment, json) != TASSEL_OK ||
        drop_rival_keys(editor, setting->key) != TASSEL_OK ||
        tassel_editor_need_version(editor, setting->since) != TASSEL_OK)
        return editor->error->status;
    const tassel_json *shared = shared_target(editor, solver, setting);
    if (shared)
        assign(editor, shared, shared->key, setting, json);
    for (int32_t i = 0; i < editor->group_count; i++) {
        const tassel_json *group = group_at(editor, i);
        bool inherits = shared && !tassel_json_find(group, setting->key);
        if (editor->selected[i] && tassel_group_solver(editor, group) == (int32_t)solver && !inherits)
            assign(editor, group, editor->handles[i].names[0], setting, json);
    }
    return tassel_json_commit(&editor->json, editor->error);
}

unsigned tassel_editor_solvers(const tassel_physics_editor *editor) {
    unsigned solvers = 0;
    for (int32_t i = 0; i < editor->group_count; i++) {
        int32_t solver = editor->selected[i] ? tassel_group_solver(editor, group_at(editor, i)) : -1;
        solvers |= solver < 0 ? 0 : 1u << solver;
    }
    return solvers;
}

tassel_status tassel_editor_assign(tassel_physics_editor *editor, const tassel_assignment *assignment) {
    /* The steps before this one have seen to both. */
    if (editor->format == TASSEL_PHYSICS_RIG && tassel_equal_nocase(assignment->name, "model"))
        return TASSEL_OK;
    if (editor->format == TASSEL_PHYSICS_DCL && tassel_equal_nocase(assignment->name, "isRoot"))
        return tassel_equal_nocase(assignment->value, "true")
                   ? TASSEL_OK
                   : tassel_fail(editor->error, TASSEL_ERROR_INVALID,
                                 "isRoot must be true for the first bone of a chain");
    unsigned solvers = 0;
    for (int32_t i = 0; i < editor->group_count; i++) {
        int32_t solver = editor->selected[i] ? tassel_group_solver(editor, group_at(editor, i)) : -1;
        if (editor->selected[i] && solver < 0)
            return tassel_json_fail(
                &editor->json.document, group_at(editor, i), editor->error, "this must be an object%s",
                editor->format == TASSEL_PHYSICS_RIG ? " with a \"model\" that names its solver" : "");
        solvers |= solver < 0 ? 0 : 1u << solver;
    }
    bool known = false;
    tassel_status status = TASSEL_OK;
    for (int32_t i = 0; tassel_solver_name((tassel_solver)i) && status == TASSEL_OK; i++) {
        tassel_setting setting;
        if (solvers & assignment->solvers & (1u << i) &&
            tassel_setting_find((tassel_solver)i, assignment->name, &setting)) {
            known = true;
            status = assign_for_solver(editor, (tassel_solver)i, &setting, assignment);
        }
    }
    return known ? status : tassel_setting_unknown(solvers, assignment->name, editor->error);
}
