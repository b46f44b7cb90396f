/* Limbs are found by name where names say, and otherwise by shape: they are the largest mirrored pairs. */
#include "rig/anatomy.h"

enum { MOST_SIBLINGS = 256 };

static const float person_hips_to_head = 0.62F, person_height = 1.8F, hairstyle_height = 0.55F;

/* A bone with all below it. */
typedef struct branch {
    int32_t depth, tip; /* along its longest way to a leaf */
    float length, lowest, area;
} branch;

typedef struct reading {
    rig_anatomy *anatomy;
    const tassel_node *nodes;
    branch *branches;
    float ground, size;
} reading;

static bool is_body(rig_role role) {
    return role == RIG_TRUNK || role == RIG_LEG || role == RIG_ARM;
}

static void measure_branches(reading *read) {
    const rig_anatomy *anatomy = read->anatomy;
    for (int32_t i = 0; i < anatomy->model->node_count; i++)
        read->branches[i] = (branch){1, i, 0, tassel_anatomy_joint(anatomy, i).y, anatomy->areas[i]};
    read->ground = INFINITY;
    for (int32_t i = anatomy->model->node_count - 1; i >= 0; i--) {
        int32_t node = anatomy->model->order[i], parent = read->nodes[node].parent;
        if (anatomy->roles[node] == RIG_NO_BONE || parent < 0)
            continue;
        branch *own = &read->branches[node], *above = &read->branches[parent];
        float length = own->length + tassel_vec3_length(tassel_vec3_sub(tassel_anatomy_joint(anatomy, node),
                                                                        tassel_anatomy_joint(anatomy, parent)));
        if (length > above->length)
            *above = (branch){own->depth + 1, own->tip, length, above->lowest, above->area};
        above->lowest = fminf(above->lowest, own->lowest);
        above->area += own->area;
        read->ground = fminf(read->ground, own->lowest);
        read->size = fmaxf(read->size, own->length);
    }
}

static bool are_mirrored(const reading *read, int32_t parent, int32_t a, int32_t b) {
    const branch *one = &read->branches[a], *other = &read->branches[b];
    float middle = tassel_anatomy_joint(read->anatomy, parent).x;
    float left = tassel_anatomy_joint(read->anatomy, one->tip).x - middle;
    float right = tassel_anatomy_joint(read->anatomy, other->tip).x - middle;
    return read->anatomy->roles[a] == RIG_UNKNOWN && read->anatomy->roles[b] == RIG_UNKNOWN && one->depth >= 2 &&
           one->depth == other->depth && one->length > 0.15F * read->size &&
           fabsf(one->length - other->length) < 0.1F * one->length && left * right < 0 &&
           fabsf(left + right) < 0.5F * fabsf(left - right);
}

/* Of a bone's mirrored pairs of children, the one with most skin. */
static bool find_pair(const reading *read, int32_t parent, bool on_ground, int32_t pair[2]) {
    float most = -1;
    int32_t tried = 0;
    pair[0] = pair[1] = -1;
    for (int32_t a = read->nodes[parent].first_child; a >= 0 && tried++ < MOST_SIBLINGS;
         a = read->nodes[a].next_sibling)
        for (int32_t b = read->nodes[a].next_sibling; b >= 0; b = read->nodes[b].next_sibling) {
            const branch *limb = &read->branches[a];
            if (limb->area > most && are_mirrored(read, parent, a, b) &&
                (!on_ground || limb->lowest - read->ground < 0.12F * read->size)) {
                most = limb->area;
                pair[0] = a;
                pair[1] = b;
            }
        }
    return pair[0] >= 0;
}

static bool has_role(const rig_anatomy *anatomy, rig_role role) {
    for (int32_t i = 0; i < anatomy->model->node_count; i++)
        if (anatomy->roles[i] == role)
            return true;
    return false;
}

/* Gives the bone that they grow from, or -1. */
static int32_t find_limbs(const reading *read, rig_role role, int32_t not_on) {
    rig_anatomy *anatomy = read->anatomy;
    const tassel_model *model = anatomy->model;
    int32_t pair[2];
    for (int32_t i = 0; i < model->node_count; i++) {
        int32_t parent = model->order[i];
        /* Two tails on a head are no legs: legs come with something above them. */
        if (parent == not_on || tassel_name_has_word(read->nodes[parent].name, "head") ||
            !find_pair(read, parent, role == RIG_LEG, pair) ||
            (role == RIG_LEG &&
             (read->branches[parent].tip == read->branches[pair[0]].tip ||
              read->branches[pair[0]].length > 0.98F * read->size) &&
             read->branches[parent].area < 2.5F * read->branches[pair[0]].area))
            continue;
        anatomy->roles[pair[0]] = anatomy->roles[pair[1]] = role;
        for (int32_t k = i; k < model->node_count; k++) {
            int32_t node = model->order[k], above = read->nodes[node].parent;
            if (above >= 0 && anatomy->roles[above] == role && anatomy->roles[node] == RIG_UNKNOWN)
                anatomy->roles[node] = role;
        }
        return parent;
    }
    return -1;
}

