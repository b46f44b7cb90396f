/* How many chains and bones each part gets, and what they are called. */
#include "physics.h"
#include "rig/rigger.h"
#include "text/text.h"

#include <string.h>

enum { DCL_CHAINS = 6, DCL_BONES = 12, DCL_DEPTH = 6, RING_CHAINS = 16, MOST_PARTS = 64 };

/* Metres, on a person. */
static const float bone_length = 0.09F, chain_spacing = 0.08F;

static int32_t count_within(float wanted, int32_t least, int32_t most) {
    return (int32_t)fminf(fmaxf(wanted + 0.5F, (float)least), (float)most);
}

static void size_part(const rigger *rig, rig_part *part) {
    float unit = rig->anatomy.unit;
    bool is_dcl = rig->target == RIG_FOR_DCL;
    part->joint_count =
        1 + count_within(part->length / (bone_length * unit), part->shape == RIG_STRAND && part->loose ? 2 : 3,
                         is_dcl ? DCL_DEPTH - 1 : RIG_MOST_JOINTS - 1);
    if (part->shape == RIG_SHEET)
        part->chain_count = is_dcl ? 3 : count_within(part->width / (chain_spacing * unit) + 0.5F, 3, RING_CHAINS);
    else
        part->chain_count = part->shape == RIG_STRAND ? 1 : is_dcl ? 4 : RING_CHAINS;
}

/* A spare chain may yet get an end bone, unless its last bone moves nothing. */
static int32_t least_bones(const rigger *rig, const rig_part *part) {
    if (part->points)
        return 2 * part->chain_count;
    int32_t count = part->bone_count;
    for (int32_t i = 0; i < part->root_count; i++) {
        int32_t last = part->roots[i];
        while (rig->model->nodes[last].first_child >= 0)
            last = rig->model->nodes[last].first_child;
        count += rig->anatomy.areas[last] > 0;
    }
    return count;
}

static int32_t longest_unsettled(const rigger *rig, const bool *settled) {
    int32_t longest = -1;
    for (int32_t i = 0; i < rig->part_count; i++)
        if (!rig->parts[i].dropped && !settled[i] && (longest < 0 || rig->parts[i].length > rig->parts[longest].length))
            longest = i;
    return longest;
}

/* Keeps the longest parts that fit, and gives the bones that are left over. */
static int32_t admit_parts(rigger *rig, int32_t chains, int32_t bones) {
    bool *settled = TASSEL_NEW(rig->arena, bool, rig->part_count);
    int32_t left_out = 0, admitted = 0;
    for (int32_t i; settled && (i = longest_unsettled(rig, settled)) >= 0;) {
        const rig_part *part = &rig->parts[i];
        int32_t own_chains = part->points ? part->chain_count : part->root_count, own_bones = least_bones(rig, part);
        settled[i] = true;
        if (own_chains > chains || own_bones > bones || (part->points && admitted == MOST_PARTS)) {
            bool never_fits = !part->points && (own_chains > DCL_CHAINS || own_bones > DCL_BONES);
            if (never_fits)
                tassel_note(rig->notes,
                            "warning: %s already has %d bones in %d chain%s, and Decentraland allows %d bones in %d "
                            "chains; remove those bones and weight it to the body, and `rig` will add a set that fits",
                            part->name, own_bones, own_chains, own_chains == 1 ? "" : "s", DCL_BONES, DCL_CHAINS);
            tassel_rig_drop_part(rig, i);
            left_out += !never_fits;
            continue;
        }
        chains -= own_chains;
        bones -= own_bones;
        admitted += part->points != NULL;
    }
    if (left_out && rig->target == RIG_FOR_DCL)
        tassel_note(
            rig->notes,
            "warning: left %d part%s rigid, as Decentraland allows %d chains and %d bones; --part picks which to rig",
            left_out, left_out == 1 ? "" : "s", DCL_CHAINS, DCL_BONES);
    else if (left_out)
        tassel_note(rig->notes, "warning: rigged the longest %d parts and left %d rigid; --part picks which to rig",
                    MOST_PARTS, left_out);
    return bones;
}

/* Round by round, each part that wants another joint gets it if all that do can, so that twins stay alike. */
static void share_bones(rigger *rig, int32_t bones) {
    for (int32_t joints = 3; joints <= DCL_DEPTH; joints++) {
        for (int32_t i = 0; i < rig->part_count; i++)
            if (!rig->parts[i].dropped && rig->parts[i].joint_count >= joints)
                bones -= rig->parts[i].chain_count;
        for (int32_t i = 0; bones < 0 && i < rig->part_count; i++)
            if (rig->parts[i].joint_count >= joints)
                rig->parts[i].joint_count = joints - 1;
    }
}

static void fit_decentraland(rigger *rig) {
    int32_t chains = DCL_CHAINS, bones = DCL_BONES;
    for (int32_t i = 0; i < rig->model->node_count; i++) {
        const tassel_node *node = &rig->model->nodes[i];
        if (!tassel_is_spring_bone_name(node->name))
            continue;
        bool in_part = false;
        for (int32_t at = i; at >= 0 && !in_part; at = rig->model->nodes[at].parent)
            for (int32_t k = 0; k < rig->part_count; k++)
                for (int32_t r = 0; r < rig->parts[k].root_count; r++)
                    in_part |= rig->parts[k].roots[r] == at;
        bones -= !in_part;
        chains -= !in_part && (node->parent < 0 || !tassel_is_spring_bone_name(rig->model->nodes[node->parent].name));
    }
    share_bones(rig, admit_parts(rig, chains, bones));
}

static bool name_is_taken(const rigger *rig, const char *name, int32_t before) {
    for (int32_t i = 0; i < before; i++)
        if (!rig->parts[i].dropped && strcmp(rig->parts[i].name, name) == 0)
            return true;
    for (int32_t i = 0; i < rig->model->node_count; i++) {
        const char *other = rig->model->nodes[i].name;
        const char *rest = tassel_starts_with(other, name) ? other + strlen(name) : "";
        if (rest[0] == '_' && rest[1] && strchr("0123456789es", rest[1]))
            return true;
    }
    return false;
}

static void name_part(rigger *rig, int32_t index) {
    rig_part *part = &rig->parts[index];
    const rig_anatomy *anatomy = &rig->anatomy;
    const char *side = "";
    if (part->shape == RIG_STRAND && anatomy->upright) {
        float left = (rig->mesh.points[part->points[0]].x - tassel_anatomy_joint(anatomy, anatomy->hips).x) *
                     rig->model->front.z;
        side = fabsf(left) < 0.04F * anatomy->unit ? "" : left > 0 ? "Left" : "Right";
    }
    const char *name = tassel_arena_printf(rig->arena, "%s%s", side, part->name);
    for (int32_t number = 2; name && name_is_taken(rig, name, index); number++)
        name = tassel_arena_printf(rig->arena, "%s%s%d", side, part->name, number);
    part->name = name ? name : part->name;
}

void tassel_rig_plan(rigger *rig) {
    for (int32_t i = 0; i < rig->part_count; i++)
        if (rig->parts[i].points)
            size_part(rig, &rig->parts[i]);
    if (rig->target == RIG_FOR_DCL)
        fit_decentraland(rig);
    else
        admit_parts(rig, INT32_MAX, INT32_MAX);
    for (int32_t i = 0; i < rig->part_count; i++)
        if (rig->parts[i].points && !rig->parts[i].dropped)
            name_part(rig, i);
}
