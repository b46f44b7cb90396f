/* VRM 0.x's secondaryAnimation and VRM 1.0's VRMC_springBone. Exporters leave much debris in them: what cannot be used
 * is skipped with a warning. */
#include "keys.h"
#include "reader.h"
#include "text.h"

#include <string.h>

#define DEGREES_PER_RADIAN 57.29577951308232

typedef struct collider_set {
    int32_t *colliders;
    int32_t count;
} collider_set;

typedef struct vrm_reader {
    tassel_physics_reader *base;
    tassel_physics *physics;
    const tassel_model *model;
    bool legacy; /* VRM 0.x */
    collider_set *sets;
    int32_t set_count;
    int32_t *first, *last; /* for each node, the span of `order` that it and its descendants fill */
    bool *taken;           /* for each node: some spring has it */
} vrm_reader;

static void warn(vrm_reader *vrm, const tassel_json *at, const char *format, ...) TASSEL_PRINTF(3, 4);
static void warn(vrm_reader *vrm, const tassel_json *at, const char *format, ...) {
    char path[200], text[600];
    tassel_buffer place = tassel_buffer_over(path, sizeof path), cause = tassel_buffer_over(text, sizeof text);
    tassel_json_path(&vrm->model->document, at, &place);
    va_list arguments;
    va_start(arguments, format);
    tassel_buffer_vprintf(&cause, format, arguments);
    va_end(arguments);
    tassel_warn(&vrm->physics->warnings, &vrm->physics->arena, "%s: %s: %s", vrm->model->file_name, path, text);
}

static bool begin(vrm_reader *vrm, tassel_physics_reader *reader, const tassel_json *sets, bool legacy) {
    const tassel_model *model = reader->physics->model;
    tassel_arena *arena = &reader->physics->arena;
    *vrm = (vrm_reader){.base = reader,
                        .physics = reader->physics,
                        .model = model,
                        .legacy = legacy,
                        .set_count = tassel_json_length(sets)};
    vrm->physics->source = legacy ? "vrm0" : "vrm1";
    vrm->sets = TASSEL_NEW(arena, collider_set, vrm->set_count);
    vrm->first = TASSEL_NEW(arena, int32_t, model->node_count);
    vrm->last = TASSEL_NEW(arena, int32_t, model->node_count);
    vrm->taken = TASSEL_NEW(arena, bool, model->node_count);
    if (!vrm->sets || !vrm->first || !vrm->last || !vrm->taken)
        return false;
    for (int32_t i = model->node_count - 1; i >= 0; i--) {
        int32_t node = model->order[i], parent = model->nodes[node].parent;
        vrm->first[node] = i;
        vrm->last[node] = vrm->last[node] ? vrm->last[node] : i;
        if (parent >= 0 && !vrm->last[parent])
            vrm->last[parent] = vrm->last[node];
    }
    return true;
}

static bool is_within(const vrm_reader *vrm, int32_t node, int32_t top) {
    return vrm->first[node] >= vrm->first[top] && vrm->first[node] <= vrm->last[top];
}

/* -1, with a warning, unless it is an index below `count`. */
static int32_t read_index(vrm_reader *vrm, const tassel_json *value, const tassel_json *owner, int32_t count,
                          const char *what) {
    int32_t index = tassel_json_int(value, -1);
    if (index >= 0 && index < count)
        return index;
    if (value)
        warn(vrm, value, "there is no %s %.*s, so it is skipped", what,
             value->source_length < 24 ? (int)value->source_length : 24, value->source);
    else
        warn(vrm, owner, "it names no %s, so it is skipped", what);
    return -1;
}

static int32_t read_node(vrm_reader *vrm, const tassel_json *owner) {
    return read_index(vrm, tassel_json_get(owner, "node"), owner, vrm->model->node_count, "node");
}

static float read_number(vrm_reader *vrm, const tassel_json *object, const char *key, float fallback, float min) {
    const tassel_json *value = tassel_json_get(object, key);
    double number = tassel_json_number(value, (double)fallback), allowed = fmin(fmax(number, (double)min), 1e6);
    if (value && value->type != TASSEL_JSON_NUMBER)
        warn(vrm, value, "this is not a number, so %g is used", allowed);
    else if (allowed != number)
        warn(vrm, value, "%g is out of range, so %g is used", number, allowed);
    return (float)allowed;
}

