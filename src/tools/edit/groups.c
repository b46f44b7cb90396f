/* Gets a rig file or Townstead's block ready for an edit: finds the groups, adds one, or changes its model. */
#include "edit/editor.h"
#include "text/suggest.h"
#include "text/text.h"
#include "townstead/physics_block.h"

#include <string.h>

static bool is_rig(const tassel_physics_editor *editor) {
    return editor->format == TASSEL_PHYSICS_RIG;
}

const tassel_json *tassel_groups_list(const tassel_physics_editor *editor) {
    const tassel_json *root = tassel_editor_root(editor);
    return is_rig(editor) ? tassel_json_find(root, "groups") : tassel_json_find(tassel_townstead_block(root), "chains");
}

int32_t tassel_solver_named(const char *name) {
    for (int32_t i = 0; name && tassel_solver_name((tassel_solver)i); i++)
        if (tassel_equal_nocase(name, tassel_solver_name((tassel_solver)i)))
            return i;
    return -1;
}

int32_t tassel_group_solver(const tassel_physics_editor *editor, const tassel_json *group) {
    if (!tassel_json_is(group, TASSEL_JSON_OBJECT))
        return -1;
    if (!is_rig(editor))
        return editor->format == TASSEL_PHYSICS_DCL ? TASSEL_SPRING : TASSEL_WHIP;
    return tassel_solver_named(tassel_json_string(tassel_json_find(group, "model"), NULL));
}

static const char *root_of(const tassel_json *group) {
    const tassel_json *joint = tassel_json_at(tassel_json_find(group, "joints"), 0);
    const tassel_json *places[] = {tassel_json_find(group, "root"), tassel_json_at(tassel_json_find(group, "bones"), 0),
                                   tassel_json_find(joint, "bone"), joint,
                                   tassel_json_at(tassel_json_find(group, "roots"), 0)};
    for (int32_t i = 0; i < TASSEL_COUNT(places); i++)
        if (tassel_json_is(places[i], TASSEL_JSON_STRING))
            return places[i]->string;
    return "";
}

/* An unnamed group is known by its first bone, which a wildcard hides. */
static const char *first_match(const tassel_model *model, const char *pattern) {
    for (int32_t i = 0; strchr(pattern, '*') && i < model->node_count; i++) {
        const tassel_node *node = &model->nodes[model->order[i]];
        if (node->first_child >= 0 && tassel_matches_wildcards(pattern, node->name))
            return node->name;
    }
    return NULL;
}

/* How many are selected; -1 when memory ran out. */
static int32_t select_groups(tassel_physics_editor *editor, const char *name) {
    const tassel_json *list = tassel_groups_list(editor);
    if (!tassel_editor_make_handles(editor, list->count))
        return -1;
    for (int32_t i = 0; i < list->count; i++) {
        const char *root = root_of(&list->items[i]);
        editor->handles[i] =
            (tassel_group_handle){{tassel_json_string(tassel_json_find(&list->items[i], "name"), root), root,
                                   first_match(editor->model, root)},
                                  i,
                                  tassel_json_string(tassel_json_find(&list->items[i], "sharedSettings"), NULL)};
    }
    return tassel_groups_select(editor->handles, editor->group_count, name, editor->selected);
}

static int32_t find_bone(tassel_physics_editor *editor, const char *name) {
    int32_t bone = tassel_bone_named(&editor->names, name);
    for (int32_t i = 0; bone < 0 && !is_rig(editor) && i < editor->model->node_count; i++)
        bone = strcmp(tassel_bone_bare_name(editor->model, i), name) == 0 ? i : -1;
    return bone;
}

