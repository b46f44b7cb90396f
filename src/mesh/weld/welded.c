#include "weld/welded.h"
#include "mesh_limits.h"
#include "skinning.h"
#include "weld/cells.h"

enum { CELL_TOLERANCES = 8 };

/* As a share of the model's size: what exporters' rounding leaves between the two sides of a seam. */
static const float weld_tolerance = 1e-5F;
static const float farthest = 1e9F;

typedef struct welder {
    tassel_welded *mesh;
    float tolerance;
    int32_t *lists, *next; /* both hold a point plus 1 */
    uint32_t list_count;
} welder;

static const tassel_primitive *primitive_of(const tassel_model *model, const tassel_welded_piece *piece) {
    return &model->meshes[model->nodes[piece->node].mesh].primitives[piece->primitive];
}

static int32_t strongest_bone(const tassel_model *model, const tassel_welded_piece *piece, int32_t vertex) {
    const tassel_primitive *primitive = primitive_of(model, piece);
    int32_t skin = model->nodes[piece->node].skin, bone = piece->node;
    float most = 0;
    for (int32_t k = 0; skin >= 0 && primitive->joints && k < primitive->influences; k++) {
        size_t at = (size_t)vertex * (size_t)primitive->influences + (size_t)k;
        if (primitive->weights[at] > most && primitive->joints[at] < model->skins[skin].joint_count) {
            most = primitive->weights[at];
            bone = model->skins[skin].joints[primitive->joints[at]];
        }
    }
    return bone;
}

static int32_t weld_point(welder *weld, tassel_vec3 point, int32_t bone) {
    tassel_welded *mesh = weld->mesh;
    float side = CELL_TOLERANCES * weld->tolerance;
    tassel_vec3 reach = {weld->tolerance, weld->tolerance, weld->tolerance};
    tassel_cell low = tassel_cell_at(tassel_vec3_sub(point, reach), mesh->low, side);
    tassel_cell high = tassel_cell_at(tassel_vec3_add(point, reach), mesh->low, side);
    for (int corner = 0; corner < 8; corner++) {
        tassel_cell cell = {low.x + (corner & 1), low.y + (corner >> 1 & 1), low.z + (corner >> 2)};
        if (cell.x > high.x || cell.y > high.y || cell.z > high.z)
            continue;
        for (int32_t at = weld->lists[tassel_cell_list(cell, weld->list_count)]; at; at = weld->next[at - 1])
            if (tassel_vec3_length(tassel_vec3_sub(mesh->points[at - 1], point)) <= weld->tolerance)
                return at - 1;
    }
    int32_t index = mesh->point_count++;
    int32_t *list = &weld->lists[tassel_cell_list(tassel_cell_at(point, mesh->low, side), weld->list_count)];
    weld->next[index] = *list;
    *list = index + 1;
    mesh->points[index] = point;
    mesh->bones[index] = bone;
    mesh->islands[index] = index;
    return index;
}

/* Gives how many vertices and corners they have. */
static void list_pieces(tassel_arena *arena, const tassel_model *model, tassel_welded *mesh, int64_t totals[2]) {
    for (int32_t node = 0; node < model->node_count; node++) {
        if (model->nodes[node].mesh < 0 || model->nodes[node].hidden)
            continue;
        const tassel_mesh *source = &model->meshes[model->nodes[node].mesh];
        for (int32_t i = 0; i < source->primitive_count; i++) {
            if (!source->primitives[i].index_count || !TASSEL_PUSH(arena, mesh->pieces, mesh->piece_count))
                continue;
            mesh->pieces[mesh->piece_count - 1] = (tassel_welded_piece){node, i, NULL};
            totals[0] += source->primitives[i].vertex_count;
            totals[1] += source->primitives[i].index_count;
        }
    }
}

/* Leaves each piece's `points` as indices into `placed`. False if one is out of range. */
static bool place_vertices(const tassel_figure *figure, tassel_welded *mesh, int32_t *slots, tassel_vec3 *placed) {
    int32_t count = 0;
    for (int32_t i = 0; i < mesh->piece_count; i++) {
        tassel_welded_piece *piece = &mesh->pieces[i];
        const tassel_primitive *primitive = primitive_of(figure->model, piece);
        tassel_mesh_binding binding = tassel_figure_bind(figure, piece->node, primitive);
        piece->points = slots;
        slots += primitive->vertex_count;
        for (int32_t k = 0; k < primitive->vertex_count; k++)
            piece->points[k] = -1;
        for (int32_t k = 0; k < primitive->index_count; k++) {
            uint32_t vertex = primitive->indices[k];
            if (piece->points[vertex] >= 0)
                continue;
            tassel_vec3 at = tassel_skin_vertex(&binding, primitive, (int32_t)vertex).position;
            if (!(fabsf(at.x) + fabsf(at.y) + fabsf(at.z) < farthest))
                return false;
            mesh->low = count ? tassel_vec3_min(mesh->low, at) : at;
            mesh->high = count ? tassel_vec3_max(mesh->high, at) : at;
            piece->points[vertex] = count;
            placed[count++] = at;
        }
    }
    return true;
}