/* From the chest, the bones that lead up and forward; the head is the one with most skin. */
static int32_t find_head(const reading *read, int32_t chest) {
    const rig_anatomy *anatomy = read->anatomy;
    tassel_vec3 ahead = tassel_vec3_add(anatomy->model->front, (tassel_vec3){0, 1.5F, 0});
    int32_t head = -1;
    for (int32_t at = chest; at >= 0;) {
        int32_t next = -1;
        for (int32_t child = read->nodes[at].first_child; child >= 0; child = read->nodes[child].next_sibling) {
            tassel_vec3 step = tassel_vec3_sub(tassel_anatomy_joint(anatomy, child), tassel_anatomy_joint(anatomy, at));
            if ((anatomy->roles[child] == RIG_UNKNOWN || anatomy->roles[child] == RIG_TRUNK) &&
                tassel_vec3_dot(step, ahead) > 0 &&
                (next < 0 || read->branches[child].area > read->branches[next].area))
                next = child;
        }
        if (next >= 0 && (head < 0 || anatomy->areas[next] >= anatomy->areas[head]))
            head = next;
        at = next;
    }
    return head;
}

static void read_names(rig_anatomy *anatomy) {
    const tassel_model *model = anatomy->model;
    for (int32_t i = 0; i < model->node_count; i++)
        anatomy->roles[i] = model->nodes[i].mesh >= 0 && !model->nodes[i].is_joint ? RIG_NO_BONE : RIG_UNKNOWN;
    for (int32_t i = 0; i < model->node_count; i++) {
        int32_t node = model->order[i], parent = model->nodes[node].parent;
        int32_t above = parent < 0 ? -1 : anatomy->bones[parent];
        bool is_bone = model->nodes[node].is_joint || (above >= 0 && anatomy->roles[node] != RIG_NO_BONE);
        anatomy->bones[node] = is_bone ? node : above;
        anatomy->roles[node] = is_bone ? tassel_role_by_name(model->nodes[node].name) : RIG_NO_BONE;
        if (anatomy->head < 0 && anatomy->roles[node] == RIG_TRUNK &&
            tassel_name_has_word(model->nodes[node].name, "head"))
            anatomy->head = node;
    }
    for (int32_t i = 0; i < model->humanoid_count; i++) {
        rig_role role = tassel_role_by_name(model->humanoid[i].name);
        anatomy->roles[model->humanoid[i].node] = role == RIG_UNKNOWN ? RIG_FIXED : role;
    }
    if (tassel_model_humanoid_bone(model, "head") >= 0)
        anatomy->head = tassel_model_humanoid_bone(model, "head");
}

/* All that a body bone grows from is body too, as is the top of a skeleton. */
static void close_roles(rig_anatomy *anatomy, const tassel_model *const *bodies, int32_t body_count) {
    const tassel_model *model = anatomy->model;
    for (int32_t i = model->node_count - 1; i >= 0; i--) {
        int32_t node = model->order[i], parent = model->nodes[node].parent;
        bool is_top = parent < 0 || anatomy->bones[parent] < 0;
        if (is_top && anatomy->roles[node] == RIG_UNKNOWN)
            anatomy->roles[node] = RIG_TRUNK;
        for (int32_t k = 0; k < body_count && anatomy->roles[node] == RIG_UNKNOWN; k++)
            if (tassel_map_get(&bodies[k]->node_names, model->nodes[node].name) >= 0)
                anatomy->roles[node] = RIG_FIXED;
        if (!is_top && is_body(anatomy->roles[node]) && anatomy->roles[parent] == RIG_UNKNOWN)
            anatomy->roles[parent] = RIG_TRUNK;
    }
    for (int32_t i = 0; i < model->node_count; i++) {
        int32_t node = model->order[i], parent = model->nodes[node].parent;
        int32_t above = parent < 0 ? -1 : anatomy->carriers[parent];
        if (anatomy->roles[node] == RIG_TRUNK && above >= 0)
            anatomy->roles[node] = anatomy->roles[above];
        anatomy->carriers[node] = is_body(anatomy->roles[node]) ? node : above;
    }
}