/* The group that lists this bone, or has it below its root; else -1. */
static int32_t holder_of(tassel_physics_editor *editor, int32_t bone, const char *name) {
    const tassel_json *list = tassel_groups_list(editor);
    bool *above = TASSEL_NEW(editor->arena, bool, editor->model->node_count);
    for (int32_t at = bone; above && at >= 0; at = editor->model->nodes[at].parent)
        above[at] = true;
    for (int32_t i = 0; above && i < list->count; i++) {
        const tassel_json *group = &list->items[i], *bones = tassel_json_find(group, "bones"),
                          *ignored = tassel_json_find(group, "ignoreList");
        int32_t root = tassel_bone_named(&editor->names, tassel_json_string(tassel_json_find(group, "root"), ""));
        bool holds = root >= 0 && above[root] && tassel_group_solver(editor, group) != TASSEL_WHIP;
        for (int32_t k = 0; holds && k < tassel_json_length(ignored); k++) {
            int32_t cut = tassel_bone_named(&editor->names, tassel_json_string(&ignored->items[k], ""));
            holds = cut < 0 || !above[cut];
        }
        for (int32_t k = 0; k < tassel_json_length(bones); k++)
            holds |= strcmp(tassel_json_string(&bones->items[k], ""), name) == 0;
        if (holds)
            return i;
    }
    return -1;
}

/* A bone with several children, as a cape's collar has, stands for the chains that hang from it. */
static void write_roots(tassel_physics_editor *editor, tassel_json_writer *json, const char *name) {
    const tassel_node *nodes = editor->model->nodes;
    int32_t bone = tassel_bone_named(&editor->names, name), child = bone < 0 ? -1 : nodes[bone].first_child;
    if (child < 0 || nodes[child].next_sibling < 0)
        tassel_json_write_string(json, NULL, name);
    else
        for (; child >= 0; child = nodes[child].next_sibling)
            tassel_json_write_string(json, NULL, tassel_bone_reference(&editor->names, child));
}

static void write_new_group(tassel_physics_editor *editor, tassel_json_writer *json, int32_t bone,
                            tassel_solver solver) {
    tassel_json_begin_object(json, NULL);
    if (bone < 0) {
        const char *roots = tassel_editor_assigned(editor, "roots");
        tassel_json_write_string(json, "model", tassel_solver_name(solver));
        if (roots || !strchr(editor->edit->group, '*'))
            tassel_json_write_string(json, "name", editor->edit->group);
        tassel_json_begin_array(json, "roots");
        tassel_json_one_line(json);
        write_roots(editor, json, editor->edit->group);
        tassel_json_end_array(json);
    } else if (is_rig(editor)) {
        tassel_json_write_string(json, "model", tassel_solver_name(solver));
        tassel_json_write_string(json, "root", tassel_bone_reference(&editor->names, bone));
        if (solver == TASSEL_VERLET)
            tassel_json_write_bool(json, "aimRoot", true);
    } else {
        const char *segments = tassel_editor_assigned(editor, "segments");
        bool alone = segments && strcmp(segments, "0") != 0;
        tassel_json_begin_array(json, "bones");
        tassel_json_one_line(json);
        for (; bone >= 0; bone = alone ? -1 : editor->model->nodes[bone].first_child)
            tassel_json_write_string(json, NULL, tassel_bone_bare_name(editor->model, bone));
        tassel_json_end_array(json);
    }
    tassel_json_end_object(json);
}

/* In a file that has groups, a name most likely means one of them. A bone is offered only if it is close. */
static tassel_status refuse_among_groups(tassel_physics_editor *editor, const char *name, const char *like) {
    tassel_suggestion group = tassel_suggest(name), bone = group;
    for (int32_t i = 0; i < editor->group_count; i++)
        tassel_suggest_offer(&group, editor->handles[i].names[0]);
    tassel_suggest_offer(&bone, like);
    if (!like || !name[strspn(name, "0123456789")] || !tassel_suggest_is_close(&bone) || group.cost <= bone.cost)
        return tassel_group_unknown(editor->handles, editor->group_count, name, editor->error);
    int32_t index = find_bone(editor, like), holder = index < 0 ? -1 : holder_of(editor, index, like);
    if (holder >= 0)
        return tassel_fail(editor->error, TASSEL_ERROR_NOT_FOUND, "there is no group \"%.100s\"; did you mean \"%s\"?",
                           name, editor->handles[holder].names[0]);
    char choices[500];
    return tassel_fail(editor->error, TASSEL_ERROR_NOT_FOUND,
                       "there is no group or bone \"%.100s\"; give %s. To start a group, did you mean \"%.160s\"?",
                       name, tassel_group_choices(editor->handles, editor->group_count, choices, sizeof choices), like);
}

