#include "surface.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

static const float least_swing = 0.02F;   /* of a triangle's weight; less is a stray brush stroke */
static const float garment_share = 0.33F; /* of an island's area */
static const float weld_cell = 1e-4F;
static const float largest_cell = 0.05F; /* of a surface's size, when it is coarsened */

typedef struct gathering {
    tassel_surface all;
    const tassel_wearer *wearer;
    const tassel_surface_choice *choice;
    tassel_face *garment_faces, *body_faces;
    int32_t garment_count, body_count;
    int32_t *islands;  /* for each vertex, another of its island; the island's first points to itself */
    float (*areas)[2]; /* for each island's first vertex: all of it, and what swings */
    bool counting;
} gathering;

static tassel_surface_vertex bind_vertex(const tassel_primitive *primitive, int32_t index, int32_t first_joint,
                                         int32_t joint_count) {
    tassel_surface_vertex vertex = {primitive->positions[index], {first_joint}, {0}};
    size_t first = (size_t)index * (size_t)primitive->influences;
    for (size_t i = first; joint_count > 0 && i < first + (size_t)primitive->influences; i++) {
        float weight = primitive->weights[i];
        if (primitive->joints[i] >= joint_count || !(weight > vertex.weights[3]) || !isfinite(weight))
            continue;
        int place = 3;
        for (; place > 0 && vertex.weights[place - 1] < weight; place--) {
            vertex.weights[place] = vertex.weights[place - 1];
            vertex.joints[place] = vertex.joints[place - 1];
        }
        vertex.weights[place] = weight;
        vertex.joints[place] = first_joint + primitive->joints[i];
    }
    if (vertex.weights[0] == 0)
        vertex.weights[0] = 1;
    float sum = vertex.weights[0] + vertex.weights[1] + vertex.weights[2] + vertex.weights[3];
    for (int i = 0; i < 4; i++)
        vertex.weights[i] /= sum;
    return vertex;
}

static int32_t island_of(int32_t *islands, int32_t vertex) {
    while (islands[vertex] != vertex)
        vertex = islands[vertex] = islands[islands[vertex]];
    return vertex;
}

static void join(int32_t *islands, int32_t a, int32_t b) {
    a = island_of(islands, a);
    b = island_of(islands, b);
    islands[a < b ? b : a] = a < b ? a : b;
}

typedef struct placed_vertex {
    float cell[3];
    int32_t joint;
    int32_t vertex;
} placed_vertex;

static int by_cell(const void *a, const void *b) {
    return memcmp(a, b, offsetof(placed_vertex, vertex));
}

static placed_vertex place_vertex(tassel_vec3 point, float cell, int32_t joint, int32_t vertex) {
    tassel_vec3 p = tassel_vec3_scale(point, 1 / cell);
    return (placed_vertex){{floorf(p.x + 0.5F), floorf(p.y + 0.5F), floorf(p.z + 0.5F)}, joint, vertex};
}

/* Joins the vertices that a seam has split. */
static bool weld(gathering *g, int32_t first, int32_t count) {
    const tassel_allocator *allocator = &g->wearer->models[0]->allocator;
    placed_vertex *placed = tassel_allocate(allocator, (size_t)count * sizeof *placed);
    if (!placed)
        return false;
    for (int32_t i = 0; i < count; i++)
        placed[i] = place_vertex(g->all.points[first + i], weld_cell, 0, first + i);
    qsort(placed, (size_t)count, sizeof *placed, by_cell);
    for (int32_t i = 1; i < count; i++)
        if (by_cell(&placed[i - 1], &placed[i]) == 0)
            join(g->islands, placed[i - 1].vertex, placed[i].vertex);
    tassel_release(allocator, placed, (size_t)count * sizeof *placed);
    return true;
}

/* The label with the most weight on a face, where a bone's label is `labels[bone]`, or itself with NULL. -1 if the
 * labelled bones have next to none. */
