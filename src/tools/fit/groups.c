/* Where each group is, what it can reach, and so which shapes it should hit. */
#include "fit/fitter.h"
#include "physics_values.h"
#include "solid/patches.h"

#include <string.h>

enum { GARMENT_PATCHES = 3000 };

static const float reach_margin = 1.15F;
static const float widest_swing = -0.25F; /* its cosine */
static const float slightly_inside = 0.002F;

static float between(tassel_vec3 a, tassel_vec3 b) {
    return tassel_vec3_length(tassel_vec3_sub(a, b));
}

static tassel_vec3 place_of(const fitter *f, int32_t bone) {
    return tassel_mat4_translation(&f->dressed.wearer.rest[bone]);
}

static void add_node(const fitter *f, fit_group *group, tassel_vec3 place, float along, bool is_near_root) {
    fit_node *node = TASSEL_PUSH(f->arena, group->nodes, group->node_count);
    if (node)
        *node = (fit_node){place, along, tassel_tree_winding(&f->tree, place) > 0.5F, is_near_root};
}

/* The middles of the edges to the two nearest chains, at one row. */
static void add_sideways(const fitter *f, const tassel_physics_chain *chain, int32_t row, float along) {
    const tassel_physics_layout *layout = &f->dressed.layout;
    tassel_vec3 place = place_of(f, chain->bones[row]), nearest[2] = {place, place};
    float distances[2] = {INFINITY, INFINITY};
    for (int32_t i = layout->first_chain[chain->group]; i < layout->first_chain[chain->group + 1]; i++) {
        const tassel_physics_chain *other = &layout->chains[i];
        int further = distances[1] > distances[0];
        if (other == chain || row >= other->bone_count ||
            between(place_of(f, other->bones[row]), place) >= distances[further])
            continue;
        nearest[further] = place_of(f, other->bones[row]);
        distances[further] = between(nearest[further], place);
    }
    /* At the edge of an open sheet, the second is no neighbour. */
    for (int i = 0; i < 2; i++)
        if (distances[i] < 1.6F * distances[!i])
            add_node(f, &f->groups[chain->group], tassel_vec3_lerp(place, nearest[i], 0.5F), along, false);
}

/* `lengths` holds each bone's distance from its group's root. */
static void survey_chain(const fitter *f, const tassel_physics_chain *chain, float *lengths) {
    const tassel_physics_group_entry *entry = &f->physics->groups[chain->group];
    fit_group *group = &f->groups[chain->group];
    bool is_sheet = tassel_solver_takes_roots(entry->def.solver);
    bool has_edges = group->radius->info.type == TASSEL_PARAM_CURVE;
    int32_t root = chain->bones[0], last = root;
    for (int32_t i = 0; i < chain->bone_count; i++) {
        int32_t parent = f->physics->model->nodes[last = chain->bones[i]].parent;
        if (i == 0 && (parent < 0 || f->dressed.layout.owner[parent] != chain->group))
            continue;
        lengths[last] = lengths[parent] + between(place_of(f, last), place_of(f, parent));
        add_node(f, group, place_of(f, last), lengths[last], false);
        bool is_first = lengths[parent] == 0;
        if (has_edges)
            add_node(f, group, tassel_vec3_lerp(place_of(f, parent), place_of(f, last), 0.5F),
                     (lengths[parent] + lengths[last]) / 2, is_first);
        if (has_edges && is_first)
            add_node(f, group, place_of(f, parent), 0, true);
        if (is_sheet)
            add_sideways(f, chain, i, lengths[last]);
    }
    while (lengths[root] > 0)
        root = f->physics->model->nodes[root].parent;
    fit_reach *reach = TASSEL_PUSH(f->arena, group->reaches, group->reach_count);
    if (reach)
        *reach =
            (fit_reach){place_of(f, root), tassel_vec3_normalize(tassel_vec3_sub(place_of(f, last), place_of(f, root))),
                        lengths[last] + entry->def.leaf_tail};
}

