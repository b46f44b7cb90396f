/* How strands lie in memory. A batch is up to `width` strands side by side, as rows of `width` floats,
 * so a kernel walks them all from root to tip at once with each parent still in registers. */
#ifndef TASSEL_SIMD_LANES_H
#define TASSEL_SIMD_LANES_H

#include "../rig/rig.h"

#include <assert.h>

enum { MAX_WIDTH = 16 };

typedef uint32_t lane_set; /* one bit a lane */

static inline int lowest_lane(lane_set lanes) {
#ifdef __GNUC__
    return __builtin_ctz(lanes);
#else
    int index = 0;
    while (!(lanes >> index & 1))
        index++;
    return index;
#endif
}

static inline int lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return __builtin_ctzll(bits);
#else
    return (uint32_t)bits ? lowest_lane((uint32_t)bits) : 32 + lowest_lane((uint32_t)(bits >> 32));
#endif
}

static inline int count_lanes(lane_set lanes) {
    lanes -= lanes >> 1 & 0x5555;
    lanes = (lanes & 0x3333) + (lanes >> 2 & 0x3333);
    lanes = (lanes + (lanes >> 4)) & 0x0F0F;
    return (int)((lanes + (lanes >> 8)) & 0x1F);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is a name to declare */
#define EACH_LANE(i, lanes)                                                                                            \
    for (lane_set left_##i = (lanes), i; left_##i && (i = (lane_set)lowest_lane(left_##i), 1); left_##i &= left_##i - 1)

/* NOLINTEND(bugprone-macro-parentheses) */

/* A bone at the last frame and at this one, in world axes, relative to its instance's origin. */
typedef struct slot_frames {
    frame before, now;
} slot_frames;

/* The first header rows and extra rows of every solver. */
enum common_header_row {
    ROW_CALM,                 /* seconds for which it has been slow */
    ROW_FORCE,                /* 3 */
    ROW_GUST = ROW_FORCE + 3, /* where its instance stands in the wind's pattern */
    ROW_WEIGHT,               /* the group's */
    ROW_REST_SIZE,            /* the scale of its anchor at which radii are as given */
    ROW_SCALE,                /* the size of the instance's scale */
    ROW_INERTIA,              /* the share of its center's motion that it feels */
    ROW_SOLVER
};
/* The rows of a batch's `center_rows`. */
enum center_row {
    CENTER_POSITION, /* these two: at the lane's last step */
    CENTER_ROTATION = CENTER_POSITION + 3,
    CENTER_VELOCITY = CENTER_ROTATION + 4, /* in the last frame, if that was a fast one; for the teleport guard */
    CENTER_ROWS = CENTER_VELOCITY + 3
};
enum common_extra_row { EXTRA_PUSH /* 3: a radial push on the joint's node */, EXTRA_SOLVER = EXTRA_PUSH + 3 };

enum lane_flag {
    LANES_USED,
    LANES_AWAKE,
    LANES_HELD,       /* sits this frame out */
    LANES_STILL,      /* teleported: its bones and colliders are read as they are now, all frame */
    LANES_ANIMATED,   /* a joint's animated rotation changed in this frame */
    LANES_FORCED,     /* ROW_FORCE holds a force that no step has used */
    LANES_FORCED_NOW, /* ... added since the last update, so more adds to it */
    LANES_PUSHED,     /* the same two for EXTRA_PUSH */
    LANES_PUSHED_NOW,
    LANES_WARMING,
    LANES_WAITING,    /* to warm, while others ease in */
    LANES_BLENDED,    /* its weight is not 1 */
    LANES_REFERENCED, /* it has a center */
    LANES_PINNED,     /* see lane_pins in solvers/ties.h */
    LANES_RIDING,     /* its instance's platform moved in this frame */
    LANES_COLLIDING,  /* it lists colliders or hits some layer */
    LANES_JAMMED,     /* it stays in contact, and nothing has disturbed it since that began */
    LANES_MUTED,      /* its group's weight is 0, and nothing is linked to it */
    LANES_HALVED,     /* these two: as its instance's flags of the same names */
    LANES_QUARTERED,
    LANE_FLAG_COUNT
};

/* All that a kernel may read of an instance. */
typedef struct instance_view {
    tassel_point origin; /* floats are relative to this; it follows the root in jumps, so that they stay small */
    const tassel_rig *rig;
    tassel_transform *sent;              /* every bone as the host last sent it */
    float origin_high[3], origin_low[3]; /* `origin` as a sum of two floats; gathers read on into `id` */
    tassel_instance id;
    struct instance_ties *ties; /* NULL until it needs any */
} instance_view;

typedef struct lane_owner {
    instance_view *view;
    int32_t max_steps;
    uint32_t layers;       /* in the rig's bits */
    uint32_t world_layers; /* the same, in the world's */
    uint16_t strand;
    unsigned rate : 15;
    unsigned newest : 1; /* its dependents step when it does, so they read its newest step */
} lane_owner;

/* A lane's own colliders in order: those its group lists, then the rig's that are on its layers. */
typedef struct lane_colliders {
    const collider_frames *all;
    const uint16_t *listed;
    uint64_t leading; /* a bit for each of the first that it meets, for as long as their indices rise and fit */
    unsigned count : 11, listed_count : 11;
    unsigned resume : 10; /* 1 + the cursor of next_collider after those; 0 if there are no more */
    uint32_t layers;
} lane_colliders;

static inline const collider_frames *next_collider(const lane_colliders *own, int32_t *cursor) {
    if (*cursor < own->listed_count)
        return own->all + own->listed[(*cursor)++];
    for (int32_t i = *cursor - own->listed_count; own->layers && i < own->count; i++) {
        if (own->all[i].layers & own->layers) {
            *cursor = own->listed_count + i + 1;
            return own->all + i;
        }
    }
    return NULL;
}

typedef struct batch {
    lane_set flags[LANE_FLAG_COUNT];
    lane_set stepped, calm; /* within one update: lanes that ran a step, and that were calm after their last */
    uint8_t solver, width;
    bool extended, linked;
    bool collides;        /* its lanes' rigs have colliders */
    bool centered;        /* ... and groups with a center */
    bool colliders_apart; /* `colliders` is a block of its own, added for an attachment */
    uint32_t hot_size;    /* the bytes of its block that a plain step reads */
    uint16_t depth, level;
    int16_t rate;                   /* of every lane, or 0 if they differ */
    int16_t joint_rows, extra_rows; /* for each joint */
    int16_t pace;                   /* rate and substeps as first placed, to keep like with like */
    int32_t fewest_max_steps;
    int32_t joint_total; /* over the used lanes */
    float *header, *joints, *extras;
    float *sheet; /* a solver's own memory, in a batch that holds one sheet */
    const slot_frames **anchors, **references;
    tassel_transform **poses, **link_poses;
    const tassel_transform **sent; /* unless its solver has masses */
    lane_colliders *colliders;     /* if `collides` */
    uint16_t *bones;               /* [depth][width] */
    uint16_t *joint_lanes;         /* [depth]: the lanes that are long enough to have each joint */
    uint16_t *parents;             /* [depth]: as in rig_joint, the same for every lane */
    lane_owner *owners;
    const slot_frames **centers; /* `references`, unless those are bearers */
    float *center_rows;          /* if `centered` */
} batch;

/* One strand, for scalar code. */
typedef struct lane {
    batch *batch;
    int index;
    struct instance *instance;
    const rig_strand *strand;
    const rig_group *group;
    const rig_joint *joints;
} lane;

/* One float of a row. Those of a vector or quaternion lie `stride` apart. */
typedef struct cell {
    float *at;
    size_t stride;
} cell;

static inline cell header_cell(const lane *l, int row) {
    return (cell){l->batch->header + (size_t)row * l->batch->width + l->index, l->batch->width};
}

static inline cell center_cell(const lane *l, int row) {
    assert(l->batch->centered);
    return (cell){l->batch->center_rows + (size_t)row * l->batch->width + l->index, l->batch->width};
}

static inline cell joint_cell(const lane *l, int joint, int row) {
    const batch *b = l->batch;
    assert(joint < b->depth && row < b->joint_rows);
    return (cell){b->joints + (size_t)(joint * b->joint_rows + row) * b->width + l->index, b->width};
}

static inline cell extra_cell(const lane *l, int joint, int row) {
    const batch *b = l->batch;
    assert(joint < b->depth && (row < b->extra_rows || !row));
    return (cell){b->extras + (size_t)(joint * b->extra_rows + row) * b->width + l->index, b->width};
}

static inline vec3 get_vec3(cell c) {
    return (vec3){c.at[0], c.at[c.stride], c.at[2 * c.stride]};
}
static inline quat get_quat(cell c) {
    return (quat){c.at[0], c.at[c.stride], c.at[2 * c.stride], c.at[3 * c.stride]};
}

static inline void set_vec3(cell c, vec3 v) {
    c.at[0] = v.x;
    c.at[c.stride] = v.y;
    c.at[2 * c.stride] = v.z;
}

static inline void set_quat(cell c, quat q) {
    set_vec3(c, (vec3){q.x, q.y, q.z});
    c.at[3 * c.stride] = q.w;
}

static inline bool lane_is(const lane *l, enum lane_flag flag) {
    return l->batch->flags[flag] >> l->index & 1;
}

static inline void lane_mark(const lane *l, enum lane_flag flag, bool on) {
    lane_set *set = &l->batch->flags[flag];
    *set = (*set & ~(1u << l->index)) | (lane_set)on << l->index;
}

#endif