static int32_t heaviest(const gathering *g, const tassel_face *face, const int32_t *labels) {
    int32_t found[12], count = 0, best = 0;
    float weights[12] = {0}, total = 0;
    for (int corner = 0; corner < 3; corner++) {
        const tassel_surface_vertex *vertex = &g->all.vertices[face->corners[corner]];
        for (int i = 0; i < 4 && vertex->weights[i] > 0; i++) {
            int32_t bone = g->all.joints[vertex->joints[i]].bone, label = labels ? labels[bone] : bone, at = 0;
            if (label < 0)
                continue;
            while (at < count && found[at] != label)
                at++;
            found[at] = label;
            count += at == count;
            weights[at] += vertex->weights[i];
            total += vertex->weights[i];
            best = weights[at] > weights[best] ? at : best;
        }
    }
    return count > 0 && total > 3 * least_swing ? found[best] : -1;
}

static bool is_mirrored(const tassel_mat4 *a) {
    const float *m = a->m;
    tassel_vec3 z = tassel_vec3_cross((tassel_vec3){m[0], m[1], m[2]}, (tassel_vec3){m[4], m[5], m[6]});
    return tassel_vec3_dot(z, (tassel_vec3){m[8], m[9], m[10]}) < 0;
}

static void add_faces(gathering *g, int32_t source, const tassel_primitive *primitive, int32_t first_vertex) {
    int32_t first_face = g->body_count;
    for (const uint32_t *at = primitive->indices; at + 3 <= primitive->indices + primitive->index_count; at += 3) {
        int32_t a = first_vertex + (int32_t)at[0], b = first_vertex + (int32_t)at[1], c = first_vertex + (int32_t)at[2];
        bool mirrored = is_mirrored(&g->all.joints[g->all.vertices[a].joints[0]].posed);
        tassel_face face = {{a, mirrored ? c : b, mirrored ? b : c}, -1};
        float area = tassel_vec3_length(tassel_face_area(g->all.points, &face));
        if (!(area > 0 && isfinite(area)))
            continue;
        face.tag = source == 0 ? heaviest(g, &face, g->choice->groups) : -1;
        join(g->islands, a, b);
        join(g->islands, a, c);
        g->areas[a][0] += area;
        if (face.tag >= 0) {
            g->areas[a][1] += area;
            g->garment_faces[g->garment_count++] = face;
        } else if (source > 0 || g->wearer->model_count == 1) {
            g->body_faces[g->body_count++] = face;
        }
    }
    for (int32_t i = first_vertex; i < g->all.vertex_count; i++) {
        int32_t island = island_of(g->islands, i);
        for (int k = 0; k < 2 && island != i; k++)
            g->areas[island][k] += g->areas[i][k];
    }
    int32_t end = g->body_count;
    g->body_count = first_face;
    for (int32_t i = first_face; i < end; i++) {
        tassel_face face = g->body_faces[i];
        const float *areas = g->areas[island_of(g->islands, face.corners[0])];
        face.tag = heaviest(g, &face, NULL);
        if (face.tag >= 0 && areas[1] < garment_share * areas[0] &&
            (!g->choice->counted || g->choice->counted[face.tag]))
            g->body_faces[g->body_count++] = face;
    }
}

static void add_joint(gathering *g, int32_t bone, tassel_mat4 inverse_bind) {
    if (!g->counting)
        g->all.joints[g->all.joint_count] =
            (tassel_surface_joint){bone, inverse_bind, tassel_mat4_mul(&g->wearer->rest[bone], &inverse_bind)};
    g->all.joint_count++;
}