/* VRM 0.x writes {x, y, z} with Z the other way. */
static tassel_vec3 read_vector(vrm_reader *vrm, const tassel_json *object, const char *key, tassel_vec3 fallback) {
    const tassel_json *value = tassel_json_get(object, key);
    float v[3] = {0};
    if (vrm->legacy && tassel_json_is(value, TASSEL_JSON_OBJECT))
        return (tassel_vec3){read_number(vrm, value, "x", 0, -1e6f), read_number(vrm, value, "y", 0, -1e6f),
                             0 - read_number(vrm, value, "z", 0, -1e6f)};
    if (tassel_json_floats(value, v, 3) && fabsf(v[0]) <= 1e6f && fabsf(v[1]) <= 1e6f && fabsf(v[2]) <= 1e6f)
        return (tassel_vec3){v[0], v[1], vrm->legacy ? 0 - v[2] : v[2]};
    if (value)
        warn(vrm, value, "this is not a usable vector, so the default is used");
    return fallback;
}

static float read_degrees(vrm_reader *vrm, const tassel_json *object, const char *key, const char *older_key,
                          double most) {
    float radians = read_number(vrm, object, older_key && !tassel_json_get(object, key) ? older_key : key, 4, 0);
    return (float)fmin((double)radians * DEGREES_PER_RADIAN, most);
}

static void read_limit(vrm_reader *vrm, const tassel_json *joint, tassel_limit *limit) {
    const tassel_json *extension = tassel_json_get(tassel_json_get(joint, "extensions"), "VRMC_springBone_limit");
    const tassel_json *shapes = tassel_json_get(extension, "limit"), *shape = NULL;
    for (int32_t type = TASSEL_LIMIT_CONE; !shape && type <= TASSEL_LIMIT_SPHERICAL; type++)
        if ((shape = tassel_json_get(shapes, tassel_limit_names[type])))
            limit->type = (tassel_limit_type)type;
    if (extension && !shape)
        warn(vrm, extension, "this limit is no cone, hinge or spherical one, so it is skipped");
    if (!shape)
        return;
    bool spherical = limit->type == TASSEL_LIMIT_SPHERICAL;
    limit->angle = read_degrees(vrm, shape, spherical ? "pitch" : "angle", spherical ? "phi" : NULL, 180);
    limit->yaw = spherical ? read_degrees(vrm, shape, "yaw", "theta", 90) : 90;
    const tassel_json *rotation = tassel_json_get(shape, "rotation");
    float v[4] = {0};
    tassel_json_floats(rotation, v, 4);
    tassel_quat q = {v[0], v[1], v[2], v[3]};
    float square = tassel_quat_dot(q, q);
    if (square > 1e-12f && square < 1e12f)
        limit->rotation = tassel_quat_normalize(q);
    if (rotation && !(fabsf(square - 1) < 1e-2f))
        warn(vrm, rotation, "this is not a unit quaternion, so the nearest one is used");
}

static tassel_spring_params read_params(vrm_reader *vrm, const tassel_json *object, int32_t bone) {
    tassel_spring_params params = tassel_default_spring_params();
    bool misspelled = vrm->legacy && tassel_json_get(object, "stiffiness");
    params.stiffness = read_number(vrm, object, misspelled ? "stiffiness" : "stiffness", 1, 0);
    params.gravity_power = read_number(vrm, object, "gravityPower", 0, -1e6f);
    params.gravity_dir = read_vector(vrm, object, "gravityDir", params.gravity_dir);
    params.drag = read_number(vrm, object, "dragForce", vrm->legacy ? 0.4f : 0.5f, 0);
    params.hit_radius = read_number(vrm, object, "hitRadius", vrm->legacy ? 0.02f : 0, 0);
    if (params.drag > 1)
        tassel_read_problem(vrm->base, tassel_json_get(object, "dragForce"),
                            (tassel_problem_kind){"out-of-range", TASSEL_TOLERATED, vrm->model->nodes[bone].name,
                                                  "give a number from 0 to 1"},
                            "dragForce of \"%s\" is %g, which is out of range", vrm->model->nodes[bone].name,
                            (double)params.drag);
    read_limit(vrm, object, &params.limit);
    return params;
}

