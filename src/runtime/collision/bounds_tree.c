#include "bounds_tree.h"

#include <assert.h>

#define ENDLESS 1e30f

/* How much taller one child of a branch may be than the other. A stricter balance makes the boxes overlap more. */
enum { MOST_LEAN = 6 };

static int32_t taller(int32_t height, int32_t other) {
    return height > other ? height : other;
}

static void enclose(bounds_node *node, const bounds_node *a, const bounds_node *b) {
    node->low = (vec3){min_float(a->low.x, b->low.x), min_float(a->low.y, b->low.y), min_float(a->low.z, b->low.z)};
    node->high =
        (vec3){max_float(a->high.x, b->high.x), max_float(a->high.y, b->high.y), max_float(a->high.z, b->high.z)};
}

static float girth(const bounds_node *node) {
    vec3 size = vec3_sub(node->high, node->low);
    return size.x + size.y + size.z;
}

static float joint_girth(const bounds_node *a, const bounds_node *b) {
    bounds_node both;
    enclose(&both, a, b);
    return girth(&both);
}

static void join(bounds_node *nodes, int32_t branch, int32_t first, int32_t second) {
    bounds_node *node = &nodes[branch], *a = &nodes[first], *b = &nodes[second];
    node->children[0] = first;
    node->children[1] = second;
    a->parent = b->parent = branch;
    enclose(node, a, b);
    node->sweep = max_float(a->sweep, b->sweep);
    node->height = 1 + taller(a->height, b->height);
}

static int32_t lean(int32_t height, int32_t other) {
    return height > other ? height - other : other - height;
}

/* Works a branch out again. One child may trade places with a half of the other: to keep the tree from leaning, or else
 * if that makes the boxes smaller. */
static void balance(bounds_node *nodes, int32_t branch) {
    int32_t children[2] = {nodes[branch].children[0], nodes[branch].children[1]};
    int32_t heights[2] = {nodes[children[0]].height, nodes[children[1]].height};
    bool leans = lean(heights[0], heights[1]) > MOST_LEAN;
    int best = -1;
    float best_gain = 0;
    for (int trade = 0; trade < 4; trade++) {
        const bounds_node *parent = &nodes[children[trade / 2]], *sinking = &nodes[children[!(trade / 2)]];
        if (parent->height == 1)
            continue;
        const bounds_node *rising = &nodes[parent->children[trade % 2]];
        const bounds_node *staying = &nodes[parent->children[!(trade % 2)]];
        int32_t height = 1 + taller(staying->height, sinking->height);
        if (lean(staying->height, sinking->height) > MOST_LEAN || lean(height, rising->height) > MOST_LEAN)
            continue;
        /* A branch's height may change by one at most, or those above could lean too far to mend. */
        int32_t change = taller(height, rising->height) - taller(heights[0], heights[1]);
        float gain = girth(parent) - joint_girth(staying, sinking);
        if (leans ? change <= 0 && (best < 0 || gain > best_gain) : change == 0 && gain > best_gain)
            best = trade, best_gain = gain;
    }
    assert(best >= 0 || !leans);
    if (best >= 0) {
        int32_t parent = children[best / 2], rising = nodes[parent].children[best % 2];
        join(nodes, parent, nodes[parent].children[!(best % 2)], children[!(best / 2)]);
        children[!(best / 2)] = rising;
    }
    join(nodes, branch, children[0], children[1]);
}

static bool holds(const bounds_node *outer, const bounds_node *inner) {
    return outer->low.x <= inner->low.x && outer->low.y <= inner->low.y && outer->low.z <= inner->low.z &&
           outer->high.x >= inner->high.x && outer->high.y >= inner->high.y && outer->high.z >= inner->high.z;
}

/* Puts `node` where `old` was below `parent`, and repairs all above. */
static void replace(bounds_tree *tree, int32_t parent, int32_t old, int32_t node) {
    bounds_node *nodes = tree->nodes;
    nodes[node].parent = parent;
    int32_t *places = parent ? nodes[parent].children : tree->roots;
    places[places[1] == old] = node;
    for (; parent; parent = nodes[parent].parent) {
        bounds_node was = nodes[parent], *now = &nodes[parent];
        balance(nodes, parent);
        if (was.height == now->height && was.sweep == now->sweep && holds(&was, now) && holds(now, &was))
            return;
    }
}

/* What the boxes below would grow by, at the least, if the leaf went there. */
static float cost_below(const bounds_node *node, const bounds_node *leaf) {
    return joint_girth(node, leaf) - (node->height > 1 ? girth(node) : 0);
}

static void insert(bounds_tree *tree, int32_t leaf, bool endless) {
    bounds_node *nodes = tree->nodes;
    int32_t at = tree->roots[endless];
    if (!at) {
        tree->roots[endless] = leaf;
        return;
    }
    while (nodes[at].height > 1) {
        const bounds_node *a = &nodes[nodes[at].children[0]], *b = &nodes[nodes[at].children[1]];
        float first = cost_below(a, &nodes[leaf]), second = cost_below(b, &nodes[leaf]);
        at = nodes[at].children[first != second ? second < first : girth(b) < girth(a)];
    }
    int32_t branch = tree->first_unused ? tree->first_unused : 2 * ++tree->branch_count, parent = nodes[at].parent;
    if (tree->first_unused)
        tree->first_unused = nodes[branch].parent;
    join(nodes, branch, at, leaf);
    replace(tree, parent, at, branch);
}

void tassel_tree_remove(bounds_tree *tree, int32_t collider) {
    bounds_node *nodes = tree->nodes;
    int32_t leaf = leaf_of(collider), branch = nodes[leaf].parent;
    if (!nodes[leaf].height)
        return;
    nodes[leaf].height = 0;
    if (!branch) {
        replace(tree, 0, leaf, 0);
        return;
    }
    replace(tree, nodes[branch].parent, branch, nodes[branch].children[nodes[branch].children[0] == leaf]);
    nodes[branch].parent = tree->first_unused;
    tree->first_unused = branch;
}

static bounds_node leaf_about(vec3 center, float radius, float sweep) {
    vec3 half = {radius, radius, radius};
    return (bounds_node){vec3_sub(center, half), vec3_add(center, half), sweep, .height = 1};
}

static void set_sweep(bounds_node *nodes, int32_t at, float sweep) {
    while (nodes[at].sweep != sweep) {
        nodes[at].sweep = sweep;
        if (!(at = nodes[at].parent))
            return;
        sweep = max_float(nodes[nodes[at].children[0]].sweep, nodes[nodes[at].children[1]].sweep);
    }
}

void tassel_tree_put(bounds_tree *tree, int32_t collider, vec3 center, float radius, float slack, float sweep) {
    bool endless = !(radius + slack < ENDLESS && vec3_dot(center, center) < ENDLESS);
    if (endless)
        center = (vec3){0, 0, 0}, radius = ENDLESS, slack = 0;
    bounds_node *leaf = &tree->nodes[leaf_of(collider)], tight = leaf_about(center, radius, sweep);
    if (leaf->height && holds(leaf, &tight) && girth(leaf) <= 12 * (radius + slack)) {
        if (sweep > leaf->sweep || 4 * sweep < leaf->sweep)
            set_sweep(tree->nodes, leaf_of(collider), 1.5f * sweep);
        return;
    }
    tassel_tree_remove(tree, collider);
    *leaf = leaf_about(center, radius + slack, 1.5f * sweep);
    insert(tree, leaf_of(collider), endless);
    assert(tree->nodes[tree->roots[endless]].height < TREE_STACK - TREE_ROOTS);
}
