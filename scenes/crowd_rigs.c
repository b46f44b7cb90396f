#include "crowd_rigs.h"
#include "crowd_math.h"

#include <stdlib.h>
#include <string.h>

enum { HIPS, SPINE, NECK, HEAD };
enum { MAX_BONES = 96, MAX_GROUPS = 40, BLADE_NODES = 4, BODY_LAYER = 1 };

typedef struct draft {
    uint64_t *random;
    tassel_crowd_kind kind;
    tassel_bone bones[MAX_BONES];
    tassel_group_def groups[MAX_GROUPS];
    tassel_collider_def colliders[8];
    int32_t bone_count, group_count, collider_count;
} draft;

/* Where a chain may hang, which way it grows, and how many joints it has. Hair comes first. */
typedef struct site {
    int32_t bone;
    tassel_vec3 start, growth;
    int32_t fewest, most;
} site;

static const site sites[] = {
    {HEAD, {0, 0.14f, -0.14f}, {0, -0.07f, -0.015f}, 4, 8}, /* ponytail */
    {HEAD, {0.13f, 0.1f, 0}, {0.005f, -0.06f, 0}, 2, 5},    /* side hair */
    {HEAD, {-0.13f, 0.1f, 0}, {-0.005f, -0.06f, 0}, 2, 5},  /* side hair */
    {HEAD, {0, 0.18f, 0.12f}, {0, -0.035f, 0.01f}, 1, 3},   /* fringe */
    {HEAD, {0.06f, 0.22f, 0}, {0.01f, 0.05f, 0}, 1, 3},     /* ear */
    {NECK, {0, -0.03f, -0.17f}, {0, -0.11f, -0.01f}, 4, 7}, /* cape */
    {SPINE, {0, 0.1f, 0.18f}, {0, -0.05f, 0.005f}, 2, 4},   /* tie */
    {HIPS, {0.19f, 0, 0}, {0.015f, -0.09f, 0}, 3, 5},       /* skirt */
    {HIPS, {0, -0.02f, -0.19f}, {0, -0.02f, -0.08f}, 3, 8}, /* tail */
};

tassel_transform tassel_crowd_body_rest(int32_t bone) {
    static const float heights[TASSEL_CROWD_BODY_BONES] = {0.95f, 0.15f, 0.35f, 0.08f};
    tassel_transform rest = tassel_identity_transform();
    rest.translation.y = heights[bone];
    return rest;
}

static int32_t add_bone(draft *rig, int32_t parent, tassel_vec3 translation) {
    tassel_transform rest = {
        translation, crowd_tilt(crowd_near(rig->random, (tassel_vec3){0, 0, 0}, 0.04f)), {1, 1, 1}};
    rig->bones[rig->bone_count] = (tassel_bone){.parent = parent, .rest = rest};
    return rig->bone_count++;
}

static void add_strand(draft *rig, int32_t parent, tassel_vec3 growth, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        parent = add_bone(rig, parent, crowd_near(rig->random, growth, 0.008f));
}

static void add_colliders(draft *rig, int32_t count) {
    static const struct {
        int32_t bone;
        tassel_vec3 offset, tail; /* a sphere has no tail */
        float radius;
    } parts[] = {
        {HIPS, {-0.05f, -0.05f, 0}, {0.05f, -0.05f, 0}, 0.11f},
        {SPINE, {0, 0, 0}, {0, 0.2f, 0}, 0.13f},
        {NECK, {-0.17f, -0.06f, 0}, {0.17f, -0.06f, 0}, 0.06f},
        {HEAD, {0, 0.09f, 0}, {0, 0, 0}, 0.095f},
        {HEAD, {0, 0.02f, 0.04f}, {0, 0, 0}, 0.06f},
        {SPINE, {0, 0.18f, 0.06f}, {0, 0, 0}, 0.09f},
        {HIPS, {0.09f, -0.25f, 0}, {0, 0, 0}, 0.1f},
        {HIPS, {-0.09f, -0.25f, 0}, {0, 0, 0}, 0.1f},
    };
    for (int32_t i = 0; i < count; i++) {
        tassel_vec3 tail = parts[i].tail;
        tassel_collider_def def =
            tassel_default_collider_def(tail.x != 0 || tail.y != 0 ? TASSEL_CAPSULE : TASSEL_SPHERE);
        def.bone = parts[i].bone;
        def.offset = parts[i].offset;
        def.tail = tail;
        def.radius = parts[i].radius * crowd_between(rig->random, 0.9f, 1.05f);
        rig->colliders[rig->collider_count++] = def;
    }
}

static void tune_spring(draft *rig, tassel_group_def *group) {
    tassel_spring_params *params = &group->spring;
    params->stiffness = crowd_between(rig->random, 0.5f, 3);
    params->gravity_power = crowd_between(rig->random, 0, 0.8f);
    params->drag = crowd_between(rig->random, 0.2f, 0.7f);
    params->hit_radius = crowd_between(rig->random, 0.01f, 0.025f);
    if (rig->kind != TASSEL_CROWD_MIXED)
        return;
    int32_t extra = crowd_pick(rig->random, 0, 11);
    if (extra <= TASSEL_LIMIT_SPHERICAL) {
        params->limit.type = (tassel_limit_type)extra;
        params->limit.angle = crowd_between(rig->random, 15, 50);
        params->limit.yaw = crowd_between(rig->random, 10, 30);
    } else if (extra < 6) {
        group->center = HIPS;
    }
}