/* Gives its index, or -1. */
static int32_t add_collider(vrm_reader *vrm, tassel_shape shape, int32_t node, const tassel_json *object) {
    tassel_physics *physics = vrm->physics;
    if (!tassel_read_collider_room(vrm->base, object, physics->collider_count + 1))
        return -1;
    tassel_collider_def def = tassel_default_collider_def(shape);
    def.bone = node;
    def.layers = 0;
    def.offset = read_vector(vrm, object, "offset", def.offset);
    if (shape == TASSEL_CAPSULE)
        def.tail = read_vector(vrm, object, "tail", def.tail);
    if (shape == TASSEL_PLANE) {
        def.normal = read_vector(vrm, object, "normal", (tassel_vec3){0, 0, 1});
    } else {
        def.radius = read_number(vrm, object, "radius", 0, 0);
        def.inside = tassel_json_bool(tassel_json_get(object, "inside"), false);
    }
    if (!(tassel_vec3_length(def.normal) > 0)) {
        warn(vrm, object, "its normal is zero, so it is skipped");
        return -1;
    }
    if (!TASSEL_PUSH(&physics->arena, physics->colliders, physics->collider_count))
        return -1;
    physics->colliders[physics->collider_count - 1] = def;
    return physics->collider_count - 1;
}

static void add_to_set(vrm_reader *vrm, collider_set *set, bool *present, int32_t collider) {
    if (collider < 0 || present[collider] || !TASSEL_PUSH(&vrm->physics->arena, set->colliders, set->count))
        return;
    set->colliders[set->count - 1] = collider;
    present[collider] = true;
}

static collider_set read_hit_colliders(vrm_reader *vrm, const tassel_json *spring) {
    const tassel_json *list = tassel_json_get(spring, "colliderGroups");
    bool present[TASSEL_MAX_COLLIDERS] = {false};
    collider_set all = {0};
    for (int32_t i = 0; i < tassel_json_length(list); i++) {
        int32_t set = read_index(vrm, &list->items[i], list, vrm->set_count, "collider group");
        for (int32_t k = 0; set >= 0 && k < vrm->sets[set].count; k++)
            add_to_set(vrm, &all, present, vrm->sets[set].colliders[k]);
    }
    return all;
}

static tassel_group_def *add_spring(vrm_reader *vrm, const tassel_json *spring, int32_t root, collider_set hit) {
    tassel_physics_group_entry *group = tassel_physics_add_group(vrm->physics, TASSEL_SPRING);
    if (!group)
        return NULL;
    group->label = tassel_json_string(tassel_json_get(spring, vrm->legacy ? "comment" : "name"), NULL);
    group->def.colliders = hit.colliders;
    group->def.collider_count = hit.count;
    const tassel_json *center = tassel_json_get(spring, "center");
    if (center && center->type != TASSEL_JSON_NULL && tassel_json_int(center, 0) != -1)
        group->def.center = read_index(vrm, center, spring, vrm->model->node_count, "node");
    if (group->def.center >= 0 && is_within(vrm, group->def.center, root)) {
        const char *name = vrm->model->nodes[group->def.center].name;
        tassel_read_problem(
            vrm->base, center,
            (tassel_problem_kind){"center-in-chain", TASSEL_TOLERATED, name, "choose a bone above the spring"},
            "the center \"%s\" swings with its own spring, so it is ignored", name);
        group->def.center = TASSEL_NO_BONE;
    }
    return &group->def;
}

/* ---- VRM 0.x ---- */

static void read_legacy_colliders(vrm_reader *vrm, const tassel_json *sets) {
    bool present[TASSEL_MAX_COLLIDERS] = {false};
    for (int32_t i = 0; i < vrm->set_count; i++) {
        const tassel_json *spheres = tassel_json_get(&sets->items[i], "colliders");
        int32_t node = read_node(vrm, &sets->items[i]);
        for (int32_t k = 0; node >= 0 && k < tassel_json_length(spheres); k++)
            add_to_set(vrm, &vrm->sets[i], present, add_collider(vrm, TASSEL_SPHERE, node, &spheres->items[k]));
    }
}

