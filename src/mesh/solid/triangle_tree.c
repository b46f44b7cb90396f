/* A tree of boxes. The inside test is the generalised winding number, in which a far box stands for all its faces. */
#include "triangle_tree.h"

enum { LEAF_FACES = 4, MAX_DEPTH = 64, CROWD_SAMPLES = 32 };

static const float far_in_radii = 2;
static const float whole_sphere = 12.566371F;

/* Its first child follows it. */
typedef struct tassel_tree_node {
    tassel_vec3 low, high;
    tassel_vec3 middle; /* of its faces, by area */
    tassel_vec3 facing; /* the sum of their area vectors */
    float area;
    int32_t first, count; /* faces */
    int32_t second_child; /* 0 in a leaf */
} node;

static float least(float a, float b) {
    return a < b ? a : b;
}

static float most(float a, float b) {
    return a > b ? a : b;
}

static void widen(node *box, tassel_vec3 low, tassel_vec3 high) {
    box->low = (tassel_vec3){least(box->low.x, low.x), least(box->low.y, low.y), least(box->low.z, low.z)};
    box->high = (tassel_vec3){most(box->high.x, high.x), most(box->high.y, high.y), most(box->high.z, high.z)};
}

static float along(tassel_vec3 v, int axis) {
    return axis == 0 ? v.x : (axis == 1 ? v.y : v.z);
}

/* Puts the median at count / 2, with nothing greater before it. */
static void split_at_median(tassel_face *faces, tassel_vec3 *middles, int32_t count, int axis) {
    int32_t low = 0, high = count - 1, wanted = count / 2;
    uint32_t random = 1;
    while (low < high) {
        random = random * 1664525U + 1013904223U;
        float pivot = along(middles[low + (int32_t)((random >> 4) % (uint32_t)(high - low + 1))], axis);
        int32_t i = low, j = high;
        while (i <= j) {
            while (along(middles[i], axis) < pivot)
                i++;
            while (along(middles[j], axis) > pivot)
                j--;
            if (i > j)
                break;
            tassel_face face = faces[i];
            tassel_vec3 middle = middles[i];
            faces[i] = faces[j];
            middles[i++] = middles[j];
            faces[j] = face;
            middles[j--] = middle;
        }
        if (j < wanted)
            low = i;
        if (wanted < i)
            high = j;
    }
}

static int32_t add_nodes(tassel_triangle_tree *tree, tassel_vec3 *middles, int32_t first, int32_t count) {
    int32_t index = tree->node_count++;
    node *box = &tree->nodes[index];
    *box = (node){.low = middles[first], .high = middles[first], .first = first, .count = count};
    if (count <= LEAF_FACES)
        return index;
    for (int32_t i = first; i < first + count; i++)
        widen(box, middles[i], middles[i]);
    tassel_vec3 size = tassel_vec3_sub(box->high, box->low);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : (size.y >= size.z ? 1 : 2);
    split_at_median(tree->faces + first, middles + first, count, axis);
    add_nodes(tree, middles, first, count / 2);
    box->second_child = add_nodes(tree, middles, first + count / 2, count - count / 2);
    return index;
}

bool tassel_tree_build(tassel_triangle_tree *tree, tassel_arena *arena, const tassel_vec3 *points, tassel_face *faces,
                       int32_t face_count) {
    *tree = (tassel_triangle_tree){points, faces, face_count, TASSEL_NEW(arena, node, face_count), 0};
    tassel_vec3 *middles = TASSEL_NEW(arena, tassel_vec3, face_count);
    if (!tree->nodes || !middles)
        return false;
    for (int32_t i = 0; i < face_count; i++)
        middles[i] = tassel_face_middle(points, &faces[i]);
    if (face_count > 0)
        add_nodes(tree, middles, 0, face_count);
    tassel_tree_refit(tree);
    return true;
}

