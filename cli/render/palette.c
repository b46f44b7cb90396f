/* Splits the colours where they vary most, then lets k-means settle the result. */
#include "palette.h"

#include <math.h>
#include <stdlib.h>

enum { REFINEMENTS = 3 };

/* Roughly how much the eye minds an error in each channel. */
static const int channel_weights[3] = {3, 4, 2};

typedef struct shade {
    uint8_t color[3];
    float weight;
} shade;

typedef struct cluster {
    double weight, sums[3], squares[3];
    size_t first, count;
} cluster;

static size_t bin_of(const uint8_t *color) {
    return (size_t)(color[0] >> 1U) << 14U | (size_t)(color[1] >> 1U) << 7U | (size_t)(color[2] >> 1U);
}

static int difference(const uint8_t *a, const uint8_t *b) {
    int sum = 0;
    for (int c = 0; c < 3; c++) {
        sum += channel_weights[c] * (a[c] - b[c]) * (a[c] - b[c]);
    }
    return sum;
}

static int find_nearest(const cli_palette *palette, const uint8_t *color) {
    int best = 0;
    int least = difference(color, palette->colors[0]);
    for (int i = 1; i < palette->count; i++) {
        int distance = difference(color, palette->colors[i]);
        best = distance < least ? i : best;
        least = distance < least ? distance : least;
    }
    return best;
}

void tassel_cli_palette_count(cli_palette *palette, const tassel_picture *picture) {
    for (size_t y = 0; y < (size_t)picture->height; y++) {
        for (size_t x = 0; x < (size_t)picture->width; x++) {
            palette->uses[bin_of(picture->pixels + y * picture->stride + x * 4)]++;
        }
    }
}

/* ---- Choosing --------------------------------------------------------------------------------- */

static void add_shade(cluster *group, const shade *item) {
    group->weight += item->weight;
    for (int c = 0; c < 3; c++) {
        group->sums[c] += (double)item->weight * item->color[c];
        group->squares[c] += (double)item->weight * item->color[c] * item->color[c];
    }
}

static cluster gather(const shade *shades, size_t first, size_t count) {
    cluster group = {.first = first, .count = count};
    for (size_t i = first; i < first + count; i++) {
        add_shade(&group, &shades[i]);
    }
    return group;
}

static double spread(const cluster *group, int c) {
    return group->count < 2
               ? 0
               : channel_weights[c] * (group->squares[c] - group->sums[c] * group->sums[c] / group->weight);
}

/* Cuts the widest cluster at its mean. False once every cluster is a single colour. */
static bool split(shade *shades, cluster *groups, int count) {
    cluster *widest = groups;
    int channel = 0;
    for (int i = 0; i < count * 3; i++) {
        if (spread(&groups[i / 3], i % 3) > spread(widest, channel)) {
            widest = &groups[i / 3];
            channel = i % 3;
        }
    }
    size_t end = widest->first + widest->count;
    size_t cut = widest->first;
    for (size_t i = cut; i < end; i++) {
        if (shades[i].color[channel] * widest->weight < widest->sums[channel]) {
            shade moved = shades[i];
            shades[i] = shades[cut];
            shades[cut++] = moved;
        }
    }
    if (cut == widest->first || cut == end) {
        return false;
    }
    groups[count] = gather(shades, cut, end - cut);
    *widest = gather(shades, widest->first, cut - widest->first);
    return true;
}

static void take_mean(const cluster *group, uint8_t *color) {
    for (int c = 0; group->weight > 0 && c < 3; c++) {
        color[c] = (uint8_t)lround(group->sums[c] / group->weight);
    }
}

static void refine(cli_palette *palette, const shade *shades, size_t shade_count) {
    cluster groups[CLI_MAX_COLORS] = {{0}};
    for (size_t i = 0; i < shade_count; i++) {
        add_shade(&groups[find_nearest(palette, shades[i].color)], &shades[i]);
    }
    for (int i = 1; i < palette->count; i++) {
        take_mean(&groups[i], palette->colors[i]);
    }
}

bool tassel_cli_palette_choose(cli_palette *palette, int count, uint32_t exact) {
    for (unsigned c = 0; c < 3; c++) {
        palette->colors[0][c] = (uint8_t)(exact >> (16 - 8 * c));
    }
    palette->uses[bin_of(palette->colors[0])] = 0;
    palette->nearest[bin_of(palette->colors[0])] = 1;
    size_t shade_count = 0;
    for (size_t bin = 0; bin < CLI_COLOR_BINS; bin++) {
        shade_count += palette->uses[bin] > 0;
    }
    shade *shades = calloc(shade_count + 1, sizeof *shades);
    if (!shades) {
        return false;
    }
    shade *next = shades;
    for (size_t bin = 0; bin < CLI_COLOR_BINS; bin++) {
        if (palette->uses[bin] > 0) {
            /* Less than in step with its area, so that small things such as eyes keep their colours. */
            *next++ = (shade){{(uint8_t)(bin >> 14U << 1U), (uint8_t)(bin >> 7U << 1U), (uint8_t)(bin << 1U)},
                              powf((float)palette->uses[bin], 0.75F)};
        }
    }
    cluster groups[CLI_MAX_COLORS] = {gather(shades, 0, shade_count)};
    int group_count = 1;
    while (group_count < count - 1 && split(shades, groups, group_count)) {
        group_count++;
    }
    palette->count = group_count + 1;
    for (int i = 0; i < group_count; i++) {
        take_mean(&groups[i], palette->colors[i + 1]);
    }
    for (int pass = 0; pass < REFINEMENTS; pass++) {
        refine(palette, shades, shade_count);
    }
    free(shades);
    return true;
}

/* ---- Mapping ---------------------------------------------------------------------------------- */

/* An error this much larger than the least is hard to see, and worth it for a longer run of one index. */
enum { RUN_TOLERANCE = 100 };

void tassel_cli_palette_map(cli_palette *palette, const tassel_picture *picture, uint8_t *indices) {
    int last = 0;
    for (size_t y = 0; y < (size_t)picture->height; y++) {
        for (size_t x = 0; x < (size_t)picture->width; x++) {
            const uint8_t *color = picture->pixels + y * picture->stride + x * 4;
            uint8_t *known = &palette->nearest[bin_of(color)];
            if (*known == 0) {
                *known = (uint8_t)(find_nearest(palette, color) + 1);
            }
            int best = *known - 1;
            if (best != last && (best == 0 || difference(color, palette->colors[last]) >
                                                  difference(color, palette->colors[best]) + RUN_TOLERANCE)) {
                last = best;
            }
            *indices++ = (uint8_t)last;
        }
    }
}