static bool add_primitive(gathering *g, int32_t source, const tassel_primitive *primitive, int32_t first_joint,
                          int32_t joint_count) {
    int32_t first = g->all.vertex_count;
    if (primitive->vertex_count > INT32_MAX - first || primitive->index_count / 3 > INT32_MAX - g->all.face_count)
        return false;
    g->all.vertex_count += primitive->vertex_count;
    g->all.face_count += primitive->index_count / 3;
    if (g->counting)
        return true;
    for (int32_t i = first; i < g->all.vertex_count; i++) {
        g->all.vertices[i] = bind_vertex(primitive, i - first, first_joint, joint_count);
        g->all.points[i] = tassel_surface_skin(&g->all, &g->all.vertices[i]);
        g->islands[i] = i;
    }
    if (source == 0 && !weld(g, first, primitive->vertex_count))
        return false;
    add_faces(g, source, primitive, first);
    return true;
}

/* A joint for each node, for the meshes that have no skin, and then each skin's. */
static bool add_model(gathering *g, tassel_arena *arena, int32_t source) {
    const tassel_model *model = g->wearer->models[source];
    int32_t first_bone = g->wearer->first_bone[source], first_joint = g->all.joint_count;
    int32_t *skin_starts = TASSEL_NEW(arena, int32_t, model->skin_count);
    if (!skin_starts)
        return false;
    for (int32_t i = 0; i < model->node_count; i++)
        add_joint(g, first_bone + i, tassel_mat4_identity());
    for (int32_t i = 0; i < model->skin_count; i++) {
        skin_starts[i] = g->all.joint_count;
        for (int32_t j = 0; j < model->skins[i].joint_count; j++)
            add_joint(g, first_bone + model->skins[i].joints[j], model->skins[i].inverse_binds[j]);
    }
    for (int32_t i = 0; i < model->node_count; i++) {
        const tassel_node *node = &model->nodes[i];
        for (int32_t j = 0; node->mesh >= 0 && !node->hidden && j < model->meshes[node->mesh].primitive_count; j++) {
            const tassel_primitive *primitive = &model->meshes[node->mesh].primitives[j];
            int32_t joints = node->skin >= 0 && primitive->influences > 0 ? model->skins[node->skin].joint_count : 0;
            if (primitive->index_count >= 3 &&
                !add_primitive(g, source, primitive, joints ? skin_starts[node->skin] : first_joint + i, joints))
                return false;
        }
    }
    return true;
}

static bool add_models(gathering *g, tassel_arena *arena) {
    g->all.joint_count = g->all.vertex_count = g->all.face_count = 0;
    for (int32_t i = 0; i < g->wearer->model_count; i++)
        if (!add_model(g, arena, i))
            return false;
    return true;
}

