#include "layout.h"

typedef struct walk {
    const tassel_node *nodes;
    tassel_arena *arena;
    tassel_physics_layout *layout;
    int32_t chain_count;
    int32_t *ignored_by; /* for each node: one more than the last group to ignore it */
    int32_t *branches;   /* a queue of bones that start a chain */
} walk;

static void add_chain(walk *w, tassel_physics_chain chain) {
    if (TASSEL_PUSH(w->arena, w->layout->chains, w->chain_count))
        w->layout->chains[w->chain_count - 1] = chain;
}

static void lay_out_tree(walk *w, const tassel_group_def *group, int32_t index) {
    tassel_physics_layout *layout = w->layout;
    for (int32_t i = 0; i < group->ignored_count; i++)
        w->ignored_by[group->ignored[i]] = index + 1;
    int32_t branch_count = 0;
    w->branches[branch_count++] = group->root;
    for (int32_t branch = 0; branch < branch_count; branch++) {
        int32_t *bones = NULL, count = 0;
        for (int32_t bone = w->branches[branch]; bone >= 0 && TASSEL_PUSH(w->arena, bones, count);
             bone = layout->aim[bone]) {
            bones[count - 1] = bone;
            if (layout->owner[bone] >= 0)
                break;
            layout->owner[bone] = index;
            for (int32_t child = w->nodes[bone].first_child; child >= 0; child = w->nodes[child].next_sibling) {
                if (w->ignored_by[child] == index + 1 || layout->owner[child] >= 0)
                    continue;
                if (layout->aim[bone] < 0)
                    layout->aim[bone] = child;
                else
                    w->branches[branch_count++] = child;
            }
        }
        add_chain(w, (tassel_physics_chain){index, bones, count});
    }
}

bool tassel_physics_lay_out(const tassel_physics *physics, tassel_arena *arena, tassel_physics_layout *layout) {
    int32_t node_count = physics->model->node_count;
    *layout = (tassel_physics_layout){.owner = TASSEL_NEW(arena, int32_t, node_count),
                                      .aim = TASSEL_NEW(arena, int32_t, node_count),
                                      .first_chain = TASSEL_NEW(arena, int32_t, physics->group_count + 1)};
    walk w = {physics->model->nodes,
              arena,
              layout,
              0,
              TASSEL_NEW(arena, int32_t, node_count),
              TASSEL_NEW(arena, int32_t, node_count)};
    if (!layout->owner || !layout->aim || !layout->first_chain || !w.ignored_by || !w.branches)
        return false;
    for (int32_t i = 0; i < node_count; i++)
        layout->owner[i] = layout->aim[i] = -1;
    for (int32_t i = 0; i < physics->group_count; i++) {
        const tassel_group_def *group = &physics->groups[i].def;
        for (int32_t k = 0; k < group->bone_count; k++)
            if (layout->owner[group->bones[k]] < 0)
                layout->owner[group->bones[k]] = i;
        if (group->bone_count)
            add_chain(&w, (tassel_physics_chain){i, group->bones, group->bone_count});
        else
            lay_out_tree(&w, group, i);
        layout->first_chain[i + 1] = w.chain_count;
    }
    return !arena->failed;
}