/* Marks as taken every node below a listed root, since that root's tree holds it already. */
static void take_descendants(vrm_reader *vrm, const tassel_json *groups) {
    const tassel_model *model = vrm->model;
    bool *listed = TASSEL_NEW(&vrm->physics->arena, bool, model->node_count);
    for (int32_t i = 0; listed && i < tassel_json_length(groups); i++) {
        const tassel_json *roots = tassel_json_get(&groups->items[i], "bones");
        for (int32_t k = 0; k < tassel_json_length(roots); k++) {
            int32_t root = tassel_json_int(&roots->items[k], -1);
            if (root >= 0 && root < model->node_count)
                listed[root] = true;
        }
    }
    for (int32_t i = 0; listed && i < model->node_count; i++) {
        int32_t node = model->order[i], parent = model->nodes[node].parent;
        vrm->taken[node] = parent >= 0 && (listed[parent] || vrm->taken[parent]);
    }
}

static void read_legacy_group(vrm_reader *vrm, const tassel_json *spring) {
    const tassel_json *roots = tassel_json_get(spring, "bones");
    collider_set hit = read_hit_colliders(vrm, spring);
    tassel_spring_params params = {0};
    bool has_params = false;
    if (!tassel_json_length(roots))
        warn(vrm, spring, "it lists no bones, so it is skipped");
    for (int32_t i = 0; i < tassel_json_length(roots); i++) {
        int32_t root = read_index(vrm, &roots->items[i], roots, vrm->model->node_count, "node");
        if (root >= 0 && vrm->taken[root])
            warn(vrm, &roots->items[i], "\"%s\" swings in another spring already, so it is skipped here",
                 vrm->model->nodes[root].name);
        tassel_group_def *group = root < 0 || vrm->taken[root] ? NULL : add_spring(vrm, spring, root, hit);
        if (!group)
            continue;
        params = has_params ? params : read_params(vrm, spring, root);
        has_params = vrm->taken[root] = true;
        group->root = root;
        group->spring = params;
        group->leaf_tail = 0.07f;
    }
}

bool tassel_vrm0_read(tassel_physics_reader *reader) {
    const tassel_json *extensions = tassel_json_get(reader->physics->model->json, "extensions");
    const tassel_json *springs = tassel_json_get(tassel_json_get(extensions, "VRM"), "secondaryAnimation");
    const tassel_json *sets = tassel_json_get(springs, "colliderGroups"),
                      *groups = tassel_json_get(springs, "boneGroups");
    vrm_reader vrm;
    if (!springs || !begin(&vrm, reader, sets, true))
        return false;
    read_legacy_colliders(&vrm, sets);
    take_descendants(&vrm, groups);
    for (int32_t i = 0; i < tassel_json_length(groups); i++)
        read_legacy_group(&vrm, &groups->items[i]);
    return true;
}

/* ---- VRM 1.0 ---- */

static int32_t read_collider(vrm_reader *vrm, const tassel_json *object) {
    const tassel_json *extended =
        tassel_json_get(tassel_json_get(object, "extensions"), "VRMC_springBone_extended_collider");
    const tassel_json *owners[] = {extended, object};
    int32_t node = read_node(vrm, object);
    if (node < 0)
        return -1;
    for (int32_t i = 0; i < TASSEL_COUNT(owners); i++)
        for (int32_t shape = TASSEL_SPHERE; shape <= TASSEL_PLANE; shape++) {
            const tassel_json *found = tassel_json_get(tassel_json_get(owners[i], "shape"), tassel_shape_names[shape]);
            if (tassel_json_is(found, TASSEL_JSON_OBJECT))
                return add_collider(vrm, (tassel_shape)shape, node, found);
        }
    warn(vrm, object, "it has no shape, so it is skipped");
    return -1;
}

static void read_colliders(vrm_reader *vrm, const tassel_json *list, const tassel_json *sets) {
    int32_t count = tassel_json_length(list), *kept = TASSEL_NEW(&vrm->physics->arena, int32_t, count);
    for (int32_t i = 0; kept && i < count; i++)
        kept[i] = read_collider(vrm, &list->items[i]);
    for (int32_t i = 0; kept && i < vrm->set_count; i++) {
        const tassel_json *members = tassel_json_get(&sets->items[i], "colliders");
        bool present[TASSEL_MAX_COLLIDERS] = {false};
        for (int32_t k = 0; k < tassel_json_length(members); k++) {
            int32_t index = read_index(vrm, &members->items[k], members, count, "collider");
            add_to_set(vrm, &vrm->sets[i], present, index < 0 ? -1 : kept[index]);
        }
    }
}

typedef struct joint_run {
    int32_t *bones;
    tassel_spring_params *params;
    int32_t count;
} joint_run;