static void find_stance(const reading *read, const tassel_welded *mesh) {
    rig_anatomy *anatomy = read->anatomy;
    for (int32_t node = 0; node < anatomy->model->node_count; node++) {
        int32_t parent = read->nodes[node].parent;
        if (anatomy->roles[node] != RIG_LEG || parent < 0 || tassel_anatomy_region(anatomy, parent) != RIG_TRUNK)
            continue;
        int side = tassel_anatomy_joint(anatomy, read->branches[node].tip).x > tassel_anatomy_joint(anatomy, parent).x;
        if (anatomy->thighs[side] < 0 || read->branches[node].length > read->branches[anatomy->thighs[side]].length) {
            anatomy->thighs[side] = node;
            anatomy->feet[side] = read->branches[node].tip;
        }
    }
    tassel_vec3 extent = tassel_vec3_sub(mesh->high, mesh->low);
    float size = fmaxf(extent.y, fmaxf(extent.x, extent.z));
    anatomy->unit = size / (has_role(anatomy, RIG_LEG) ? person_height : hairstyle_height);
    if (anatomy->thighs[0] < 0 || anatomy->thighs[1] < 0 || anatomy->head < 0)
        return;
    int32_t hips = read->nodes[anatomy->thighs[0]].parent;
    /* Some skeletons give each thigh a hip bone of its own. */
    if (hips != read->nodes[anatomy->thighs[1]].parent && read->nodes[hips].parent >= 0)
        hips = read->nodes[hips].parent;
    tassel_vec3 thigh = tassel_anatomy_joint(anatomy, anatomy->thighs[0]);
    tassel_vec3 trunk = tassel_vec3_sub(tassel_anatomy_joint(anatomy, anatomy->head), thigh);
    float leg = thigh.y - tassel_anatomy_joint(anatomy, anatomy->feet[0]).y;
    anatomy->hips = hips;
    anatomy->upright = leg > 0 && trunk.y > 0.85F * tassel_vec3_length(trunk);
    anatomy->thigh_length = 0.47F * leg;
    if (anatomy->upright)
        anatomy->unit = (trunk.y + leg) / (person_hips_to_head + 0.97F);
}

void tassel_anatomy_read(rig_anatomy *anatomy, tassel_arena *arena, const tassel_model *model,
                         const tassel_welded *mesh, const tassel_model *const *bodies, int32_t body_count) {
    *anatomy = (rig_anatomy){model,
                             TASSEL_NEW(arena, tassel_mat4, model->node_count),
                             TASSEL_NEW(arena, rig_role, model->node_count),
                             TASSEL_NEW(arena, int32_t, model->node_count),
                             TASSEL_NEW(arena, int32_t, model->node_count),
                             TASSEL_NEW(arena, float, model->node_count),
                             .hips = -1,
                             .head = -1,
                             .thighs = {-1, -1}};
    reading read = {anatomy, model->nodes, .branches = TASSEL_NEW(arena, branch, model->node_count)};
    if (arena->failed)
        return;
    tassel_model_world_matrices(model, NULL, anatomy->world);
    for (int32_t i = 0; i < 3 * mesh->face_count; i++)
        anatomy->areas[mesh->bones[mesh->faces[i / 3].corners[i % 3]]] +=
            tassel_welded_area(mesh, &mesh->faces[i / 3]) / 3;
    read_names(anatomy);
    measure_branches(&read);
    if (!has_role(anatomy, RIG_LEG)) {
        int32_t hips = find_limbs(&read, RIG_LEG, -1);
        if (hips >= 0 && !has_role(anatomy, RIG_ARM))
            find_limbs(&read, RIG_ARM, hips);
    }
    for (int32_t i = 0; anatomy->head < 0 && i < model->node_count; i++)
        if (anatomy->roles[model->order[i]] == RIG_ARM) {
            anatomy->head = find_head(&read, model->nodes[model->order[i]].parent);
            break;
        }
    if (anatomy->head >= 0)
        anatomy->roles[anatomy->head] = RIG_TRUNK;
    close_roles(anatomy, bodies, body_count);
    find_stance(&read, mesh);
}

tassel_vec3 tassel_anatomy_axis(const rig_anatomy *anatomy, int32_t start, int32_t end, float height) {
    tassel_vec3 from = tassel_anatomy_joint(anatomy, end), nearest = from;
    for (int32_t at = end; at != start && anatomy->model->nodes[at].parent >= 0;) {
        at = anatomy->model->nodes[at].parent;
        tassel_vec3 to = tassel_anatomy_joint(anatomy, at);
        if ((from.y < height) != (to.y < height))
            return tassel_vec3_lerp(from, to, (height - from.y) / (to.y - from.y));
        if (fabsf(to.y - height) < fabsf(nearest.y - height))
            nearest = to;
        from = to;
    }
    return (tassel_vec3){nearest.x, height, nearest.z};
}