static tassel_status refuse_unknown(tassel_physics_editor *editor, const char *name) {
    const char *file = editor->json.document.name, *like = tassel_bone_like(editor->model, name);
    if (strcmp(name, "all") == 0)
        return tassel_fail(editor->error, TASSEL_ERROR_NOT_FOUND,
                           "%s has no group yet; in place of all, name the bone that the first "
                           "should start from (`tassel inspect` lists them)",
                           file);
    if (strchr(name, '*'))
        return tassel_fail(editor->error, TASSEL_ERROR_NOT_FOUND,
                           "no group of %s fits \"%.100s\"; wildcards choose among groups, and start none", file, name);
    if (editor->group_count)
        return refuse_among_groups(editor, name, like);
    if (like)
        return tassel_fail(editor->error, TASSEL_ERROR_NOT_FOUND,
                           "there is no group or bone \"%.100s\"; did you mean \"%s\"?", name, like);
    return tassel_fail(editor->error, TASSEL_ERROR_NOT_FOUND, "%s has no bone \"%.100s\"; `tassel inspect` lists them",
                       editor->model->file_name, name);
}

static tassel_status add_group(tassel_physics_editor *editor, const char *name, int32_t solver) {
    /* Such a group is given by a wildcard, or by its name and then its roots. */
    bool by_roots = solver >= 0 && tassel_solver_takes_roots((tassel_solver)solver) && strcmp(name, "all") != 0;
    int32_t bone = by_roots ? -1 : find_bone(editor, name), holder = bone < 0 ? -1 : holder_of(editor, bone, name);
    if (bone < 0 && !by_roots)
        return refuse_unknown(editor, name);
    if (holder >= 0)
        return tassel_fail(editor->error, TASSEL_ERROR_INVALID, "\"%s\" is part of the group \"%s\"; name that group",
                           name, editor->handles[holder].names[0]);
    if (solver < 0)
        solver = is_rig(editor) && !tassel_editor_assigned(editor, "segments") ? TASSEL_SPRING : TASSEL_WHIP;
    tassel_buffer text = tassel_buffer_make(&editor->arena->allocator);
    tassel_json_writer json = tassel_json_writer_make(&text, 1);
    write_new_group(editor, &json, bone, (tassel_solver)solver);
    editor->arena->failed |= text.failed;
    tassel_json_append(&editor->json, tassel_groups_list(editor), NULL, text.failed ? NULL : text.data);
    tassel_buffer_free(&text);
    tassel_note(editor->notes, "%s: new %s group", name, tassel_solver_name((tassel_solver)solver));
    tassel_status status = tassel_json_commit(&editor->json, editor->error);
    if (status != TASSEL_OK)
        return status;
    if (select_groups(editor, "") < 0)
        return tassel_out_of_memory(editor->error);
    for (int32_t i = 0; i < editor->group_count; i++)
        editor->selected[i] = i + 1 == editor->group_count;
    return TASSEL_OK;
}

/* Each solver's name for how far its bones keep from colliders; NULL if it has none. */
static const char *radius_key(int32_t solver) {
    const tassel_property *radius = solver < 0 ? NULL : tassel_radius_property((tassel_solver)solver);
    return radius ? radius->info.name : NULL;
}

static double radius_in(const tassel_json *object, const char *key) {
    const tassel_json *value = tassel_json_find(object, key);
    return tassel_json_number(tassel_json_is(value, TASSEL_JSON_OBJECT) ? tassel_json_find(value, "scale") : value, 0);
}

/* The largest, where joints have their own. */
static double radius_of(const tassel_physics_editor *editor, const tassel_json *group) {
    const char *key = radius_key(tassel_group_solver(editor, group));
    if (!key)
        return 0;
    const char *shared = tassel_json_string(tassel_json_find(group, "sharedSettings"), NULL);
    const tassel_json *joints = tassel_json_find(group, "joints");
    if (shared && !tassel_json_find(group, key))
        group = tassel_json_get(tassel_json_find(tassel_editor_root(editor), "sharedSettings"), shared);
    double radius = radius_in(group, key);
    for (int32_t i = 0; i < tassel_json_length(joints); i++)
        radius = fmax(radius, radius_in(&joints->items[i], key));
    return radius;
}

