#include "cut_chains.h"
#include "../core/fail.h"

static void add_chain_joint(cutter *c, const chain_style *style, int32_t bone, int32_t tail) {
    if (c->status)
        return;
    tassel_cut_add_joint(c, bone, c->strand->joint_count - 1, tail);
    c->plan->roles[bone] |= BONE_TURNS;
    if (style->added)
        style->added(c, bone, tail);
}

static void claim_skipped(cutter *c, const chain_style *style, int32_t bone, int32_t tail) {
    int32_t above = cut_parent(c, tail);
    while (above >= 0 && above != bone && style->skips)
        above = cut_parent(c, above);
    if (!c->status && above != bone)
        c->status =
            tassel_runtime_fail(c->plan->error, TASSEL_ERROR_INVALID,
                                "group \"%s\": bone \"%s\" is not a child of \"%s\", which is listed before it; list "
                                "one chain from root to tip",
                                c->group->name, def_bone_name(c->plan->def, tail), def_bone_name(c->plan->def, bone));
    for (int32_t skipped = cut_parent(c, tail); !c->status && skipped != bone; skipped = cut_parent(c, skipped)) {
        tassel_cut_claim(c, skipped, false);
        c->plan->roles[skipped] |= BONE_TURNS | BONE_SHAPES;
        c->strand->extended = true;
    }
}

static void cut_list(cutter *c, const chain_style *style, const int32_t *bones, int32_t last) {
    if (last > 0 || style->last_bone_swings)
        tassel_cut_begin_strand(c, cut_parent(c, bones[0]), style->reference);
    for (int32_t i = 0; i <= last && !c->status; i++) {
        tassel_cut_list_bone(c, bones[i]);
        if (i < last) {
            claim_skipped(c, style, bones[i], bones[i + 1]);
            add_chain_joint(c, style, bones[i], bones[i + 1]);
        } else if (style->last_bone_swings) {
            add_chain_joint(c, style, bones[i],
                            style->last_bone_aims ? tassel_cut_first_child(c, bones[i]) : TASSEL_NO_BONE);
        }
    }
}

/* Each run of first children is a strand. */
static void cut_from_root(cutter *c, const chain_style *style) {
    int32_t *starts = c->plan->queue, start_count = 0;
    starts[start_count++] = tassel_whole_of(c->def, &tassel_group_root_bone);
    for (int32_t i = 0; i < start_count && !c->status; i++) {
        if (tassel_cut_first_child(c, starts[i]) >= 0 || style->last_bone_swings)
            tassel_cut_begin_strand(c, cut_parent(c, starts[i]), style->reference);
        for (int32_t bone = starts[i], tail; bone >= 0 && !c->status; bone = tail) {
            tail = tassel_cut_first_child(c, bone);
            tassel_cut_list_bone(c, bone);
            if (tail >= 0 || style->last_bone_swings)
                add_chain_joint(c, style, bone, tail);
            if (tail >= 0 && style->branches)
                for (int32_t other = tassel_cut_next_sibling(c, tail); other >= 0;
                     other = tassel_cut_next_sibling(c, other))
                    starts[start_count++] = other;
        }
    }
}

void tassel_cut_chains(cutter *c, const chain_style *style) {
    tassel_value list = tassel_value_of(c->def, &tassel_group_bones);
    if (list.whole)
        cut_list(c, style, list.items, list.whole - 1);
    else
        cut_from_root(c, style);
}
