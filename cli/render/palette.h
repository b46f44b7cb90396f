/* One palette for all the frames of a GIF, so that colours do not flicker. */
#ifndef TASSEL_CLI_PALETTE_H
#define TASSEL_CLI_PALETTE_H

#include <tassel/render.h>

enum {
    CLI_MAX_COLORS = 255,    /* so that an index plus 1 fits a byte */
    CLI_COLOR_BINS = 1 << 21 /* seven bits a channel */
};

/* Large: start it with calloc. */
typedef struct cli_palette {
    uint8_t colors[CLI_MAX_COLORS][3];
    int count;
    uint32_t uses[CLI_COLOR_BINS];
    uint8_t nearest[CLI_COLOR_BINS]; /* an index plus 1; 0 until it is first needed */
} cli_palette;

/* Count some pictures, choose once, then map any. */
void tassel_cli_palette_count(cli_palette *palette, const tassel_picture *picture);
/* At most `count` colours, from 2 up. `exact` (0xRRGGBB) is always one. False when memory ran out. */
bool tassel_cli_palette_choose(cli_palette *palette, int count, uint32_t exact);
/* An index for each pixel. There is no dither, which would crawl from frame to frame and compress badly. */
void tassel_cli_palette_map(cli_palette *palette, const tassel_picture *picture, uint8_t *indices);

#endif
