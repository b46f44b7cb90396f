/* Rewrites groups for another solver, with the same bones, contact, radius and direction of gravity. */
#include "group_layout.h"
#include "tune/tuner.h"

#include <string.h>

typedef struct change {
    tuner *t;
    tassel_physics_editor *editor;
    tassel_solver solver;
    bool joins; /* the new solver makes one group of many chains */
    tassel_physics_layout layout;
    bool *changing; /* for each group */
} change;

static const tassel_json *object_at(const change *c, int32_t group) {
    return &tassel_groups_list(c->editor)->items[group];
}

static bool is_root(const change *c, int32_t bone) {
    int32_t group = c->layout.owner[bone], parent = c->editor->model->nodes[bone].parent;
    return group >= 0 && c->changing[group] && (parent < 0 || c->layout.owner[parent] != group);
}

static const char *quoted_bone(const change *c, int32_t bone) {
    return tassel_json_quoted(c->editor->arena, tassel_bone_reference(&c->editor->names, bone));
}

/* As a JSON list: all roots, or the bones that the old groups left out below `root` (-1: below any). NULL if none. */
static const char *list_bones(const change *c, bool roots, int32_t root) {
    const tassel_model *model = c->editor->model;
    tassel_buffer text = tassel_buffer_make(&c->editor->arena->allocator);
    for (int32_t bone = 0; bone < model->node_count; bone++) {
        int32_t top = model->nodes[bone].parent, group = top < 0 ? -1 : c->layout.owner[top];
        bool is_cut = group >= 0 && c->changing[group] && c->layout.owner[bone] != group;
        while (is_cut && !is_root(c, top))
            top = model->nodes[top].parent;
        if (roots ? is_root(c, bone) : is_cut && (root < 0 || top == root))
            tassel_buffer_printf(&text, "%s%s", text.size ? ", " : "[", quoted_bone(c, bone));
    }
    const char *list = text.size ? tassel_arena_printf(c->editor->arena, "%s]", text.data) : NULL;
    c->editor->arena->failed |= text.failed;
    tassel_buffer_free(&text);
    return list;
}

static void write_raw(tassel_json_writer *json, const char *key, const char *text) {
    if (text)
        tassel_json_write_raw(json, key, text, strlen(text));
}

static void write_radius_and_pull(const change *c, int32_t group, tassel_json_writer *json) {
    const tassel_physics_group_entry *entry = &c->t->physics->groups[group];
    tassel_described old = tassel_group_values(entry);
    old = entry->def.joint_params ? tassel_joint_of(&old, 0) : old;
    const tassel_property *from = tassel_radius_property(entry->def.solver), *to = tassel_radius_property(c->solver);
    if (from && to && tassel_float_of(&old, from) > 0) {
        tassel_value radius = tassel_value_of(&old, from);
        if (from->info.type != to->info.type)
            radius = (tassel_value){.numbers = {radius.numbers[0]}};
        tassel_write_plain_value(json, to->info.name, to, &radius);
    }
    from = tassel_pull_property(entry->def.solver);
    to = tassel_pull_property(c->solver);
    if (!from || !to)
        return;
    tassel_vec3 way = tassel_vec3_normalize(tassel_vector_of(&old, from));
    tassel_vec3 usual = {to->info.defaults[0], to->info.defaults[1], to->info.defaults[2]};
    if (tassel_vec3_length(way) > 0 && tassel_vec3_dot(way, tassel_vec3_normalize(usual)) < 0.9999F)
        tassel_write_vec3(json, to->info.name, tassel_vec3_scale(way, tassel_vec3_length(usual)));
}

/* What is neither a parameter nor a choice of bones carries over, if the new solver has it. */
static void write_options(const change *c, int32_t group, bool is_first, bool keeps_name, tassel_json_writer *json) {
    const tassel_json *object = object_at(c, group);
    for (const tassel_json *member = object->items; member < object->items + object->count; member++) {
        tassel_setting old, now;
        bool is_known = tassel_setting_find(c->t->physics->groups[group].def.solver, member->key, &old);
        if (!is_known || old.param || old.structural || strcmp(old.key, "aimRoot") == 0 ||
            (!keeps_name && strcmp(old.key, "name") == 0))
            continue;
        if (tassel_setting_find(c->solver, member->key, &now) && !now.param)
            tassel_json_write_raw(json, member->key, member->source, member->source_length);
        else if (is_first)
            tassel_note(c->editor->notes, "%s: its %s is dropped, because %s has none",
                        tassel_physics_group_name(c->t->physics, group), member->key, tassel_solver_name(c->solver));
    }
}