static void put_unless_given(tassel_physics_editor *editor, int32_t index, const char *key, const char *json) {
    if (!key || !json || tassel_editor_assigned(editor, key))
        return;
    tassel_json_put(&editor->json, &tassel_groups_list(editor)->items[index], key, json);
    tassel_note(editor->notes, "%s: %s = %s", editor->handles[index].names[0], key, json);
}

/* The group goes on meeting its colliders, and its first bone goes on turning. */
static void keep_behaviour(tassel_physics_editor *editor, int32_t index, tassel_solver solver, double radius) {
    if (radius > 0)
        put_unless_given(editor, index, radius_key((int32_t)solver),
                         tassel_arena_printf(editor->arena, "%.7g", radius));
    if (solver == TASSEL_VERLET)
        put_unless_given(editor, index, "aimRoot", "true");
}

/* Parameters mean different things in each model, even under one name, so they are dropped. */
static void drop_other_models_keys(tassel_physics_editor *editor, const tassel_json *group, tassel_solver solver,
                                   const char *name) {
    bool *dropped = TASSEL_NEW(editor->arena, bool, group->count);
    const char *carried = radius_key((int32_t)solver) ? radius_key(tassel_group_solver(editor, group)) : NULL;
    char text[400];
    tassel_buffer list = tassel_buffer_over(text, sizeof text);
    for (int32_t i = 0; dropped && i < group->count; i++) {
        tassel_setting setting;
        dropped[i] = !tassel_setting_find(solver, group->items[i].key, &setting) || setting.param;
        if (dropped[i] && !(carried && tassel_equal_nocase(group->items[i].key, carried)))
            tassel_buffer_printf(&list, "%s%s", list.size ? ", " : ", without its ", group->items[i].key);
    }
    if (dropped)
        tassel_json_remove_each(&editor->json, group, dropped);
    tassel_note(editor->notes, "%s: now a %s group%s", name, tassel_solver_name(solver), text);
}

/* The selected chains become one group, which takes the place and the other keys of the first. */
static tassel_status join_chains(tassel_physics_editor *editor) {
    const tassel_json *list = tassel_groups_list(editor), *first = NULL;
    bool *joined = TASSEL_NEW(editor->arena, bool, list->count);
    tassel_buffer roots = tassel_buffer_make(&editor->arena->allocator);
    tassel_json_writer json = tassel_json_writer_make(&roots, 1);
    tassel_json_begin_array(&json, NULL);
    tassel_json_one_line(&json);
    for (int32_t i = 0; joined && i < list->count; i++) {
        if (!editor->selected[i] || !tassel_json_is(&list->items[i], TASSEL_JSON_OBJECT) ||
            tassel_json_find(&list->items[i], "roots"))
            continue;
        write_roots(editor, &json, root_of(&list->items[i]));
        joined[i] = first != NULL;
        first = first ? first : &list->items[i];
    }
    tassel_json_end_array(&json);
    if (first && !roots.failed) {
        tassel_json_put(&editor->json, first, "roots", tassel_arena_string(editor->arena, roots.data));
        tassel_json_remove_each(&editor->json, list, joined);
    }
    editor->arena->failed |= roots.failed;
    tassel_buffer_free(&roots);
    int32_t kept = 0;
    for (int32_t i = 0; joined && i < editor->group_count; i++) {
        editor->handles[kept] = editor->handles[i];
        editor->selected[kept] = editor->selected[i];
        kept += !joined[i];
    }
    editor->group_count = kept;
    return tassel_json_commit(&editor->json, editor->error);
}

