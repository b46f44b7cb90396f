/* Seeded crowds for benchmarks and tests. They use no libm trigonometry, so every platform makes the same bits. */
#ifndef TASSEL_SCENES_CROWD_H
#define TASSEL_SCENES_CROWD_H

#include <tassel/tassel.h>

typedef enum tassel_crowd_kind {
    TASSEL_CROWD_SPRING,    /* about 30 joints each in chains of 1 to 8, no colliders */
    TASSEL_CROWD_COLLIDERS, /* the same, and every chain hits 8 spheres and capsules on the body */
    TASSEL_CROWD_VERLET,    /* chains and branching trees, and 4 colliders on the body */
    TASSEL_CROWD_GRASS,     /* planted four-node blades of 16 kinds, in gusts, over the ground */
    TASSEL_CROWD_WHIP,
    TASSEL_CROWD_MIXED /* all three models on each avatar, with limits, centers, scales, colliders and wind */
} tassel_crowd_kind;

enum {
    TASSEL_CROWD_BODY_BONES = 4, /* an avatar's first bones: hips, spine, neck and head */
    TASSEL_CROWD_CLIPS = 4,
    TASSEL_CROWD_FRAMES = 240 /* in a clip, which loops at 60 a second */
};

/* One frame of a walk in a circle. */
typedef struct tassel_crowd_frame {
    tassel_vec3 offset;
    tassel_quat heading;
    tassel_transform body[TASSEL_CROWD_BODY_BONES];
    tassel_quat wag; /* for every other bone, in tassel_crowd_pose */
} tassel_crowd_frame;

typedef struct tassel_crowd_member {
    tassel_point home;
    float scale;
    int32_t rig, clip, first_frame;
} tassel_crowd_member;

typedef struct tassel_crowd {
    tassel_crowd_kind kind;
    tassel_crowd_member *members;
    int32_t count;
    tassel_rig_def *rigs; /* no two alike; every avatar has its own */
    int32_t rig_count;
    tassel_wind wind;
    uint32_t ground_layers; /* of a ground at height 0 */
    tassel_crowd_frame clips[TASSEL_CROWD_CLIPS][TASSEL_CROWD_FRAMES];
} tassel_crowd;

/* NULL if memory ran out. With one seed, a smaller crowd is the start of a larger one. */
tassel_crowd *tassel_crowd_create(tassel_crowd_kind kind, int32_t count, uint32_t seed);
void tassel_crowd_destroy(tassel_crowd *crowd);

static inline const tassel_crowd_frame *tassel_crowd_frame_at(const tassel_crowd *crowd, int32_t index,
                                                              uint32_t frame) {
    const tassel_crowd_member *member = &crowd->members[index];
    return &crowd->clips[member->clip][(frame + (uint32_t)member->first_frame) % TASSEL_CROWD_FRAMES];
}

static inline tassel_root tassel_crowd_root(const tassel_crowd *crowd, int32_t index, const tassel_crowd_frame *frame) {
    const tassel_crowd_member *member = &crowd->members[index];
    tassel_point home = member->home;
    return (tassel_root){{home.x + frame->offset.x, home.y + frame->offset.y, home.z + frame->offset.z},
                         frame->heading,
                         {member->scale, member->scale, member->scale}};
}

/* Every bone of an avatar, from a clip that moves its chains too. */
void tassel_crowd_pose(const tassel_crowd *crowd, int32_t index, uint32_t frame, tassel_transform *pose);

#endif
