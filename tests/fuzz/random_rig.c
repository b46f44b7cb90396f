#include "random_rig.h"

#include <math.h>
#include <string.h>

enum { MAX_GROUPS = 3, MAX_COLLIDERS = 3, LIST_LENGTH = 3 };

/* Choices are made in statements of their own: C leaves the order within an initializer open. */
tassel_vec3 fuzz_vec3(fuzz_stream *in, float usual, float spread) {
    tassel_vec3 v;
    v.x = fuzz_float(in, usual, spread);
    v.y = fuzz_float(in, usual, spread);
    v.z = fuzz_float(in, usual, spread);
    return v;
}

tassel_point fuzz_point(fuzz_stream *in) {
    tassel_vec3 v = fuzz_vec3(in, 0, 1);
    double scale = fuzz_pick(in, 64) == 63 ? 1e300 : 1;
    return (tassel_point){v.x * scale, v.y * scale, v.z * scale};
}

tassel_quat fuzz_quat(fuzz_stream *in) {
    tassel_vec3 v = fuzz_vec3(in, 0, 0.57f);
    float rest = 1 - v.x * v.x - v.y * v.y - v.z * v.z;
    return (tassel_quat){v.x, v.y, v.z, rest > 0 ? sqrtf(rest) : 0};
}

tassel_transform fuzz_transform(fuzz_stream *in) {
    tassel_transform transform = tassel_identity_transform();
    int32_t parts = fuzz_pick(in, 8);
    transform.translation = parts & 1 ? fuzz_vec3(in, 0, 0.2f) : (tassel_vec3){0.02f, -0.1f, 0};
    if (parts & 2)
        transform.rotation = fuzz_quat(in);
    if (parts == 7)
        transform.scale = fuzz_vec3(in, 1, 1.5f);
    return transform;
}

tassel_curve fuzz_curve(fuzz_stream *in, tassel_curve_key keys[FUZZ_MAX_KEYS]) {
    tassel_curve curve = {fuzz_float(in, 0.5f, 0.5f), keys, 0};
    curve.key_count = fuzz_pick(in, FUZZ_MAX_KEYS + 1);
    for (int32_t i = 0; i < curve.key_count; i++) {
        tassel_vec3 v = fuzz_vec3(in, 0.5f, 0.5f);
        keys[i] = (tassel_curve_key){((float)i + v.x) / FUZZ_MAX_KEYS, v.y, v.z, -v.z, fuzz_pick(in, 2)};
    }
    return curve;
}

tassel_collider_def fuzz_collider(fuzz_stream *in) {
    tassel_collider_def def = tassel_default_collider_def((tassel_shape)fuzz_pick(in, TASSEL_BOX + 1));
    def.offset = fuzz_vec3(in, 0, 0.3f);
    def.tail = def.normal = def.half_extents = fuzz_vec3(in, 0.2f, 0.2f);
    def.radius = fuzz_float(in, 0.2f, 0.2f);
    def.inside = def.shape <= TASSEL_CAPSULE && fuzz_pick(in, 4) == 3;
    if (def.shape == TASSEL_BOX)
        def.rotation = fuzz_quat(in);
    return def;
}

const tassel_param_info *fuzz_param(fuzz_stream *in, tassel_solver solver, float values[3]) {
    const tassel_param_info *param = tassel_param_at(solver, fuzz_pick(in, (size_t)tassel_param_count(solver)));
    float spread = (param->slider_max - param->slider_min) / 2;
    for (int i = 0; i < (param->type == TASSEL_PARAM_VEC3 ? 3 : 1); i++)
        values[i] = fuzz_float(in, param->slider_min + spread, spread);
    if (param->type == TASSEL_PARAM_INT)
        values[0] = floorf(values[0]);
    return param;
}

void fuzz_tune(fuzz_stream *in, tassel_solver solver, void *params) {
    for (int32_t left = fuzz_pick(in, 4); left > 0; left--) {
        float values[3];
        const tassel_param_info *param = fuzz_param(in, solver, values);
        char *field = (char *)params + param->offset;
        if (param->type == TASSEL_PARAM_INT)
            memcpy(field, &(int32_t){fabsf(values[0]) < 1000 ? (int32_t)values[0] : -1}, sizeof(int32_t));
        else
            memcpy(field, values, sizeof *values * (param->type == TASSEL_PARAM_VEC3 ? 3 : 1));
    }
}