static void refit_leaf(const tassel_triangle_tree *tree, node *leaf) {
    tassel_vec3 start = tree->points[tree->faces[leaf->first].corners[0]];
    node box = {.low = start, .high = start, .first = leaf->first, .count = leaf->count};
    for (const tassel_face *face = tree->faces + box.first; face < tree->faces + box.first + box.count; face++) {
        for (int i = 0; i < 3; i++)
            widen(&box, tree->points[face->corners[i]], tree->points[face->corners[i]]);
        tassel_vec3 facing = tassel_face_area(tree->points, face);
        float area = tassel_vec3_length(facing);
        box.facing = tassel_vec3_add(box.facing, facing);
        box.middle = tassel_vec3_add(box.middle, tassel_vec3_scale(tassel_face_middle(tree->points, face), area));
        box.area += area;
    }
    box.middle = box.area > 1e-30F ? tassel_vec3_scale(box.middle, 1 / box.area) : start;
    *leaf = box;
}

void tassel_tree_refit(tassel_triangle_tree *tree) {
    for (int32_t i = tree->node_count - 1; i >= 0; i--) {
        node *box = &tree->nodes[i];
        if (!box->second_child) {
            refit_leaf(tree, box);
            continue;
        }
        const node *a = box + 1, *b = &tree->nodes[box->second_child];
        box->low = a->low;
        box->high = a->high;
        widen(box, b->low, b->high);
        box->area = a->area + b->area;
        box->facing = tassel_vec3_add(a->facing, b->facing);
        box->middle = tassel_vec3_lerp(a->middle, b->middle, box->area > 0 ? b->area / box->area : 0);
    }
}

static float square_to_box(const node *box, tassel_vec3 p) {
    tassel_vec3 gap = {most(most(box->low.x - p.x, p.x - box->high.x), 0),
                       most(most(box->low.y - p.y, p.y - box->high.y), 0),
                       most(most(box->low.z - p.z, p.z - box->high.z), 0)};
    return tassel_vec3_dot(gap, gap);
}

static float square_between(tassel_vec3 a, tassel_vec3 b) {
    tassel_vec3 gap = tassel_vec3_sub(a, b);
    return tassel_vec3_dot(gap, gap);
}

/* `best->distance` is squared. The nearest point is on an edge that `p` lies beyond, or else straight below it. */
static void try_face(const tassel_triangle_tree *tree, int32_t index, tassel_vec3 p, tassel_nearest *best) {
    const tassel_face *face = &tree->faces[index];
    tassel_vec3 normal = tassel_face_area(tree->points, face);
    float normal_square = tassel_vec3_dot(normal, normal);
    float height = tassel_vec3_dot(normal, tassel_vec3_sub(p, tree->points[face->corners[0]]));
    if (height * height > best->distance * normal_square)
        return;
    bool over = true;
    for (int i = 0; i < 3; i++) {
        tassel_vec3 from = tree->points[face->corners[i]], to = tree->points[face->corners[(i + 1) % 3]];
        tassel_vec3 edge = tassel_vec3_sub(to, from), away = tassel_vec3_sub(p, from);
        if (normal_square > 0 && tassel_vec3_dot(tassel_vec3_cross(edge, away), normal) > 0)
            continue;
        over = false;
        float share = tassel_vec3_dot(away, edge) / most(tassel_vec3_dot(edge, edge), 1e-30F);
        tassel_vec3 point = tassel_vec3_lerp(from, to, least(most(share, 0), 1));
        if (square_between(point, p) < best->distance)
            *best = (tassel_nearest){index, square_between(point, p), point};
    }
    if (over) {
        float share = height / normal_square;
        *best = (tassel_nearest){index, height * share, tassel_vec3_sub(p, tassel_vec3_scale(normal, share))};
    }
}

tassel_nearest tassel_tree_nearest(const tassel_triangle_tree *tree, tassel_vec3 point, int32_t hint, float slack) {
    tassel_nearest best = {-1, INFINITY, point};
    if (hint >= 0)
        try_face(tree, hint, point, &best);
    struct pending {
        int32_t node;
        float square;
    } stack[MAX_DEPTH] = {{0, 0}};
    for (int depth = tree->node_count > 0; depth > 0;) {
        struct pending top = stack[--depth];
        const node *box = &tree->nodes[top.node];
        if (!(top.square * slack * slack < best.distance))
            continue;
        if (!box->second_child) {
            for (int32_t i = box->first; i < box->first + box->count; i++)
                try_face(tree, i, point, &best);
            continue;
        }
        struct pending a = {top.node + 1, square_to_box(box + 1, point)};
        struct pending b = {box->second_child, square_to_box(&tree->nodes[box->second_child], point)};
        stack[depth++] = a.square < b.square ? b : a;
        stack[depth++] = a.square < b.square ? a : b;
    }
    best.distance = sqrtf(best.distance);
    return best;
}

