/* Finds chains of bones that the body does not need, and gathers those that share a surface into cloth. */
#include "rig/rigger.h"

#include <assert.h>
#include <string.h>

enum { LEAST_CLOTH_CHAINS = 3 };

typedef struct spare_chain {
    int32_t root, tip, bone_count;
    float length, area;
    float reach; /* how far its skin gets from its root */
    bool named, chosen, forks;
    int32_t neighbours[2]; /* the first two chains whose skin its own joins, or -1 */
} spare_chain;

typedef struct survey {
    rigger *rig;
    spare_chain *chains;
    int32_t chain_count;
    int32_t *chain_of; /* for each node, or -1 */
    int32_t *sets;
} survey;

static spare_chain *chain_at(const survey *found, int32_t index) {
    assert(found->chains && index >= 0 && index < found->chain_count);
    return &found->chains[index];
}

static bool is_spare(const rigger *rig, int32_t node) {
    rig_role role = rig->anatomy.roles[node];
    return !rig->swinging[node] && (role == RIG_UNKNOWN || role == RIG_SWINGS ||
                                    ((role == RIG_FIXED || role == RIG_PROP) && rig->chosen_bones[node]));
}

/* Gives how many of a bone's children are bones, and the first. */
static int32_t child_bones(const rigger *rig, int32_t node, int32_t *first) {
    int32_t count = 0;
    for (int32_t child = rig->model->nodes[node].first_child; child >= 0; child = rig->model->nodes[child].next_sibling)
        if (rig->anatomy.roles[child] != RIG_NO_BONE && !count++)
            *first = child;
    return count;
}

static float bone_length(const rig_anatomy *anatomy, int32_t from, int32_t to) {
    return tassel_vec3_length(tassel_vec3_sub(tassel_anatomy_joint(anatomy, to), tassel_anatomy_joint(anatomy, from)));
}

/* A bone that only holds several chains, or has no length, starts none. */
static bool starts_chain(const rigger *rig, int32_t node) {
    int32_t child = -1, count = child_bones(rig, node, &child);
    return is_spare(rig, node) &&
           (count == 0 || (count == 1 && bone_length(&rig->anatomy, node, child) > 1e-3F * rig->anatomy.unit));
}

static void list_chains(survey *found) {
    const rigger *rig = found->rig;
    const tassel_model *model = rig->model;
    for (int32_t i = 0; i < model->node_count; i++) {
        int32_t node = model->order[i], parent = model->nodes[node].parent;
        int32_t index = parent < 0 || rig->anatomy.roles[node] == RIG_NO_BONE ? -1 : found->chain_of[parent];
        bool on_fixed = parent >= 0 && rig->anatomy.roles[parent] == RIG_FIXED &&
                        rig->anatomy.roles[node] == RIG_UNKNOWN && !rig->chosen_bones[node];
        if (index < 0 && !on_fixed && starts_chain(rig, node) &&
            TASSEL_PUSH(rig->arena, found->chains, found->chain_count)) {
            index = found->chain_count - 1;
            found->chains[index] = (spare_chain){node, node, .neighbours = {-1, -1}};
        }
        found->chain_of[node] = index;
        if (index < 0)
            continue;
        spare_chain *chain = chain_at(found, index);
        chain->bone_count++;
        chain->area += rig->anatomy.areas[node];
        chain->named |= rig->anatomy.roles[node] == RIG_SWINGS;
        chain->chosen |= rig->chosen_bones[node];
        chain->forks |= node != chain->root && parent != chain->tip;
        if (parent == chain->tip) {
            chain->length += bone_length(&rig->anatomy, parent, node);
            chain->tip = node;
        }
        /* What holds up a body bone, or swings already, is not spare. */
        if (rig->swinging[node] || rig->anatomy.carriers[node] == node)
            chain->length = NAN;
    }
}

static void meet(spare_chain *chain, int32_t other) {
    int slot = chain->neighbours[0] < 0 || chain->neighbours[0] == other ? 0 : 1;
    if (chain->neighbours[slot] < 0)
        chain->neighbours[slot] = other;
}

/* Whether a point is on the half of its chain that swings widely. */
static bool is_far_down(const survey *found, int32_t point) {
    const spare_chain *chain = chain_at(found, found->chain_of[found->rig->mesh.bones[point]]);
    tassel_vec3 root = tassel_anatomy_joint(&found->rig->anatomy, chain->root);
    return chain->bone_count > 1 && !chain->forks &&
           tassel_vec3_length(tassel_vec3_sub(found->rig->mesh.points[point], root)) > 0.5F * chain->length;
}

static void read_skin(survey *found) {
    const rigger *rig = found->rig;
    const tassel_welded *mesh = &rig->mesh;
    for (int32_t i = 0; i < 3 * mesh->face_count; i++) {
        const tassel_face *face = &mesh->faces[i / 3];
        int32_t point = face->corners[i % 3], next = face->corners[(i + 1) % 3];
        int32_t index = found->chain_of[mesh->bones[point]], other = found->chain_of[mesh->bones[next]];
        if (index < 0 || face->tag < 0)
            continue;
        spare_chain *chain = chain_at(found, index);
        tassel_vec3 root = tassel_anatomy_joint(&rig->anatomy, chain->root);
        chain->reach = fmaxf(chain->reach, tassel_vec3_length(tassel_vec3_sub(mesh->points[point], root)));
        chain->chosen |= rig->chosen_pieces[face->tag];
        if (other >= 0 && other != index && is_far_down(found, point) && is_far_down(found, next)) {
            tassel_sets_join(found->sets, index, other);
            meet(chain, other);
            meet(chain_at(found, other), index);
        }
    }
}