static const char *group_json(const change *c, int32_t group, int32_t root, bool keeps_name) {
    tassel_buffer text = tassel_buffer_make(&c->editor->arena->allocator);
    tassel_json_writer json = tassel_json_writer_make(&text, 1);
    tassel_json_begin_object(&json, NULL);
    if (!memchr(object_at(c, group)->source, '\n', object_at(c, group)->source_length))
        tassel_json_one_line(&json);
    tassel_json_write_string(&json, "model", tassel_solver_name(c->solver));
    write_raw(&json, c->joins ? "roots" : "root", c->joins ? list_bones(c, true, -1) : quoted_bone(c, root));
    write_raw(&json, "ignoreList", list_bones(c, false, c->joins ? -1 : root));
    if (tassel_solver_property(c->solver, "aimRoot"))
        tassel_json_write_bool(&json, "aimRoot", true);
    write_options(c, group, root == c->layout.chains[c->layout.first_chain[group]].bones[0], keeps_name, &json);
    write_radius_and_pull(c, group, &json);
    tassel_json_end_object(&json);
    const char *result = text.failed ? NULL : tassel_arena_string(c->editor->arena, text.data);
    c->editor->arena->failed |= text.failed;
    tassel_buffer_free(&text);
    return result;
}

static tassel_status choose_groups(const change *c) {
    const tassel_physics *physics = c->t->physics;
    if (c->editor->format != TASSEL_PHYSICS_RIG)
        return tassel_fail(c->editor->error, TASSEL_ERROR_UNSUPPORTED,
                           "the format of %s has one solver; a rig file has all (`tassel convert --to rig` makes one)",
                           c->editor->json.document.name);
    for (int32_t i = 0; i < physics->group_count; i++) {
        const tassel_physics_group_entry *group = &physics->groups[i];
        c->changing[i] = c->t->chosen[tassel_group_root(&group->def)];
        if (c->changing[i] && group->def.solver == c->solver)
            return tassel_fail(c->editor->error, TASSEL_ERROR_INVALID, "%s is a %s group already; name only the others",
                               tassel_physics_group_name(physics, i), tassel_solver_name(c->solver));
        if (c->changing[i] && tassel_json_length(tassel_json_find(object_at(c, i), "pins")) > 0 &&
            !tassel_solver_property(c->solver, "pins"))
            return tassel_fail(c->editor->error, TASSEL_ERROR_UNSUPPORTED,
                               "%s is pinned, and %s has no pins; remove them first",
                               tassel_physics_group_name(physics, i), tassel_solver_name(c->solver));
        if (c->changing[i] && group->segments)
            return tassel_fail(c->editor->error, TASSEL_ERROR_UNSUPPORTED,
                               "the bones of %s are segments, which only a whip makes; `tassel convert --to glb` gives "
                               "a model that has them",
                               tassel_physics_group_name(physics, i));
    }
    return TASSEL_OK;
}

/* A group's first chain takes its place, and any others go to the end of the list. */
static tassel_status rewrite(const change *c, bool *removed) {
    int32_t count = c->t->physics->group_count, roots = 0, first = -1;
    for (int32_t group = 0; group < count; group++) {
        const tassel_physics_chain *chain = &c->layout.chains[c->layout.first_chain[group]];
        const tassel_physics_chain *end = &c->layout.chains[c->layout.first_chain[group + 1]];
        int32_t own = 0;
        for (const tassel_physics_chain *each = chain; each < end; each++)
            own += is_root(c, each->bones[0]);
        if (own == 0)
            continue;
        roots += own;
        first = first < 0 ? group : first;
        removed[group] = c->joins && group != first;
        if (removed[group])
            continue;
        tassel_json_replace(&c->editor->json, object_at(c, group), group_json(c, group, chain->bones[0], own == 1));
        for (chain++; !c->joins && chain < end; chain++)
            if (is_root(c, chain->bones[0]))
                tassel_json_append(&c->editor->json, tassel_groups_list(c->editor), NULL,
                                   group_json(c, group, chain->bones[0], false));
    }
    tassel_note(c->editor->notes, "%d %s now %s%s", roots, roots == 1 ? "chain is" : "chains are",
                c->joins ? "one " : "", tassel_solver_name(c->solver));
    if (c->joins)
        tassel_json_remove_each(&c->editor->json, tassel_groups_list(c->editor), removed);
    return tassel_json_commit(&c->editor->json, c->editor->error);
}

tassel_status tassel_change_solver(tuner *t, tassel_solver solver) {
    change c = {t, t->editor, solver, tassel_solver_takes_roots(solver),
                .changing = TASSEL_NEW(t->arena, bool, t->physics->group_count)};
    bool *removed = TASSEL_NEW(t->arena, bool, t->physics->group_count);
    if (!c.changing || !removed || !tassel_lay_out_with_roots(t->physics, t->arena, &c.layout))
        return tassel_out_of_memory(t->editor->error);
    int32_t version = tassel_solver_version(solver);
    if (choose_groups(&c) != TASSEL_OK || rewrite(&c, removed) != TASSEL_OK)
        return t->editor->error->status;
    /* An option that carried over may be newer in this solver. */
    const tassel_json *groups = tassel_groups_list(t->editor);
    for (const tassel_json *group = groups->items; group < groups->items + groups->count; group++) {
        tassel_setting setting;
        for (int32_t i = 0; tassel_group_solver(t->editor, group) == (int32_t)solver && i < group->count; i++)
            if (tassel_setting_find(solver, group->items[i].key, &setting) && setting.since > version)
                version = setting.since;
    }
    return tassel_editor_need_version(t->editor, version);
}
