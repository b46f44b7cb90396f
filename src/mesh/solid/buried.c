#include "buried.h"
#include "mesh_limits.h"

static const float allowed_depth = 0.005F;
static const float longest_inference = 0.05F;
static const float rough = 1.5F, fine = 1.02F; /* slacks */

/* Queries are dear, and a patch lies next to the one before, so one query answers for several. */
typedef struct probe {
    const tassel_triangle_tree *tree;
    tassel_vec3 last; /* where `nearest` is from */
    tassel_nearest nearest;
    float clear;       /* no skin is nearer to `last` than this */
    tassel_vec3 wound; /* where `inside` is from */
    bool inside;
    bool sure; /* that `inside` holds at `last`, and that no hole is near */
} probe;

static float between(tassel_vec3 a, tassel_vec3 b) {
    return tassel_vec3_length(tassel_vec3_sub(a, b));
}

static bool is_deeper(probe *p, tassel_vec3 point, float depth) {
    float step = between(point, p->last), clear = p->clear;
    if (p->sure && !p->inside && step < fminf(clear, longest_inference) + depth)
        return false;
    p->nearest = tassel_tree_nearest(p->tree, point, p->nearest.face, rough);
    p->last = point;
    p->clear = p->nearest.distance / rough;
    /* Two empty balls that overlap are on the same side. */
    p->sure = p->sure && step < clear + p->clear && between(point, p->wound) < longest_inference;
    if (p->nearest.face < 0 || p->nearest.distance <= depth)
        return false;
    if (!p->sure) {
        float winding = tassel_tree_winding(p->tree, point);
        p->wound = point;
        p->inside = winding > 0.5F;
        p->sure = fabsf(winding - 0.5F) > 0.3F;
    }
    if (p->inside)
        p->nearest = tassel_tree_nearest(p->tree, point, p->nearest.face, fine);
    return p->inside && p->nearest.distance > depth;
}

tassel_status tassel_burial_make(tassel_burial *burial, tassel_arena *arena, const tassel_wearer *wearer,
                                 const tassel_surface_choice *choice, int32_t patch_count, int32_t most_faces,
                                 tassel_error *error) {
    *burial = (tassel_burial){0};
    tassel_surface *body = &burial->body;
    if (!tassel_surfaces_make(&burial->garment, body, arena, wearer, choice) ||
        !tassel_surface_coarsen(body, arena, most_faces) ||
        !tassel_tree_build(&burial->tree, arena, body->points, body->faces, body->face_count) ||
        !tassel_patches_make(&burial->patches, arena, &burial->garment, patch_count))
        return tassel_out_of_memory(error);
    if (tassel_need_untangled(&burial->tree, tassel_wearer_body_model(wearer), error) != TASSEL_OK)
        return TASSEL_ERROR_LIMIT;
    probe p = {.tree = &burial->tree, .nearest = {.face = -1}};
    int32_t outside = 0;
    for (int32_t i = 0; i < burial->patches.count; i++)
        if (!is_deeper(&p, tassel_patch_middle(&burial->garment, &burial->patches.items[i]), 0))
            burial->patches.items[outside++] = burial->patches.items[i];
    burial->patches.count = outside;
    burial->found = TASSEL_NEW(arena, tassel_buried_patch, outside);
    return burial->found ? TASSEL_OK : tassel_out_of_memory(error);
}

/* Of a fine mesh, only the corners of the faces that are tried. */
static void pose_garment(const tassel_burial *burial, const tassel_wearer *wearer) {
    const tassel_surface *garment = &burial->garment;
    if (garment->vertex_count / 3 < burial->patches.count) {
        tassel_surface_pose(garment, wearer->world);
        return;
    }
    tassel_surface_pose_joints(garment, wearer->world);
    for (int32_t i = 0; i < burial->patches.count; i++) {
        const int32_t *corners = garment->faces[burial->patches.items[i].face].corners;
        for (int k = 0; k < 3; k++)
            garment->points[corners[k]] = tassel_surface_skin(garment, &garment->vertices[corners[k]]);
    }
}

void tassel_burial_find(tassel_burial *burial, const tassel_wearer *wearer) {
    const tassel_surface *garment = &burial->garment;
    pose_garment(burial, wearer);
    tassel_surface_pose(&burial->body, wearer->world);
    tassel_tree_refit(&burial->tree);
    probe p = {.tree = &burial->tree, .nearest = {.face = -1}};
    burial->found_count = 0;
    for (int32_t i = 0; i < burial->patches.count; i++) {
        const tassel_patch *patch = &burial->patches.items[i];
        tassel_vec3 point = tassel_patch_middle(garment, patch);
        if (is_deeper(&p, point, allowed_depth))
            burial->found[burial->found_count++] =
                (tassel_buried_patch){point, patch->area, p.nearest.distance, garment->faces[patch->face].tag,
                                      burial->body.faces[p.nearest.face].tag};
    }
}