/* To 0.0001 radians, at a fraction of the C library's cost. */
static float rough_atan2(float y, float x) {
    float t = least(fabsf(x), fabsf(y)) / most(most(fabsf(x), fabsf(y)), 1e-30F);
    float angle = t * (0.99921F + t * t * (-0.32118F + t * t * (0.14626F - 0.03899F * t * t)));
    angle = fabsf(y) > fabsf(x) ? whole_sphere / 8 - angle : angle;
    return copysignf(x < 0 ? whole_sphere / 4 - angle : angle, y);
}

/* Van Oosterom and Strackee's formula. */
static float solid_angle(const tassel_vec3 *points, const tassel_face *face, tassel_vec3 from) {
    tassel_vec3 a = tassel_vec3_sub(points[face->corners[0]], from);
    tassel_vec3 b = tassel_vec3_sub(points[face->corners[1]], from);
    tassel_vec3 c = tassel_vec3_sub(points[face->corners[2]], from);
    float la = tassel_vec3_length(a), lb = tassel_vec3_length(b), lc = tassel_vec3_length(c);
    float below = la * lb * lc + tassel_vec3_dot(a, b) * lc + tassel_vec3_dot(b, c) * la + tassel_vec3_dot(c, a) * lb;
    return 2 * rough_atan2(tassel_vec3_dot(a, tassel_vec3_cross(b, c)), below);
}

/* Too near for the box to stand for its faces. */
static bool is_near(const node *box, float square_distance) {
    return 4 * square_distance <= far_in_radii * far_in_radii * square_between(box->low, box->high);
}

float tassel_tree_winding(const tassel_triangle_tree *tree, tassel_vec3 point) {
    float angle = 0;
    int32_t stack[MAX_DEPTH] = {0};
    for (int depth = tree->node_count > 0; depth > 0;) {
        int32_t index = stack[--depth];
        const node *box = &tree->nodes[index];
        tassel_vec3 way = tassel_vec3_sub(box->middle, point);
        float square = tassel_vec3_dot(way, way);
        if (!is_near(box, square)) {
            angle += tassel_vec3_dot(way, box->facing) / most(square * sqrtf(square), 1e-30F);
        } else if (box->second_child) {
            stack[depth++] = box->second_child;
            stack[depth++] = index + 1;
        } else {
            for (int32_t i = box->first; i < box->first + box->count; i++)
                angle += solid_angle(tree->points, &tree->faces[i], point);
        }
    }
    return fabsf(angle) / whole_sphere;
}

static int32_t count_near(const tassel_triangle_tree *tree, int32_t index, tassel_vec3 point) {
    const node *box = &tree->nodes[index];
    if (!is_near(box, square_between(box->middle, point)))
        return 0;
    return box->second_child ? count_near(tree, index + 1, point) + count_near(tree, box->second_child, point)
                             : box->count;
}

/* The first face of the leaf that has this much area before it. */
static int32_t face_after(const tassel_triangle_tree *tree, float area) {
    const node *box = tree->nodes;
    while (box->second_child) {
        bool is_past = area >= box[1].area;
        area -= is_past ? box[1].area : 0;
        box = is_past ? &tree->nodes[box->second_child] : box + 1;
    }
    return box->first;
}

int32_t tassel_tree_crowding(const tassel_triangle_tree *tree) {
    /* Spread both ways, so that neither one huge face nor many tiny ones hide a crowd. */
    int64_t by_area = 0, by_count = 0;
    for (int32_t i = 0; tree->face_count > 0 && i < CROWD_SAMPLES; i++) {
        double share = (i + 0.5) / CROWD_SAMPLES;
        const tassel_face *large = &tree->faces[face_after(tree, (float)share * tree->nodes->area)];
        by_area += count_near(tree, 0, tassel_face_middle(tree->points, large));
        by_count +=
            count_near(tree, 0, tassel_face_middle(tree->points, &tree->faces[(int32_t)(share * tree->face_count)]));
    }
    return (int32_t)((by_area > by_count ? by_area : by_count) / CROWD_SAMPLES);
}