static void tune_whip(draft *rig, tassel_group_def *group) {
    tassel_whip_params *params = &group->whip;
    params->stiffness = crowd_between(rig->random, 0.3f, 0.8f);
    params->damping = crowd_between(rig->random, 0.6f, 0.85f);
    params->gravity = crowd_between(rig->random, 0, 0.5f);
    params->max_angle = crowd_between(rig->random, 25, 60);
    params->follow = crowd_between(rig->random, 0.4f, 0.7f);
    if (crowd_pick(rig->random, 0, 1))
        params->sway = crowd_between(rig->random, 1, 5);
    group->bearer = rig->bones[group->root].parent;
    group->chain_index = rig->group_count;
}

static void tune_verlet(draft *rig, tassel_group_def *group) {
    static const tassel_curve_key taper[] = {{.weight = 0, .value = 1}, {.weight = 1, .value = 0.5f}};
    tassel_verlet_params *params = &group->verlet;
    params->mass = (tassel_curve){crowd_between(rig->random, 0.01f, 0.03f), taper, 2};
    params->damping.scale = crowd_between(rig->random, 0.03f, 0.1f);
    params->elasticity.scale = crowd_between(rig->random, 0.3f, 2);
    params->collision.scale = crowd_between(rig->random, 0.01f, 0.02f);
    if (crowd_pick(rig->random, 0, 2) == 0)
        params->angle.scale = crowd_between(rig->random, 40, 80);
}

static void add_group(draft *rig, tassel_solver solver, const site *place, int32_t joints) {
    tassel_group_def group = tassel_default_group_def(solver);
    group.root = add_bone(rig, place->bone, crowd_near(rig->random, place->start, 0.01f));
    group.collision_layers = rig->collider_count > 0 && solver != TASSEL_WHIP ? BODY_LAYER : 0;
    int32_t branch = solver == TASSEL_VERLET && joints >= 5 && crowd_pick(rig->random, 0, 1) ? 2 : 0;
    /* A `whip` chain's first bone is a joint and it has no end bone. */
    add_strand(rig, group.root, place->growth, solver == TASSEL_WHIP ? joints - 1 : joints - branch);
    add_strand(rig, group.root + 1, (tassel_vec3){0.04f, place->growth.y, place->growth.z}, branch);
    if (solver == TASSEL_SPRING)
        tune_spring(rig, &group);
    else if (solver == TASSEL_WHIP)
        tune_whip(rig, &group);
    else
        tune_verlet(rig, &group);
    rig->groups[rig->group_count++] = group;
}

static tassel_solver next_solver(const draft *rig) {
    static const tassel_solver in_turn[] = {TASSEL_SPRING, TASSEL_VERLET, TASSEL_SPRING, TASSEL_WHIP};
    if (rig->kind == TASSEL_CROWD_MIXED)
        return in_turn[rig->group_count % 4];
    return rig->kind == TASSEL_CROWD_VERLET ? TASSEL_VERLET
           : rig->kind == TASSEL_CROWD_WHIP ? TASSEL_WHIP
                                            : TASSEL_SPRING;
}

static void draft_avatar(draft *rig) {
    for (int32_t bone = 0; bone < TASSEL_CROWD_BODY_BONES; bone++)
        rig->bones[rig->bone_count++] = (tassel_bone){.parent = bone - 1, .rest = tassel_crowd_body_rest(bone)};
    if (rig->kind != TASSEL_CROWD_SPRING && rig->kind != TASSEL_CROWD_WHIP)
        add_colliders(rig, rig->kind == TASSEL_CROWD_COLLIDERS ? 8 : 4);
    for (int32_t left = crowd_pick(rig->random, 24, 36); left > 0;) {
        int32_t choices = rig->group_count == 0 ? 3 : (int32_t)(sizeof sites / sizeof *sites);
        const site *place = &sites[crowd_pick(rig->random, 0, choices - 1)];
        int32_t joints = crowd_pick(rig->random, place->fewest, place->most);
        joints = joints < left ? joints : left;
        add_group(rig, next_solver(rig), place, joints);
        left -= joints;
    }
}

static void draft_blade(draft *rig) {
    tassel_group_def group = tassel_default_group_def(TASSEL_VERLET);
    group.root = add_bone(rig, TASSEL_NO_BONE, (tassel_vec3){0, 0.01f, 0});
    add_strand(rig, group.root, (tassel_vec3){0.01f, crowd_between(rig->random, 0.06f, 0.12f), 0}, BLADE_NODES);
    group.verlet.elasticity.scale = crowd_between(rig->random, 1.5f, 4);
    group.verlet.damping.scale = crowd_between(rig->random, 0.04f, 0.08f);
    group.verlet.collision.scale = 0.005f;
    group.collision_layers = 1;
    rig->groups[rig->group_count++] = group;
}

static void *copy_of(const void *items, int32_t count, size_t size) {
    void *copy = malloc((size_t)count * size + 1);
    return copy ? memcpy(copy, items, (size_t)count * size) : NULL;
}

bool tassel_crowd_rig_make(tassel_crowd_kind kind, uint64_t *random, tassel_rig_def *def) {
    draft rig = {.kind = kind};
    rig.random = random;
    if (kind == TASSEL_CROWD_GRASS)
        draft_blade(&rig);
    else
        draft_avatar(&rig);
    *def = tassel_default_rig_def();
    def->bones = copy_of(rig.bones, rig.bone_count, sizeof *rig.bones);
    def->bone_count = rig.bone_count;
    def->groups = copy_of(rig.groups, rig.group_count, sizeof *rig.groups);
    def->group_count = rig.group_count;
    def->colliders = copy_of(rig.colliders, rig.collider_count, sizeof *rig.colliders);
    def->collider_count = rig.collider_count;
    return def->bones && def->groups && def->colliders;
}

void tassel_crowd_rig_free(tassel_rig_def *def) {
    free((void *)def->bones);
    free((void *)def->groups);
    free((void *)def->colliders);
}
