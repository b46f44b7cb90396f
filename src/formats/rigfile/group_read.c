/* One group of a rig file. */
#include "rigfile/group_read.h"
#include "common/keys.h"
#include "common/property_read.h"
#include "rigfile/roots.h"
#include "text/suggest.h"
#include "text/text.h"

#include <stdlib.h>
#include <string.h>

static void read_limit(tassel_physics_reader *reader, const tassel_json *value, tassel_limit *limit) {
    static const char *const keys[] = {"type", "angle", "pitch", "yaw", "rotation"};
    tassel_json_reader *json = &reader->json;
    if (tassel_json_is(value, TASSEL_JSON_NULL))
        *limit = tassel_default_spring_params().limit;
    if (!tassel_read_is(json, value, TASSEL_JSON_OBJECT))
        return;
    tassel_read_check_keys(json, value, keys, TASSEL_COUNT(keys));
    int32_t type = limit->type == TASSEL_LIMIT_NONE ? TASSEL_LIMIT_CONE : (int32_t)limit->type;
    if (limit->type == TASSEL_LIMIT_NONE)
        *limit = (tassel_limit){.angle = 180, .yaw = 90, .rotation = {0, 0, 0, 1}};
    const tassel_property *types = tassel_solver_property(TASSEL_SPRING, "limit.type");
    tassel_read_choice(json, tassel_json_find(value, "type"), types->choices, types->choice_count, &type);
    limit->type = (tassel_limit_type)type;
    tassel_read_within(reader, tassel_json_find(value, "angle"), 0, 180, &limit->angle);
    tassel_read_within(reader, tassel_json_find(value, "pitch"), 0, 180, &limit->angle);
    tassel_read_within(reader, tassel_json_find(value, "yaw"), 0, 90, &limit->yaw);
    tassel_read_rotation(reader, tassel_json_find(value, "rotation"), &limit->rotation);
    if (limit->type == TASSEL_LIMIT_NONE)
        *limit = tassel_default_spring_params().limit;
}

void tassel_rig_joint_read_settings(tassel_physics_reader *reader, const tassel_json *object,
                                    tassel_spring_params *params) {
    tassel_read_params(reader, object, tassel_params_store(TASSEL_SPRING, params));
    read_limit(reader, tassel_json_find(object, "limit"), &params->limit);
}

static void read_shared_name(tassel_physics_reader *reader, const tassel_json *value, tassel_group_def *group) {
    const tassel_physics *physics = reader->physics;
    if (value)
        group->shared_settings = NULL;
    if (!tassel_read_string(&reader->json, value, &group->shared_settings))
        return;
    int32_t index = tassel_map_get(&reader->shared_names, group->shared_settings);
    if (index >= 0) {
        group->verlet = physics->shared[index].params;
    } else if (physics->shared_count && physics->warnings.count <= TASSEL_MAX_WARNINGS) {
        tassel_suggestion nearest = tassel_suggest(group->shared_settings);
        for (int32_t i = 0; i < physics->shared_count; i++)
            tassel_suggest_offer(&nearest, physics->shared[i].name);
        tassel_read_warn(&reader->json, value, "sharedSettings has no entry \"%s\"%s", group->shared_settings,
                         tassel_suggest_text(&nearest));
    }
}

void tassel_rig_group_read_settings(tassel_physics_reader *reader, const tassel_json *object,
                                    tassel_physics_group_entry *group) {
    tassel_store store = tassel_group_store(group);
    const tassel_property *property;
    bool has_params = false;
    for (int32_t i = 0; (property = tassel_property_at(store.part, store.kind, i)); i++) {
        tassel_key key = tassel_key_of(property);
        const tassel_json *value = tassel_json_find(object, key.name);
        if (property->traits & TASSEL_TRAIT_PARAMETER) {
            if (!has_params)
                tassel_read_params(reader, object, store);
            has_params = true;
        } else if (property == &tassel_group_shared_settings) {
            read_shared_name(reader, value, &group->def);
        } else if (strcmp(property->info.name, "limit.type") == 0) {
            read_limit(reader, value, &group->def.spring.limit);
        } else if (!key.member && !(property->traits & TASSEL_TRAIT_STRUCTURAL)) {
            tassel_read_property(reader, property, value, store);
        }
    }
}

static void read_joint_params(tassel_physics_reader *reader, const tassel_json *joints, tassel_group_def *group) {
    const char *keys[TASSEL_MAX_KEYS] = {"bone"};
    int32_t key_count = tassel_list_keys(TASSEL_PART_GROUP, TASSEL_SPRING, TASSEL_TRAIT_PER_JOINT, 1, keys, 1);
    tassel_spring_params *params = TASSEL_NEW(reader->json.arena, tassel_spring_params, joints->count);
    group->joint_params = params;
    for (int32_t i = 0; params && i < joints->count; i++) {
        params[i] = group->spring;
        tassel_read_check_keys(&reader->json, &joints->items[i], keys, key_count);
        tassel_rig_joint_read_settings(reader, &joints->items[i], &params[i]);
    }
}

