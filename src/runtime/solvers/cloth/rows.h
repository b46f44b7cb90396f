/* How a garment lies in memory.
 *
 * Its chains are columns, ordered so that neighbours are side by side, and the nodes at one depth are a row. Row 0 is
 * where the animation puts the first bones. The whole garment is one strand, alone in a batch of width 1, and the
 * kernel's lanes run along a row: so one character fills a vector.
 *
 * A line is one float for each column. It is padded to MAX_WIDTH on every instruction set, so that snapshots agree. */
#ifndef TASSEL_CLOTH_ROWS_H
#define TASSEL_CLOTH_ROWS_H

#include "../solver.h"
#include "../ties.h"

enum { CLOTH_MOST_COLUMNS = TASSEL_MAX_CLOTH_CHAINS };

enum cloth_header_row {
    CLOTH_BASE = ROW_SOLVER,        /* the strand's anchor at the last step; positions are relative to it */
    CLOTH_FLUTTER = CLOTH_BASE + 3, /* its phase, in turns */
    CLOTH_STILL,                    /* seconds for which nothing has moved it */
    CLOTH_LANDMARK,                 /* and where things stood when that began */
    CLOTH_THICKNESS,                /* from here, the table of parameters */
    CLOTH_FIRMNESS,
    CLOTH_DAMPING,
    CLOTH_STRETCH,
    CLOTH_BENDING,
    CLOTH_FRICTION,
    CLOTH_AIR,
    CLOTH_GRAVITY,
    CLOTH_MAX_SPEED = CLOTH_GRAVITY + 3,
    CLOTH_RATE,
    CLOTH_HEADER_ROWS
};

/* The lines of each row. The shape is where the animation alone would put a node. */
enum cloth_line {
    LINE_POSITION = 0, /* these four are motion, in world axes */
    LINE_DRIFT = 3,    /* velocity, less the shape's */
    LINE_SHAPE = 6,
    LINE_SHAPE_VELOCITY = 9,
    LINE_OFFSET = 12,         /* the shape, in the space of the column's anchor */
    LINE_EARLIER_OFFSET = 15, /* in LANES_ANIMATED, that of a frame ago */
    LINE_PARENT_TURN = 18,    /* the rotation of the bone's parent, in that space */
    LINE_LOCAL = 22,          /* the bone's animated rotation */
    LINE_WEIGHT = 26,         /* 0 at the top of its column, 1 at the hem */
    LINE_CURVES,              /* one for each curve from CLOTH_THICKNESS on */
    LINE_COUNT = LINE_CURVES + CLOTH_GRAVITY - CLOTH_THICKNESS
};

#define LINE_OF(curve) (LINE_CURVES + (curve)-CLOTH_THICKNESS)

/* Row 0 has no use for curves, so it keeps there each anchor's rotation and scale at the last step. */
enum { LINE_ANCHOR_TURN = LINE_CURVES, LINE_ANCHOR_SCALE = LINE_ANCHOR_TURN + 4 };

/* The working lines of each row, during one call. */
enum cloth_work_line {
    WORK_START = 0, /* where the node was when the step began */
    WORK_PUSH = 3,  /* an acceleration */
    WORK_NORMAL = 6,
    WORK_HANDED = 9, /* a move that a column hands to the next */
    WORK_OWN = 12,   /* ... and the one that it keeps */
    WORK_LENGTH = 15,
    WORK_SPAN,  /* to the node two rows up, squared */
    WORK_WIDTH, /* to the next column, squared */
    WORK_KEEP,
    WORK_PULL,
    WORK_PLANES, /* the host's: a normal and an offset for each */
    WORK_COUNT = WORK_PLANES + 4 * TASSEL_MAX_CONTACT_PLANES
};

typedef struct cloth_column {
    int32_t slot;         /* of its anchor, the parent of its first bone */
    uint16_t first_joint; /* in the strand */
    uint16_t node_count;  /* one more than it has joints */
} cloth_column;

typedef struct cloth_setup {
    int32_t column_count, row_count, line_size;
    bool closed;
    float length; /* of its longest column at rest, m */
    const cloth_column *columns;
    const float *node_counts, *next_counts; /* lines: of each column and the one after it; 0 where there is none */
} cloth_setup;

static inline float *cloth_line(const cloth_setup *setup, float *sheet, int row, int line) {
    return sheet + (size_t)(row * LINE_COUNT + line) * (size_t)setup->line_size;
}

static inline cell cloth_cell(const cloth_setup *setup, float *sheet, int row, int line, int column) {
    return (cell){cloth_line(setup, sheet, row, line) + column, (size_t)setup->line_size};
}

static inline cell cloth_work_cell(const cloth_setup *setup, float *work, int row, int line, int column) {
    return (cell){work + (size_t)(row * WORK_COUNT + line) * (size_t)setup->line_size + column,
                  (size_t)setup->line_size};
}

typedef struct cloth_node {
    int row, column;
} cloth_node;

/* Where a joint's own bone is. */
static inline cloth_node cloth_node_of(const cloth_setup *setup, int joint) {
    int column = setup->column_count - 1;
    while (setup->columns[column].first_joint > joint)
        column--;
    return (cloth_node){joint - setup->columns[column].first_joint, column};
}

/* A collider at the start and end of a call, relative to CLOTH_BASE. */
typedef struct cloth_collider {
    placed_collider from, to;
    float taper;        /* a capsule's far radius, less its near one */
    float longest_push; /* in one step. Cloth that starts deep inside is eased out, not thrown. */
    vec3 point, axis;   /* these three: a capsule's, as the present step leaves it */
    float axis_inverse;
} cloth_collider;

/* What the scalar side works out for the kernel. It opens the pass's scratch, and the working lines follow. */
typedef struct cloth_call {
    const slot_frames *anchors[CLOTH_MOST_COLUMNS];
    const cloth_setup *setup;
    const rig_joint *joints;
    cloth_collider *colliders;
    int collider_count;
    bool has_pushes, has_planes; /* WORK_PUSH and WORK_PLANES are filled in */
    float lag;                   /* of the call's end, as for frames_at */
    vec3 base, travel;           /* the new CLOTH_BASE, and the way to it from the old */
    float size;                  /* multiplies thickness and speed */
    float freedom;               /* see tremor.h */
    pin_list pins;
    bool centered;
    quat center_turn; /* which the state follows */
    vec3 wind;
    float flutter_phase, flutter_speed;
    float fastest_square; /* out */
} cloth_call;

enum { CLOTH_CALL_SIZE = (sizeof(cloth_call) + 63) / 64 * 64 };

static inline float *cloth_work(cloth_call *call) {
    return (float *)(void *)((char *)call + CLOTH_CALL_SIZE);
}

#endif