/* Why a lone chain should be left alone, or NULL. */
static const char *doubt_about(const rigger *rig, const spare_chain *chain) {
    if (chain->named)
        return NULL;
    if (tassel_anatomy_region(&rig->anatomy, chain->root) != RIG_TRUNK)
        return "it is on a limb";
    if (chain->bone_count < 2 || chain->reach < 0.08F * rig->anatomy.unit)
        return "it is short";
    /* A tube of this area and length would be wider than it is long. */
    return chain->area > 3 * chain->reach * chain->reach ? "its skin is wide for its length" : NULL;
}

/* What its roots' names start with. */
static const char *stem_of(rigger *rig, const rig_part *cloth) {
    const char *name = rig->model->nodes[cloth->roots[0]].name;
    size_t length = strcspn(name, "0123456789");
    for (int32_t i = 1; i < cloth->root_count; i++)
        while (strncmp(name, rig->model->nodes[cloth->roots[i]].name, length) != 0)
            length--;
    while (length && strchr("_.- ", name[length - 1]))
        length--;
    return length ? tassel_arena_substring(rig->arena, name, length) : "Cloth";
}

static void add_chain_to(const survey *found, rig_part *part, const spare_chain *chain) {
    if (TASSEL_PUSH(found->rig->arena, part->roots, part->root_count))
        part->roots[part->root_count - 1] = chain->root;
    part->anchor = found->rig->model->nodes[chain->root].parent;
    part->length = fmaxf(part->length, fmaxf(chain->length, chain->reach));
    part->bone_count += chain->bone_count;
}

static bool is_usable(const spare_chain *chain) {
    return !isnan(chain->length) && chain->area > 0;
}

/* Takes the chains of each cloth out of the list. */
static void add_cloths(survey *found, bool picking) {
    rigger *rig = found->rig;
    rig_part *cloths = TASSEL_NEW(rig->arena, rig_part, found->chain_count);
    int32_t *ends = TASSEL_NEW(rig->arena, int32_t, found->chain_count);
    bool *wanted = TASSEL_NEW(rig->arena, bool, found->chain_count);
    for (int32_t i = 0; cloths && ends && wanted && i < found->chain_count; i++) {
        const spare_chain *chain = &found->chains[i];
        int32_t set = tassel_set_of(found->sets, i);
        if (chain->neighbours[0] < 0 || !is_usable(chain))
            continue;
        add_chain_to(found, &cloths[set], chain);
        ends[set] += chain->neighbours[1] < 0;
        wanted[set] |= picking ? chain->chosen : chain->named || chain->length > 0.15F * rig->anatomy.unit;
    }
    for (int32_t i = 0; !rig->arena->failed && i < found->chain_count; i++) {
        int32_t set = tassel_set_of(found->sets, i);
        rig_part *cloth = &cloths[set];
        if (cloth->root_count < LEAST_CLOTH_CHAINS || !wanted[set])
            continue;
        found->chains[i].length = NAN;
        cloth->shape = ends[set] ? RIG_SHEET : RIG_RING;
        if (!cloth->name) {
            cloth->name = stem_of(rig, cloth);
            /* Layers of a dress may share a stem, and their groups may not share a name. */
            for (int32_t k = 0; cloth->name && k < rig->part_count; k++)
                if (strcmp(rig->parts[k].name, cloth->name) == 0)
                    cloth->name = rig->model->nodes[cloth->roots[0]].name;
            if (!cloth->name)
                return;
            tassel_rig_add_part(rig, cloth);
        }
    }
}

static void mark_swinging(rigger *rig, int32_t first_part) {
    const tassel_model *model = rig->model;
    for (int32_t i = first_part; i < rig->part_count; i++)
        for (int32_t k = 0; k < rig->parts[i].root_count; k++)
            rig->swinging[rig->parts[i].roots[k]] = true;
    for (int32_t i = 0; i < model->node_count; i++) {
        int32_t node = model->order[i], parent = model->nodes[node].parent;
        rig->swinging[node] |= parent >= 0 && rig->swinging[parent];
    }
    for (int32_t i = 0; i < rig->mesh.point_count; i++)
        rig->barred[i] |= rig->swinging[rig->mesh.bones[i]];
}

void tassel_rig_find_spare_bones(rigger *rig, rig_search search) {
    survey found = {rig, .chain_of = TASSEL_NEW(rig->arena, int32_t, rig->model->node_count),
                    .sets = TASSEL_NEW(rig->arena, int32_t, rig->model->node_count)};
    if (rig->arena->failed)
        return;
    list_chains(&found);
    for (int32_t i = 0; i < found.chain_count; i++)
        found.sets[i] = i;
    read_skin(&found);
    int32_t first_part = rig->part_count;
    bool picking = rig->options->part_count > 0 && rig->options->point_count == 0;
    add_cloths(&found, picking);
    for (int32_t i = 0; i < found.chain_count; i++) {
        const spare_chain *chain = &found.chains[i];
        const char *name = rig->model->nodes[chain->root].name, *doubt = doubt_about(rig, chain);
        /* A long part on one bone does better with a chain of its own. */
        bool is_rigid = chain->bone_count == 1 && !rig->chosen_bones[chain->root];
        if (!is_usable(chain) || is_rigid || (picking && !chain->chosen))
            continue;
        rig_part part = {.name = name};
        add_chain_to(&found, &part, chain);
        if (!doubt || search == RIG_ANYTHING || rig->chosen_bones[chain->root])
            tassel_rig_add_part(rig, &part);
        else if (chain->reach > 0.08F * rig->anatomy.unit)
            tassel_note(rig->notes, "warning: left the chain from %s alone, as %s; to rig it, name it with --part",
                        name, doubt);
    }
    mark_swinging(rig, first_part);
}