/* Just the vertices that the faces use. */
static bool take_part(const gathering *g, const tassel_face *faces, int32_t count, tassel_arena *arena,
                      tassel_surface *part) {
    int32_t *places = memset(g->islands, 0, (size_t)g->all.vertex_count * sizeof *places);
    *part = (tassel_surface){.joint_count = g->all.joint_count, .face_count = count};
    for (int32_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            if (!places[faces[i].corners[k]])
                places[faces[i].corners[k]] = ++part->vertex_count;
    part->joints = tassel_arena_copy(arena, g->all.joints, (size_t)part->joint_count, sizeof *part->joints);
    part->faces = tassel_arena_copy(arena, faces, (size_t)count, sizeof *faces);
    part->vertices = TASSEL_NEW(arena, tassel_surface_vertex, part->vertex_count);
    part->points = TASSEL_NEW(arena, tassel_vec3, part->vertex_count);
    if (arena->failed)
        return false;
    for (int32_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            part->faces[i].corners[k] = places[faces[i].corners[k]] - 1;
    for (int32_t i = 0; i < g->all.vertex_count; i++) {
        if (places[i]) {
            part->vertices[places[i] - 1] = g->all.vertices[i];
            part->points[places[i] - 1] = g->all.points[i];
        }
    }
    return true;
}

bool tassel_surfaces_make(tassel_surface *garment, tassel_surface *body, tassel_arena *arena,
                          const tassel_wearer *wearer, const tassel_surface_choice *choice) {
    tassel_arena scratch = tassel_arena_make(&arena->allocator);
    gathering g = {.wearer = wearer, .choice = choice, .counting = true};
    bool made = add_models(&g, &scratch);
    if (made) {
        g.counting = false;
        g.all.joints = TASSEL_NEW(&scratch, tassel_surface_joint, g.all.joint_count);
        g.all.vertices = TASSEL_NEW(&scratch, tassel_surface_vertex, g.all.vertex_count);
        g.all.points = TASSEL_NEW(&scratch, tassel_vec3, g.all.vertex_count);
        g.islands = TASSEL_NEW(&scratch, int32_t, g.all.vertex_count);
        g.areas = tassel_arena_allocate(&scratch, (size_t)g.all.vertex_count, sizeof *g.areas);
        g.garment_faces = TASSEL_NEW(&scratch, tassel_face, g.all.face_count);
        g.body_faces = TASSEL_NEW(&scratch, tassel_face, g.all.face_count);
    }
    made = made && !scratch.failed && add_models(&g, &scratch) &&
           take_part(&g, g.garment_faces, g.garment_count, arena, garment) &&
           take_part(&g, g.body_faces, g.body_count, arena, body);
    tassel_arena_free(&scratch);
    return made;
}

bool tassel_surface_coarsen(tassel_surface *surface, tassel_arena *arena, int32_t face_count) {
    if (surface->face_count <= face_count)
        return true;
    double area = 0;
    for (int32_t i = 0; i < surface->face_count; i++)
        area += tassel_vec3_length(tassel_face_area(surface->points, &surface->faces[i]));
    tassel_vec3 low = surface->points[0], high = low;
    for (int32_t i = 1; i < surface->vertex_count; i++) {
        low = tassel_vec3_min(low, surface->points[i]);
        high = tassel_vec3_max(high, surface->points[i]);
    }
    /* A tangle has so much area that all of it would fall into one cell, and vanish. */
    float cell =
        fminf((float)sqrt(2 * area / face_count), largest_cell * tassel_vec3_length(tassel_vec3_sub(high, low)));
    gathering g = {.all = *surface, .islands = TASSEL_NEW(arena, int32_t, surface->vertex_count)};
    placed_vertex *placed = TASSEL_NEW(arena, placed_vertex, surface->vertex_count);
    if (!g.islands || !placed)
        return false;
    for (int32_t i = 0; i < surface->vertex_count; i++) {
        g.islands[i] = i;
        placed[i] = place_vertex(surface->points[i], cell, surface->joints[surface->vertices[i].joints[0]].bone, i);
    }
    qsort(placed, (size_t)surface->vertex_count, sizeof *placed, by_cell);
    for (int32_t i = 1; i < surface->vertex_count; i++)
        if (by_cell(&placed[i - 1], &placed[i]) == 0)
            join(g.islands, placed[i - 1].vertex, placed[i].vertex);
    int32_t kept = 0;
    for (int32_t i = 0; i < surface->face_count; i++) {
        tassel_face face = surface->faces[i];
        for (int k = 0; k < 3; k++)
            face.corners[k] = island_of(g.islands, face.corners[k]);
        if (face.corners[0] != face.corners[1] && face.corners[1] != face.corners[2] &&
            face.corners[2] != face.corners[0])
            surface->faces[kept++] = face;
    }
    return take_part(&g, g.all.faces, kept, arena, surface);
}

void tassel_surface_pose_joints(const tassel_surface *surface, const tassel_mat4 *world) {
    for (tassel_surface_joint *joint = surface->joints; joint < surface->joints + surface->joint_count; joint++)
        joint->posed = tassel_mat4_mul(&world[joint->bone], &joint->inverse_bind);
}

void tassel_surface_pose(const tassel_surface *surface, const tassel_mat4 *world) {
    tassel_surface_pose_joints(surface, world);
    for (int32_t i = 0; i < surface->vertex_count; i++)
        surface->points[i] = tassel_surface_skin(surface, &surface->vertices[i]);
}
