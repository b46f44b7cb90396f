/* Colour conversion, and images as textures. */
#include "renderer.h"

#include <string.h>

/* Larger levels add nothing to a preview, and a model with many of them would take gigabytes. */
enum { MAX_KEPT_SIDE = 2048 };
/* Images can share their bytes, so a small file can ask for any amount of decoding. */
enum { MAX_DECODED_PIXELS = 1 << 29 };

void tassel_render_fill_gamma(render_gamma *gamma) {
    for (int i = 0; i < 256; i++) {
        double value = i / 255.0;
        gamma->to_linear[i] = (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
    }
    for (int i = 0; i < RENDER_SRGB_STEPS; i++) {
        double value = i / (RENDER_SRGB_STEPS - 1.0);
        value = value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
        gamma->to_srgb[i] = (uint8_t)lround(value * 255);
    }
}

static render_color read_texel(const render_gamma *gamma, const tassel_picture *level, int32_t x, int32_t y) {
    const uint8_t *texel = render_pixel(level, x, y);
    return (render_color){gamma->to_linear[texel[0]], gamma->to_linear[texel[1]], gamma->to_linear[texel[2]],
                          (float)texel[3] * (1.0F / 255)};
}

/* The mean of a square of texels, in which the colour of clear ones hardly counts. */
static void average(const render_gamma *gamma, const tassel_picture *from, int32_t left, int32_t top, int32_t side,
                    uint8_t *out) {
    render_color sum = {0};
    float weights = 0;
    float count = 0;
    for (int32_t y = top; y < top + side && y < from->height; y++) {
        for (int32_t x = left; x < left + side && x < from->width; x++) {
            render_color texel = read_texel(gamma, from, x, y);
            float weight = texel.a + 0.004F;
            sum = (render_color){sum.r + texel.r * weight, sum.g + texel.g * weight, sum.b + texel.b * weight,
                                 sum.a + texel.a};
            weights += weight;
            count++;
        }
    }
    out[0] = (uint8_t)render_srgb(gamma, sum.r / weights);
    out[1] = (uint8_t)render_srgb(gamma, sum.g / weights);
    out[2] = (uint8_t)render_srgb(gamma, sum.b / weights);
    out[3] = (uint8_t)render_clamp(sum.a / count * 255 + 0.5F, 0, 255);
}

static bool add_level(tassel_renderer *renderer, render_texture *texture, const tassel_picture *from, int32_t shrink) {
    tassel_picture level = {NULL, (from->width + shrink - 1) / shrink, (from->height + shrink - 1) / shrink, 0};
    level.stride = (size_t)level.width * 4;
    level.pixels = tassel_arena_allocate(&renderer->arena, (size_t)level.height, level.stride);
    for (int32_t y = 0; level.pixels && y < level.height; y++) {
        if (shrink == 1) {
            memcpy(render_pixel(&level, 0, y), render_pixel(from, 0, y), level.stride);
        }
        for (int32_t x = 0; shrink > 1 && x < level.width; x++) {
            average(&renderer->gamma, from, x * shrink, y * shrink, shrink, render_pixel(&level, x, y));
        }
    }
    texture->levels[texture->level_count++] = level;
    return level.pixels != NULL;
}

static tassel_status add_levels(tassel_renderer *renderer, render_texture *texture, const tassel_picture *picture,
                                tassel_error *error) {
    int32_t side = picture->width > picture->height ? picture->width : picture->height;
    if (side > TASSEL_MAX_IMAGE_SIDE) {
        return tassel_fail(error, TASSEL_ERROR_LIMIT, "it is %d x %d pixels, and the limit is %d x %d: scale it down",
                           picture->width, picture->height, TASSEL_MAX_IMAGE_SIDE, TASSEL_MAX_IMAGE_SIDE);
    }
    if (!picture->pixels || picture->width < 1 || picture->height < 1 || picture->stride < (size_t)picture->width * 4) {
        return tassel_fail(error, TASSEL_ERROR_INVALID, "the decoder gave no pixels, or too short a stride");
    }
    bool added = add_level(renderer, texture, picture, (side + MAX_KEPT_SIDE - 1) / MAX_KEPT_SIDE);
    for (const tassel_picture *last = texture->levels; added && (last->width > 1 || last->height > 1); last++) {
        added = add_level(renderer, texture, last, 2);
    }
    return added ? TASSEL_OK : tassel_out_of_memory(error);
}

tassel_status tassel_render_load_texture(tassel_renderer *renderer, const tassel_model *model, int32_t image,
                                         render_texture *texture, tassel_error *error) {
    const tassel_image_decoder *decoder = &renderer->def.decoder;
    const tassel_image *source = &model->images[image];
    texture->loaded = true;
    if (!decoder->decode || !source->bytes) {
        return TASSEL_OK; /* loading the model has warned of a missing file */
    }
    tassel_picture picture = {0};
    tassel_error cause = {0};
    tassel_status status = decoder->decode(decoder->context, source->bytes, source->size, &picture, &cause);
    bool decoded = status == TASSEL_OK;
    /* A damaged image counts as a large one, since the decoder may have failed at its very end. */
    if (decoded || status == TASSEL_ERROR_INVALID) {
        renderer->decoded_pixels +=
            decoded ? (int64_t)picture.width * picture.height : (int64_t)MAX_KEPT_SIDE * MAX_KEPT_SIDE;
    }
    if (decoded) {
        status = add_levels(renderer, texture, &picture, &cause);
    }
    if (decoded && decoder->release) {
        decoder->release(decoder->context, &picture);
    }
    if (status != TASSEL_ERROR_LIMIT && renderer->decoded_pixels > MAX_DECODED_PIXELS) {
        return tassel_fail(
            error, TASSEL_ERROR_LIMIT,
            "%s: its textures come to more than 128 images of 2048 x 2048 pixels: scale them down, or use fewer",
            model->file_name);
    }
    if (status == TASSEL_OK) {
        return TASSEL_OK;
    }
    char index[16];
    const char *name = source->name ? source->name : tassel_format(index, sizeof index, "%d", image);
    const char *why = cause.message[0] ? cause.message : tassel_status_text(status);
    if (status == TASSEL_ERROR_LIMIT || status == TASSEL_ERROR_MEMORY) {
        return tassel_fail(error, status, "%s: image \"%s\": %s", model->file_name, name, why);
    }
    tassel_warn(&renderer->warnings, &renderer->arena, "%s: image \"%s\" is left out: %s", model->file_name, name, why);
    return TASSEL_OK;
}

/* ---- Sampling --------------------------------------------------------------------------------- */

static int32_t wrap(int32_t index, int32_t size, tassel_wrap mode) {
    if (index >= 0 && index < size) {
        return index;
    }
    if (mode == TASSEL_WRAP_CLAMP) {
        return index < 0 ? 0 : size - 1;
    }
    int32_t period = mode == TASSEL_WRAP_MIRROR ? 2 * size : size;
    index = (index % period + period) % period;
    return index < size ? index : period - 1 - index;
}

/* Rounds down, and leaves the rest in `position`. */
static int32_t split(float *position) {
    float value = render_clamp(*position, -1e9F, 1e9F);
    int32_t whole = (int32_t)value;
    whole -= (float)whole > value;
    *position = value - (float)whole;
    return whole;
}

static render_color mix(render_color a, render_color b, float t) {
    return (render_color){a.r + (b.r - a.r) * t, a.g + (b.g - a.g) * t, a.b + (b.b - a.b) * t, a.a + (b.a - a.a) * t};
}

render_color tassel_render_texel(const render_gamma *gamma, const tassel_picture *level,
                                 const tassel_material *material, tassel_vec2 uv) {
    float center = material->nearest ? 0 : 0.5F;
    float across = uv.x * (float)level->width - center;
    float down = uv.y * (float)level->height - center;
    int32_t x = split(&across);
    int32_t y = split(&down);
    int32_t left = wrap(x, level->width, material->wrap_u);
    int32_t top = wrap(y, level->height, material->wrap_v);
    if (material->nearest) {
        return read_texel(gamma, level, left, top);
    }
    int32_t right = wrap(x + 1, level->width, material->wrap_u);
    int32_t bottom = wrap(y + 1, level->height, material->wrap_v);
    return mix(mix(read_texel(gamma, level, left, top), read_texel(gamma, level, right, top), across),
               mix(read_texel(gamma, level, left, bottom), read_texel(gamma, level, right, bottom), across), down);
}