static void weld_piece(tassel_arena *arena, welder *weld, const tassel_model *model, int32_t index,
                       const tassel_vec3 *placed) {
    tassel_welded *mesh = weld->mesh;
    const tassel_welded_piece *piece = &mesh->pieces[index];
    const tassel_primitive *primitive = primitive_of(model, piece);
    for (int32_t k = 0; k < primitive->vertex_count; k++)
        if (piece->points[k] >= 0)
            piece->points[k] = weld_point(weld, placed[piece->points[k]], strongest_bone(model, piece, k));
    for (int32_t k = 0; k + 2 < primitive->index_count; k += 3) {
        const uint32_t *indices = primitive->indices + k;
        tassel_face face = {{piece->points[indices[0]], piece->points[indices[1]], piece->points[indices[2]]}, index};
        if (!TASSEL_PUSH(arena, mesh->faces, mesh->face_count))
            return;
        mesh->faces[mesh->face_count - 1] = face;
        tassel_sets_join(mesh->islands, face.corners[0], face.corners[1]);
        tassel_sets_join(mesh->islands, face.corners[0], face.corners[2]);
    }
}

tassel_status tassel_weld(tassel_arena *arena, const tassel_model *model, tassel_welded *mesh, tassel_error *error) {
    *mesh = (tassel_welded){0};
    tassel_status status = tassel_need_surfaces(model, NULL, 0, error);
    if (status != TASSEL_OK)
        return status;
    int64_t totals[2] = {0};
    list_pieces(arena, model, mesh, totals);
    welder weld = {.mesh = mesh, .list_count = 2 * (uint32_t)totals[0] + 1};
    weld.lists = TASSEL_NEW(arena, int32_t, weld.list_count);
    weld.next = TASSEL_NEW(arena, int32_t, totals[0]);
    mesh->points = TASSEL_NEW(arena, tassel_vec3, totals[0]);
    mesh->bones = TASSEL_NEW(arena, int32_t, totals[0]);
    mesh->islands = TASSEL_NEW(arena, int32_t, totals[0]);
    int32_t *slots = TASSEL_NEW(arena, int32_t, totals[0]);
    tassel_vec3 *placed = TASSEL_NEW(arena, tassel_vec3, totals[0]);
    tassel_figure figure;
    if (!tassel_figure_make(arena, model, &figure) || arena->failed)
        return tassel_out_of_memory(error);
    tassel_mat4 identity = tassel_mat4_identity();
    tassel_figure_pose(&figure, &identity, NULL);
    if (!place_vertices(&figure, mesh, slots, placed))
        return tassel_fail(error, TASSEL_ERROR_INVALID,
                           "%s has a vertex that is not finite at rest, or over %g m away; check its scales",
                           model->file_name, (double)farthest);
    weld.tolerance = fmaxf(weld_tolerance * tassel_vec3_length(tassel_vec3_sub(mesh->high, mesh->low)), 1e-12F);
    for (int32_t i = 0; i < mesh->piece_count; i++)
        weld_piece(arena, &weld, model, i, placed);
    for (int32_t i = 0; i < mesh->point_count; i++)
        mesh->islands[i] = tassel_set_of(mesh->islands, i);
    tassel_welded_index(arena, mesh);
    return arena->failed ? tassel_out_of_memory(error) : TASSEL_OK;
}

void tassel_welded_index(tassel_arena *arena, tassel_welded *mesh) {
    int32_t *first = TASSEL_NEW(arena, int32_t, mesh->point_count + 2);
    int32_t *around = TASSEL_NEW(arena, int32_t, 3 * (size_t)mesh->face_count);
    if (!first || !around)
        return;
    for (int32_t i = 0; i < 3 * mesh->face_count; i++)
        first[mesh->faces[i / 3].corners[i % 3] + 2]++;
    for (int32_t i = 0; i < mesh->point_count; i++)
        first[i + 2] += first[i + 1];
    for (int32_t i = 0; i < 3 * mesh->face_count; i++)
        around[first[mesh->faces[i / 3].corners[i % 3] + 1]++] = i / 3;
    mesh->first = first;
    mesh->around = around;
}

bool tassel_face_cut(const tassel_welded *mesh, const tassel_face *face, const float values[3], float level,
                     tassel_vec3 ends[2]) {
    int found = 0;
    for (int a = 0; a < 3; a++) {
        int b = (a + 1) % 3;
        if ((values[a] < level) != (values[b] < level))
            ends[found++] = tassel_vec3_lerp(mesh->points[face->corners[a]], mesh->points[face->corners[b]],
                                             (level - values[a]) / (values[b] - values[a]));
    }
    return found == 2;
}