static float distance_to_chains(const fitter *f, int32_t group, tassel_vec3 point) {
    const tassel_physics_layout *layout = &f->dressed.layout;
    float nearest = INFINITY;
    for (int32_t i = layout->first_chain[group]; i < layout->first_chain[group + 1]; i++) {
        const int32_t *bones = layout->chains[i].bones;
        for (int32_t k = 1; k < layout->chains[i].bone_count; k++) {
            fit_capsule bone = {{place_of(f, bones[k - 1]), place_of(f, bones[k])}, {0, 0}};
            nearest = fminf(nearest, tassel_capsule_distance(&bone, point));
        }
    }
    return nearest;
}

/* A chain's radius stands for the mesh round it. A sheet collides as a surface, and keeps its thickness. */
static bool choose_radii(const fitter *f) {
    int32_t count = f->physics->group_count;
    tassel_patches patches;
    float(*sums)[2] = tassel_arena_allocate(f->arena, (size_t)count, sizeof *sums);
    if (!sums || !tassel_patches_make(&patches, f->arena, &f->garment, GARMENT_PATCHES))
        return false;
    for (const tassel_patch *patch = patches.items; patch < patches.items + patches.count; patch++) {
        int32_t group = f->garment.faces[patch->face].tag;
        sums[group][0] += patch->area * distance_to_chains(f, group, tassel_patch_middle(&f->garment, patch));
        sums[group][1] += patch->area;
    }
    for (int32_t i = 0; i < count; i++) {
        fit_group *group = &f->groups[i];
        if (!group->radius)
            continue;
        tassel_described values = tassel_group_values(&f->physics->groups[i]);
        float longest = 0, own = tassel_float_of(&values, group->radius);
        for (int32_t k = 0; k < group->reach_count; k++)
            longest = fmaxf(longest, group->reaches[k].length);
        float measured = sums[i][1] > 0 ? fminf(sums[i][0] / sums[i][1], longest / 5) : longest / 20;
        bool is_sheet = tassel_solver_takes_roots((tassel_solver)values.kind);
        group->wanted_radius = is_sheet ? own : fmaxf(own, measured);
    }
    return true;
}

bool tassel_fit_survey_groups(fitter *f) {
    const tassel_physics *physics = f->physics;
    const tassel_physics_layout *layout = &f->dressed.layout;
    f->groups = TASSEL_NEW(f->arena, fit_group, physics->group_count);
    float *lengths = TASSEL_NEW(f->arena, float, physics->model->node_count);
    if (!f->groups || !lengths)
        return false;
    for (int32_t i = 0; i < physics->group_count; i++) {
        fit_group *group = &f->groups[i];
        group->radius = tassel_radius_property(physics->groups[i].def.solver);
        group->anchor = physics->model->nodes[layout->chains[layout->first_chain[i]].bones[0]].parent;
        for (int32_t k = layout->first_chain[i]; group->radius && k < layout->first_chain[i + 1]; k++)
            survey_chain(f, &layout->chains[k], lengths);
        float furthest = 1e-9F;
        for (int32_t k = 0; k < group->node_count; k++)
            furthest = fmaxf(furthest, group->nodes[k].along);
        for (int32_t k = 0; k < group->node_count; k++)
            group->nodes[k].along /= furthest;
    }
    return choose_radii(f) && !f->arena->failed;
}

bool tassel_fit_reaches(const fit_group *group, tassel_vec3 point) {
    for (const fit_reach *reach = group->reaches; reach < group->reaches + group->reach_count; reach++) {
        tassel_vec3 way = tassel_vec3_sub(point, reach->root);
        float distance = tassel_vec3_length(way);
        if (distance < reach_margin * reach->length + group->wanted_radius &&
            tassel_vec3_dot(way, reach->way) > widest_swing * distance)
            return true;
    }
    return false;
}

