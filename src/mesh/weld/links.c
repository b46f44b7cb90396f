/* Finds where loose islands touch, by marking the cells of a grid that each passes through. */
#include "weld/cells.h"
#include "weld/welded.h"

#include <assert.h>

enum { MOST_CELLS = 200000, MOST_STEPS = 64, MOST_SAMPLES = 8000000 };

typedef struct visit {
    tassel_cell cell;
    int32_t point;       /* a corner of the first face that came here */
    int32_t last_island; /* that was linked to it */
    int32_t next;        /* plus 1 */
} visit;

typedef struct grid {
    tassel_arena *arena;
    tassel_welded *mesh;
    float side;
    int32_t *lists;
    visit *visits;
    int32_t visit_count;
} grid;

static void visit_cell(grid *cells, tassel_vec3 at, int32_t point) {
    tassel_welded *mesh = cells->mesh;
    tassel_cell cell = tassel_cell_at(at, mesh->low, cells->side);
    int32_t *list = &cells->lists[tassel_cell_list(cell, 2 * MOST_CELLS + 1)], island = mesh->islands[point];
    for (int32_t i = *list; i; i = cells->visits[i - 1].next) {
        assert(i <= cells->visit_count && cells->visits);
        visit *earlier = &cells->visits[i - 1];
        if (earlier->cell.x != cell.x || earlier->cell.y != cell.y || earlier->cell.z != cell.z)
            continue;
        if (mesh->islands[earlier->point] != island && earlier->last_island != island &&
            TASSEL_PUSH(cells->arena, mesh->faces, mesh->face_count)) {
            mesh->faces[mesh->face_count - 1] = (tassel_face){{earlier->point, point, point}, -1};
            earlier->last_island = island;
        }
        return;
    }
    if (TASSEL_PUSH(cells->arena, cells->visits, cells->visit_count)) {
        cells->visits[cells->visit_count - 1] = (visit){cell, point, island, *list};
        *list = cells->visit_count;
    }
}

static int32_t steps_across(const grid *cells, tassel_vec3 a, tassel_vec3 b) {
    return 1 + (int32_t)fminf(1.5F * tassel_vec3_length(tassel_vec3_sub(a, b)) / cells->side, MOST_STEPS);
}

/* In rows that run parallel to its shortest edge. Gives the number of samples. */
static int32_t visit_face(grid *cells, tassel_face face) {
    const tassel_vec3 *points = cells->mesh->points;
    int apex = 0;
    float shortest = INFINITY;
    for (int k = 0; k < 3; k++) {
        float length =
            tassel_vec3_length(tassel_vec3_sub(points[face.corners[(k + 1) % 3]], points[face.corners[(k + 2) % 3]]));
        apex = length < shortest ? k : apex;
        shortest = fminf(shortest, length);
    }
    int32_t a = face.corners[apex], b = face.corners[(apex + 1) % 3], c = face.corners[(apex + 2) % 3], samples = 0;
    int32_t rows = steps_across(cells, points[a], points[b]);
    for (int32_t row = 0; row <= rows; row++) {
        float along = (float)row / (float)rows;
        tassel_vec3 from = tassel_vec3_lerp(points[a], points[b], along);
        tassel_vec3 to = tassel_vec3_lerp(points[a], points[c], along);
        int32_t steps = steps_across(cells, from, to);
        for (int32_t k = 0; k <= steps; k++, samples++) {
            int32_t base = 2 * k < steps ? b : c;
            visit_cell(cells, tassel_vec3_lerp(from, to, (float)k / (float)steps), 2 * row < rows ? a : base);
        }
    }
    return samples;
}

void tassel_welded_link_islands(tassel_arena *arena, tassel_welded *mesh, float gap, const bool *apart) {
    int32_t face_count = mesh->face_count, island_count = 0;
    for (int32_t i = 0; i < mesh->point_count; i++)
        island_count += mesh->islands[i] == i && !apart[i];
    if (island_count < 2)
        return;
    float area = 0, size = tassel_vec3_length(tassel_vec3_sub(mesh->high, mesh->low));
    for (int32_t i = 0; i < face_count; i++)
        area += tassel_welded_area(mesh, &mesh->faces[i]);
    grid cells = {arena, mesh, fmaxf(fmaxf(gap, 1e-4F * size), sqrtf(area / MOST_CELLS)),
                  .lists = TASSEL_NEW(arena, int32_t, 2 * MOST_CELLS + 1)};
    int64_t samples_left = MOST_SAMPLES + 16 * (int64_t)face_count;
    for (int32_t i = 0; i < face_count && samples_left > 0 && cells.side > 0 && !arena->failed; i++)
        if (!apart[mesh->islands[mesh->faces[i].corners[0]]])
            samples_left -= visit_face(&cells, mesh->faces[i]);
    tassel_welded_index(arena, mesh);
}
