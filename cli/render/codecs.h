/* Image files. Only codecs.c knows stb and cgif, and a build without them (TASSEL_NO_CODECS) says so. */
#ifndef TASSEL_CLI_CODECS_H
#define TASSEL_CLI_CODECS_H

#include "output.h"
#include "palette.h"

/* False, with a message, in a build without codecs. Then nothing below may be called. */
bool tassel_cli_need_codecs(void);

/* PNG and JPEG. */
tassel_image_decoder tassel_cli_image_decoder(void);

/* The writers leave out alpha. They give false when memory ran out; `output` reports its own failures. */
bool tassel_cli_write_png(cli_output *output, const tassel_picture *picture);

typedef struct cli_gif cli_gif;

/* The palette must outlive it. */
cli_gif *tassel_cli_gif_open(cli_output *output, int32_t width, int32_t height, cli_palette *palette);
bool tassel_cli_gif_add(cli_gif *gif, const tassel_picture *picture, uint16_t centiseconds);
bool tassel_cli_gif_close(cli_gif *gif);

#endif
