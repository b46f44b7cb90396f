/* The sample character's cape: strands of bones under one root, cut away in the middle for the tail. */
#include "character.h"

enum { STRANDS = 7, LINKS = 6 };

#define COLLAR_HEIGHT 0.995F

/* `across` runs from the left edge (0) to the right (1), and `down` from the collar (0) to the hem (1). */
static tassel_vec3 cape_point(float across, float down, float lift) {
    float s = 1 - 2 * across;
    float length = 0.385F + 0.15F * tassel_ease(0, 1.1F, fabsf(s));
    float drop = length * down * (0.6F + 0.4F * down);
    float shoulder = 1 - expf(-drop / 0.05F);
    float angle = s * (1.2F - 0.3F * shoulder);
    float half_width = 0.09F + 0.1F * shoulder + 0.34F * drop + lift;
    float depth = 0.09F + 0.062F * shoulder + 0.26F * drop + lift;
    return (tassel_vec3){half_width * sinf(angle), COLLAR_HEIGHT - drop, -depth * cosf(angle)};
}

/* One band of one face of the cloth. */
typedef struct cape_band {
    int32_t first_bone;
    float top, bottom;
    bool lining;
    uint32_t top_color, bottom_color;
} cape_band;

static tassel_vertex cape_vertex(const void *context, float u, float v) {
    const cape_band *band = context;
    float across = band->lining ? 1 - u : u;
    float down = band->bottom + (band->top - band->bottom) * v;
    float folds = 0.008F * down * cosf(across * TASSEL_TAU * (STRANDS - 1) * 2 / 3);
    float thickness = band->lining ? 0 : 0.006F * fminf(1, 30 * fminf(1 - down, fminf(u, 1 - u)));

    float strand = fminf(floorf(across * (STRANDS - 1)), STRANDS - 2);
    float right = across * (STRANDS - 1) - strand;
    /* Each bone has the middle of its link to itself. */
    float along = fminf(fmaxf(down * LINKS - 0.5F, 0), LINKS - 1);
    float link = fminf(floorf(along), LINKS - 2);
    float lower = along - link;
    int32_t bone = band->first_bone + (int32_t)strand * (LINKS + 1) + (int32_t)link;
    return (tassel_vertex){
        cape_point(across, down, folds + thickness),
        tassel_vec3_lerp(tassel_linear_color(band->bottom_color), tassel_linear_color(band->top_color), v),
        {bone, bone + 1, bone + LINKS + 1, bone + LINKS + 2},
        {(1 - right) * (1 - lower), (1 - right) * lower, right * (1 - lower), right * lower}};
}

void tassel_character_cape(tassel_builder *builder) {
    int32_t root = tassel_builder_bone(builder, "Cape", BONE_CHEST, (tassel_vec3){0, COLLAR_HEIGHT, 0});
    for (int strand = 0; strand < STRANDS; strand++) {
        int32_t parent = root;
        for (int link = 0; link <= LINKS; link++) {
            char name[32];
            parent = tassel_builder_bone(builder, tassel_format(name, sizeof name, "Cape_%c%d", 'A' + strand, link + 1),
                                         parent, cape_point((float)strand / (STRANDS - 1), (float)link / LINKS, 0));
        }
    }
    const cape_band bands[] = {
        {root + 1, 0, 11.0F / 12, false, COLOR_TEAL, COLOR_TEAL_DEEP},
        {root + 1, 11.0F / 12, 1, false, COLOR_GOLD, COLOR_GOLD},
        {root + 1, 0, 11.0F / 12, true, COLOR_CRIMSON, COLOR_CRIMSON},
        {root + 1, 11.0F / 12, 1, true, COLOR_GOLD, COLOR_GOLD},
    };
    for (int32_t i = 0; i < TASSEL_COUNT(bands); i++) {
        tassel_builder_surface(builder, 30, bands[i].top > 0 ? 1 : 11, cape_vertex, &bands[i]);
    }
    tassel_builder_ring(builder, (tassel_vec3){0, 0.985F, 0}, (tassel_vec3){0.085F, 0.03F, 0.076F},
                        (tassel_vec3){12, 0, 0}, COLOR_TEAL, BONE_CHEST);
    tassel_builder_ellipsoid(builder, (tassel_vec3){0, 0.96F, 0.102F}, (tassel_vec3){0.023F, 0.023F, 0.013F},
                             (tassel_vec3){0, 0, 0}, COLOR_GOLD, BONE_CHEST);
}