static tassel_status change_models(tassel_physics_editor *editor, tassel_solver solver) {
    for (int32_t i = 0; !tassel_solver_takes_roots(solver) && i < editor->group_count; i++)
        if (editor->selected[i] && tassel_json_find(&tassel_groups_list(editor)->items[i], "roots"))
            return tassel_fail(editor->error, TASSEL_ERROR_INVALID,
                               "\"%s\" is several chains, and a %s group has one root; `tassel tune --to` splits it",
                               editor->handles[i].names[0], tassel_solver_name(solver));
    tassel_status status = tassel_solver_takes_roots(solver) ? join_chains(editor) : TASSEL_OK;
    double *radii = TASSEL_NEW(editor->arena, double, editor->group_count);
    if (!radii)
        return tassel_out_of_memory(editor->error);
    for (int32_t i = 0; i < editor->group_count; i++)
        radii[i] = radius_of(editor, &tassel_groups_list(editor)->items[i]);
    enum { DROP_KEYS, KEEP_BEHAVIOUR, SET_MODEL, SET_ROOT };
    for (int pass = DROP_KEYS; pass <= SET_ROOT && status == TASSEL_OK; pass++) {
        for (int32_t i = 0; i < editor->group_count; i++) {
            const tassel_json *group = &tassel_groups_list(editor)->items[i];
            bool changes = tassel_group_solver(editor, group) != (int32_t)solver;
            if (!editor->selected[i] || group->type != TASSEL_JSON_OBJECT)
                continue;
            if (pass == DROP_KEYS && changes)
                drop_other_models_keys(editor, group, solver, editor->handles[i].names[0]);
            else if (pass == KEEP_BEHAVIOUR && changes)
                keep_behaviour(editor, i, solver, radii[i]);
            else if (pass == SET_MODEL && changes)
                tassel_json_put(&editor->json, group, "model",
                                tassel_json_quoted(editor->arena, tassel_solver_name(solver)));
            else if (pass == SET_ROOT && !*root_of(group))
                tassel_json_put(&editor->json, group, "root",
                                tassel_json_quoted(editor->arena, editor->handles[i].names[1]));
        }
        status = tassel_json_commit(&editor->json, editor->error);
    }
    return status;
}

static tassel_status ensure_list(tassel_physics_editor *editor) {
    const tassel_json *root = tassel_editor_root(editor);
    if (is_rig(editor))
        return tassel_editor_ensure(editor, root, "groups", "[]");
    tassel_status status = tassel_townstead_block(root) == root
                               ? TASSEL_OK
                               : tassel_editor_ensure(editor, root, "physics", "{\n \"chains\": []\n}");
    return status == TASSEL_OK
               ? tassel_editor_ensure(editor, tassel_townstead_block(tassel_editor_root(editor)), "chains", "[]")
               : status;
}

tassel_status tassel_groups_prepare(tassel_physics_editor *editor) {
    const char *model = is_rig(editor) ? tassel_editor_assigned(editor, "model") : NULL, *name = editor->edit->group;
    int32_t solver = tassel_solver_named(model);
    char choices[200];
    if (model && solver < 0)
        return tassel_fail(editor->error, TASSEL_ERROR_INVALID, "model must be %s, not \"%.100s\"",
                           tassel_solver_choices(choices, sizeof choices), model);
    if (editor->edit->rekey || editor->edit->rekey_from)
        return tassel_fail(editor->error, TASSEL_ERROR_INVALID,
                           "--rekey is for Decentraland's metadata; %s goes by bone names alone, and "
                           "needs none",
                           editor->json.document.name);
    tassel_status status = ensure_list(editor);
    if (status == TASSEL_OK && model)
        status = tassel_editor_need_version(editor, tassel_solver_version((tassel_solver)solver));
    if (status != TASSEL_OK)
        return status;
    int32_t found = select_groups(editor, name);
    if (!found && !is_rig(editor) && editor->model->has_anchors && strchr(name, '/'))
        found = select_groups(editor, name = strrchr(name, '/') + 1);
    if (found < 0)
        return tassel_out_of_memory(editor->error);
    if (!found)
        return add_group(editor, name, solver);
    return model ? change_models(editor, (tassel_solver)solver) : TASSEL_OK;
}