static int compare_bones(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* A whip given by its root runs down the file's first children, or with `segments` is that bone alone. */
static bool list_whip_bones(tassel_physics_reader *reader, const tassel_json *object, tassel_group_def *group,
                            bool root_alone) {
    const tassel_node *nodes = reader->physics->model->nodes;
    size_t ignored_count = (size_t)group->ignored_count;
    int32_t *bones = NULL,
            *ignored = tassel_arena_copy(reader->json.arena, group->ignored, ignored_count, sizeof *ignored);
    if (!ignored)
        return false;
    qsort(ignored, ignored_count, sizeof *ignored, compare_bones);
    /* One past the limit is enough for the runtime to refuse it. */
    for (int32_t bone = group->root; bone >= 0 && group->bone_count <= TASSEL_MAX_GROUP_NODES;) {
        if (!TASSEL_PUSH(reader->json.arena, bones, group->bone_count))
            return false;
        bones[group->bone_count - 1] = bone;
        for (bone = root_alone ? -1 : nodes[bone].first_child;
             bone >= 0 && bsearch(&bone, ignored, ignored_count, sizeof *ignored, compare_bones);)
            bone = nodes[bone].next_sibling;
    }
    group->bones = bones;
    group->root = TASSEL_NO_BONE;
    group->ignored_count = 0;
    /* The runtime says which two groups overlap. This only keeps a few bytes each from asking for gigabytes. */
    reader->whip_bone_count += group->bone_count;
    return reader->whip_bone_count <= 4 * TASSEL_MAX_BONES ||
           tassel_read_fail(&reader->json, object, "many groups cover the same bones; a bone can be in only one");
}

static const tassel_json *given(const tassel_json *object, const char *key) {
    const tassel_json *value = tassel_json_find(object, key);
    return tassel_json_is(value, TASSEL_JSON_NULL) ? NULL : value;
}

static bool read_bones(tassel_physics_reader *reader, const tassel_json *object, const tassel_json *joints,
                       tassel_group_def *group) {
    tassel_json_reader *json = &reader->json;
    const tassel_json *root = given(object, "root"), *ignored = given(object, "ignoreList");
    bool takes_list = tassel_solver_property(group->solver, "bones");
    const tassel_json *bones = takes_list ? given(object, "bones") : NULL, *list = joints ? joints : bones;
    if (!root && !list)
        return tassel_read_fail(json, object, "this %s group needs a \"root\" bone%s",
                                tassel_solver_name(group->solver), takes_list ? ", or a list of \"bones\"" : "");
    if ((root && list) || (bones && joints))
        return tassel_read_fail(json, list, "give a group just one of root, bones and joints");
    if (list && tassel_json_length(ignored))
        return tassel_read_fail(json, ignored, "ignoreList goes with root; leave these bones out of %s instead",
                                list->key);
    if (list && list->type == TASSEL_JSON_ARRAY && !list->count)
        return tassel_read_fail(json, list, "%s is empty; list the chain from root to tip", list->key);
    tassel_read_bone_list(reader, ignored, false, &group->ignored, &group->ignored_count);
    return list ? tassel_read_bone_list(reader, list, joints, &group->bones, &group->bone_count)
                : tassel_read_bone(reader, root, &group->root);
}

static bool read_solver(tassel_json_reader *json, const tassel_json *object, int32_t *solver) {
    const char *names[TASSEL_MAX_KEYS];
    char choices[200];
    int32_t count = tassel_solver_names(names);
    if (object->type != TASSEL_JSON_OBJECT)
        return tassel_read_fail(json, object,
                                "a group must be an object, such as {\"model\": \"spring\", \"root\": \"Hair\"}");
    return tassel_read_choice(json, tassel_json_find(object, "model"), names, count, solver) ||
           tassel_read_fail(json, object, "this group needs a \"model\": %s",
                            tassel_solver_choices(choices, sizeof choices));
}

bool tassel_rig_group_read(tassel_physics_reader *reader, const tassel_json *object,
                           tassel_physics_group_entry *entry) {
    tassel_group_def *group = &entry->def;
    const char *keys[TASSEL_MAX_KEYS] = {"model"};
    int32_t solver = 0;
    if (!read_solver(&reader->json, object, &solver))
        return false;
    int32_t needed = tassel_solver_version((tassel_solver)solver);
    if (needed > reader->version)
        return tassel_read_fail(&reader->json, tassel_json_find(object, "model"),
                                "a %s group needs \"version\": %d at the top of the file",
                                tassel_solver_name((tassel_solver)solver), needed);
    *group = tassel_default_group_def((tassel_solver)solver);
    int32_t key_count = tassel_list_keys(TASSEL_PART_GROUP, solver, 0, INT32_MAX, keys, 1);
    tassel_read_check_keys_with(&reader->json, object, keys, key_count, tassel_find_counterpart);

    const tassel_json *joints = tassel_solver_property(group->solver, "joints") ? given(object, "joints") : NULL;
    bool usable = tassel_solver_takes_roots(group->solver) ? tassel_read_roots(reader, object, entry)
                                                           : read_bones(reader, object, joints, group);
    reader->bone = usable ? reader->physics->model->nodes[tassel_group_root(group)].name : NULL;
    tassel_rig_group_read_settings(reader, object, entry);
    if (usable && joints)
        read_joint_params(reader, joints, group);
    if (usable && tassel_solver_property(group->solver, "segments")) {
        tassel_read_segments(reader, object, group->bone_count ? group->bone_count : 1, &entry->segments, &entry->axis);
        usable = group->bone_count ? tassel_read_check_parents(reader, tassel_json_find(object, "bones"), group->bones,
                                                               group->bone_count)
                                   : list_whip_bones(reader, object, group, entry->segments > 0);
    }
    return usable && reader->json.status == TASSEL_OK;
}