/* Makes a group of the joints gathered so far, and starts the next run after them. */
static void end_run(vrm_reader *vrm, const tassel_json *spring, collider_set hit, joint_run *run) {
    if (run->count == 1)
        warn(vrm, spring, "\"%s\" has no joint after it to point at, so it cannot swing",
             vrm->model->nodes[run->bones[0]].name);
    tassel_group_def *group = run->count < 2 ? NULL : add_spring(vrm, spring, run->bones[0], hit);
    if (group) {
        run->params[run->count - 1] = run->params[run->count - 2]; /* an end point's own are never used */
        group->bones = run->bones;
        group->bone_count = run->count;
        group->spring = run->params[0];
        for (int32_t i = 0; i + 1 < run->count; i++) {
            if (!tassel_same_spring_params(&run->params[i], &group->spring))
                group->joint_params = run->params;
        }
    }
    *run = (joint_run){run->bones + run->count, run->params + run->count, 0};
}

/* Takes a joint and the nodes that it skips on the way down to its tail, unless another spring has one of them. */
static bool take_link(vrm_reader *vrm, int32_t joint, int32_t tail) {
    const tassel_node *nodes = vrm->model->nodes;
    if (!is_within(vrm, tail, joint))
        return false;
    for (int32_t node = nodes[tail].parent; node != joint; node = nodes[node].parent)
        if (vrm->taken[node])
            return false;
    for (int32_t node = tail; node != joint; node = nodes[node].parent)
        vrm->taken[nodes[node].parent] = true;
    return true;
}

static void read_spring(vrm_reader *vrm, const tassel_json *spring) {
    const tassel_json *joints = tassel_json_get(spring, "joints");
    int32_t count = tassel_json_length(joints);
    tassel_arena *arena = &vrm->physics->arena;
    joint_run run = {TASSEL_NEW(arena, int32_t, count), TASSEL_NEW(arena, tassel_spring_params, count), 0};
    collider_set hit = read_hit_colliders(vrm, spring);
    if (!run.bones || !run.params)
        return;
    if (!count)
        warn(vrm, spring, "it lists no joints, so it is skipped");
    for (int32_t i = 0; i < count; i++) {
        const tassel_json *joint = &joints->items[i];
        int32_t node = read_node(vrm, joint), previous = run.count ? run.bones[run.count - 1] : -1;
        if (node < 0)
            continue;
        const char *name = vrm->model->nodes[node].name;
        bool listed = previous >= 0 && is_within(vrm, previous, node) && is_within(vrm, node, run.bones[0]);
        bool follows = previous >= 0 && !listed && take_link(vrm, previous, node), taken = vrm->taken[node];
        if (listed || (taken && !(follows && i + 1 == count)))
            warn(vrm, joint, "\"%s\" is a joint already, so it does not swing again here", name);
        if (listed || (taken && !follows))
            continue;
        if (previous >= 0 && !follows) {
            warn(vrm, joint, "\"%s\" does not continue from the joint before it, so it starts a spring of its own",
                 name);
            end_run(vrm, spring, hit, &run);
        }
        run.bones[run.count] = node;
        run.params[run.count++] = read_params(vrm, joint, node);
        if (taken)
            end_run(vrm, spring, hit, &run);
    }
    end_run(vrm, spring, hit, &run);
}

bool tassel_vrm1_read(tassel_physics_reader *reader) {
    const tassel_json *extension =
        tassel_json_get(tassel_json_get(reader->physics->model->json, "extensions"), "VRMC_springBone");
    const tassel_json *sets = tassel_json_get(extension, "colliderGroups"),
                      *springs = tassel_json_get(extension, "springs");
    vrm_reader vrm;
    if (!extension || !begin(&vrm, reader, sets, false))
        return false;
    const tassel_json *version = tassel_json_get(extension, "specVersion");
    if (!tassel_starts_with(tassel_json_string(version, "1."), "1."))
        tassel_read_fail(&reader->json, version,
                         "this is version %.40s of VRMC_springBone, and Tassel reads 1.0; update Tassel",
                         version->string);
    read_colliders(&vrm, tassel_json_get(extension, "colliders"), sets);
    for (int32_t i = 0; i < tassel_json_length(springs); i++)
        read_spring(&vrm, &springs->items[i]);
    return true;
}
