#include "codecs.h"

#ifdef TASSEL_NO_CODECS

bool tassel_cli_need_codecs(void) {
    tassel_cli_error(
        "this build of tassel has no image codecs, so it cannot write a GIF or a PNG. Use a native build "
        "made with stb and cgif (Debian: libstb-dev and libcgif-dev), or watch the model in `tassel studio`.");
    return false;
}

tassel_image_decoder tassel_cli_image_decoder(void) {
    return (tassel_image_decoder){0};
}

bool tassel_cli_write_png(cli_output *output, const tassel_picture *picture) {
    (void)output, (void)picture;
    return false;
}

cli_gif *tassel_cli_gif_open(cli_output *output, int32_t width, int32_t height, cli_palette *palette) {
    (void)output, (void)width, (void)height, (void)palette;
    return NULL;
}

bool tassel_cli_gif_add(cli_gif *gif, const tassel_picture *picture, uint16_t centiseconds) {
    (void)gif, (void)picture, (void)centiseconds;
    return false;
}

bool tassel_cli_gif_close(cli_gif *gif) {
    (void)gif;
    return false;
}

#else

#include <cgif.h>
#include <limits.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

bool tassel_cli_need_codecs(void) {
    return true;
}

/* ---- Reading ---------------------------------------------------------------------------------- */

static tassel_status refuse(tassel_error *error, tassel_status status, const char *message) {
    (void)snprintf(error->message, sizeof error->message, "%s", message);
    return error->status = status;
}

static tassel_status decode(void *context, const void *bytes, size_t size, tassel_picture *picture,
                            tassel_error *error) {
    (void)context;
    /* stb knows more formats, but no model uses them. */
    if (size < 8 || size > INT_MAX || (memcmp(bytes, "\x89PNG", 4) != 0 && memcmp(bytes, "\xFF\xD8\xFF", 3) != 0)) {
        return refuse(error, TASSEL_ERROR_UNSUPPORTED, "it is neither a PNG nor a JPEG; export it as one of those");
    }
    int width = 0;
    int height = 0;
    int channels = 0;
    /* stb calls a huge PNG unreadable, so its size is read here. */
    bool readable = stbi_info_from_memory(bytes, (int)size, &width, &height, &channels);
    const uint8_t *header = bytes;
    if (!readable && size >= 24 && memcmp(header + 12, "IHDR", 4) == 0) {
        width = (header[16] & 127) << 24 | header[17] << 16 | header[18] << 8 | header[19];
        height = (header[20] & 127) << 24 | header[21] << 16 | header[22] << 8 | header[23];
    }
    if (width > TASSEL_MAX_IMAGE_SIDE || height > TASSEL_MAX_IMAGE_SIDE) {
        (void)snprintf(error->message, sizeof error->message,
                       "it is %d x %d pixels, and the limit is %d x %d: scale it down", width, height,
                       TASSEL_MAX_IMAGE_SIDE, TASSEL_MAX_IMAGE_SIDE);
        return error->status = TASSEL_ERROR_LIMIT;
    }
    uint8_t *pixels = readable ? stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 4) : NULL;
    if (!pixels) {
        const char *reason = stbi_failure_reason();
        return reason && strcmp(reason, "outofmem") == 0
                   ? refuse(error, TASSEL_ERROR_MEMORY, "out of memory")
                   : refuse(error, TASSEL_ERROR_INVALID, "its data is damaged; export it again");
    }
    *picture = (tassel_picture){pixels, width, height, (size_t)width * 4};
    return TASSEL_OK;
}

static void release(void *context, tassel_picture *picture) {
    (void)context;
    stbi_image_free(picture->pixels);
}

tassel_image_decoder tassel_cli_image_decoder(void) {
    return (tassel_image_decoder){decode, release, NULL};
}

/* ---- PNG -------------------------------------------------------------------------------------- */

static void write_png_bytes(void *output, void *bytes, int size) {
    tassel_cli_write(output, bytes, (size_t)size);
}

bool tassel_cli_write_png(cli_output *output, const tassel_picture *picture) {
    uint8_t *rgb = malloc((size_t)picture->width * (size_t)picture->height * 3);
    if (!rgb) {
        return false;
    }
    uint8_t *next = rgb;
    for (size_t y = 0; y < (size_t)picture->height; y++) {
        for (size_t x = 0; x < (size_t)picture->width; x++, next += 3) {
            memcpy(next, picture->pixels + y * picture->stride + x * 4, 3);
        }
    }
    bool written = stbi_write_png_to_func(write_png_bytes, output, picture->width, picture->height, 3, rgb, 0);
    free(rgb);
    return written;
}

/* ---- GIF -------------------------------------------------------------------------------------- */

struct cli_gif {
    CGIF *encoder;
    cli_palette *palette;
    uint8_t indices[];
};

static int write_gif_bytes(void *output, const uint8_t *bytes, const size_t size) {
    tassel_cli_write(output, bytes, size);
    return 0;
}

cli_gif *tassel_cli_gif_open(cli_output *output, int32_t width, int32_t height, cli_palette *palette) {
    cli_gif *gif = malloc(sizeof *gif + (size_t)width * (size_t)height);
    if (!gif) {
        return NULL;
    }
    CGIF_Config config = {.pGlobalPalette = palette->colors[0],
                          .attrFlags = CGIF_ATTR_IS_ANIMATED,
                          .width = (uint16_t)width,
                          .height = (uint16_t)height,
                          .numGlobalPaletteEntries = (uint16_t)palette->count,
                          .numLoops = CGIF_INFINITE_LOOP,
                          .pWriteFn = write_gif_bytes,
                          .pContext = output};
    gif->palette = palette;
    gif->encoder = cgif_newgif(&config);
    if (!gif->encoder) {
        free(gif);
        return NULL;
    }
    return gif;
}

bool tassel_cli_gif_add(cli_gif *gif, const tassel_picture *picture, uint16_t centiseconds) {
    tassel_cli_palette_map(gif->palette, picture, gif->indices);
    CGIF_FrameConfig frame = {
        .pImageData = gif->indices, .genFlags = CGIF_FRAME_GEN_USE_DIFF_WINDOW, .delay = centiseconds};
    return cgif_addframe(gif->encoder, &frame) == CGIF_OK;
}

bool tassel_cli_gif_close(cli_gif *gif) {
    bool closed = cgif_close(gif->encoder) == CGIF_OK;
    free(gif);
    return closed;
}

#endif