static tassel_group_def random_group(fuzz_stream *in, int32_t root, int32_t list[LIST_LENGTH]) {
    tassel_group_def group = tassel_default_group_def((tassel_solver)fuzz_pick(in, TASSEL_VERLET + 1));
    int32_t options = fuzz_pick(in, 256);
    for (int32_t i = 0; i < LIST_LENGTH; i++)
        list[i] = root + i;
    if (options & 1 && group.solver != TASSEL_VERLET) {
        group.bones = list;
        group.bone_count = 1 + fuzz_pick(in, LIST_LENGTH);
    } else {
        group.root = root;
    }
    group.collision_layers = options & 2 ? 0 : 1;
    group.verlet.collision.scale = group.spring.hit_radius = 0.02f;
    group.planar = options & 4;
    group.aim_root = options & 8;
    group.leaf_tail = options & 16 ? fuzz_float(in, 0.1f, 0.1f) : 0;
    group.center = group.bearer = options & 32 ? fuzz_pick(in, FUZZ_MAX_BONES + 2) - 2 : TASSEL_NO_BONE;
    group.shared_settings = options & 64 ? "shared" : NULL;
    if (options & 128) {
        group.direction = (tassel_direction)fuzz_pick(in, TASSEL_DIRECTION_RIGHT + 2);
        group.spring.limit.type = (tassel_limit_type)fuzz_pick(in, TASSEL_LIMIT_SPHERICAL + 2);
        group.spring.limit.angle = group.spring.limit.yaw = fuzz_float(in, 45, 45);
        group.spring.limit.rotation = group.placement = fuzz_quat(in);
    }
    void *const params[] = {&group.spring, &group.whip, &group.verlet};
    fuzz_tune(in, group.solver, params[group.solver]);
    return group;
}

tassel_rig *fuzz_rig(fuzz_stream *in) {
    static const char *const names[FUZZ_MAX_BONES] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "a"};
    tassel_bone bones[FUZZ_MAX_BONES];
    tassel_group_def groups[MAX_GROUPS];
    tassel_collider_def colliders[MAX_COLLIDERS];
    int32_t lists[MAX_GROUPS][LIST_LENGTH], roots[MAX_GROUPS];
    tassel_rig_def def = tassel_default_rig_def();
    def.bones = bones;
    def.groups = groups;
    def.colliders = colliders;
    def.allocator = fuzz_allocator();
    def.settings.prewarm = fuzz_pick(in, 2);
    def.settings.prewarm_seconds = 0.1f;
    def.settings.max_steps_per_frame = 6;
    def.group_count = 1 + fuzz_pick(in, MAX_GROUPS);
    def.bone_count = 1 + 4 * def.group_count;
    /* Unless the input says otherwise, each four bones are a chain that hangs from bone 0. */
    for (int32_t i = 0; i < def.bone_count; i++) {
        int32_t parent = fuzz_pick(in, 256) - 240;
        bones[i] = (tassel_bone){names[i], parent >= -1 ? parent : i % 4 == 1 ? 0 : i - 1, fuzz_transform(in)};
    }
    for (int32_t i = 0; i < def.group_count; i++) {
        roots[i] = 1 + 4 * i;
        groups[i] = random_group(in, roots[i], lists[i]);
        groups[i].ignored = roots + i + 1;
        groups[i].ignored_count = groups[i].bones ? 0 : def.group_count - i - 1;
    }
    def.collider_count = fuzz_pick(in, MAX_COLLIDERS + 1);
    for (int32_t i = 0; i < def.collider_count; i++) {
        colliders[i] = fuzz_collider(in);
        colliders[i].bone = fuzz_pick(in, (size_t)def.bone_count + 1) - 1;
    }
    tassel_error error = {0};
    tassel_rig *rig = tassel_rig_create(&def, &error);
    return fuzz_explained(rig, &error) ? rig : NULL;
}