static bool reaches_shape(const fit_group *group, const fit_capsule *capsule) {
    enum { STEPS = 8 };
    for (int32_t i = 0; i < group->reach_count; i++) {
        const fit_reach *reach = &group->reaches[i];
        tassel_vec3 middle = tassel_vec3_add(reach->root, tassel_vec3_scale(reach->way, reach->length / 2));
        for (int step = 0; step <= STEPS; step++) {
            float share = (float)step / STEPS;
            float radius = capsule->radii[0] + share * (capsule->radii[1] - capsule->radii[0]);
            tassel_vec3 centre = tassel_vec3_lerp(capsule->ends[0], capsule->ends[1], share);
            float toward = fminf(radius / fmaxf(between(centre, middle), 1e-9F), 1);
            if (tassel_fit_reaches(group, tassel_vec3_lerp(centre, middle, toward)))
                return true;
        }
    }
    return false;
}

/* A curve can give the nodes that start inside no radius, but their centres would still be pushed out. */
static bool starts_inside(const fit_group *group, const fit_capsule *capsule) {
    for (int32_t i = 0; i < group->node_count; i++)
        if (!group->nodes[i].is_near_root && tassel_capsule_distance(capsule, group->nodes[i].place) < -slightly_inside)
            return true;
    return false;
}

float tassel_fit_clearance(const fitter *f, const fit_group *group, const fit_node *node) {
    float nearest = INFINITY;
    for (int32_t i = 0; i < f->shape_count; i++)
        if (group->hits[i])
            nearest = fminf(nearest, tassel_capsule_distance(&f->shapes[i].capsule, node->place));
    return node->is_near_root && nearest < 0 ? INFINITY : fmaxf(nearest, 0);
}

/* Groups that hang from one bone hit the same shapes, so that they can share a layer. */
static void choose_shapes(const fitter *f, int32_t index, const bool *reached) {
    fit_group *group = &f->groups[index];
    for (int32_t other = 0; other < f->physics->group_count; other++)
        for (int32_t i = 0; f->groups[other].anchor == group->anchor && i < f->shape_count; i++)
            group->hits[i] |= reached[(size_t)other * (size_t)f->shape_count + (size_t)i];
    for (int32_t i = 0; i < f->shape_count; i++) {
        const fit_shape *shape = &f->shapes[i];
        if (!group->hits[i] || !starts_inside(group, &shape->capsule))
            continue;
        group->hits[i] = false;
        tassel_note(f->editor->notes, "%s: it starts inside %s, so it does not hit that collider",
                    tassel_physics_group_name(f->physics, index),
                    shape->bone < 0 ? "the body" : f->physics->model->nodes[shape->bone].name);
    }
}

static int32_t find_layer(fitter *f, int32_t index) {
    const fit_group *group = &f->groups[index];
    if (!memchr(group->hits, true, (size_t)f->shape_count))
        return -1;
    for (int32_t other = 0; other < index; other++)
        if (memcmp(f->groups[other].hits, group->hits, (size_t)f->shape_count) == 0)
            return f->groups[other].layer;
    return f->layer_count++;
}

bool tassel_fit_choose_layers(fitter *f) {
    int32_t count = f->physics->group_count;
    bool *reached = TASSEL_NEW(f->arena, bool, (size_t)count *(size_t)f->shape_count);
    for (int32_t i = 0; reached && i < count; i++)
        for (int32_t k = 0; k < f->shape_count; k++)
            reached[(size_t)i * (size_t)f->shape_count + (size_t)k] =
                f->dressed.choice.counted || reaches_shape(&f->groups[i], &f->shapes[k].capsule);
    for (int32_t i = 0; i < count; i++) {
        f->groups[i].hits = TASSEL_NEW(f->arena, bool, f->shape_count);
        if (!reached || !f->groups[i].hits)
            return false;
        if (f->groups[i].radius)
            choose_shapes(f, i, reached);
        f->groups[i].layer = find_layer(f, i);
    }
    return true;
}
