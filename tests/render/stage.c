#include "stage.h"

tassel_material unlit(float red, float green, float blue) {
    tassel_material material = tassel_default_material();
    material.color[0] = red;
    material.color[1] = green;
    material.color[2] = blue;
    material.unlit = true;
    return material;
}

int32_t add_square(tassel_model *model, tassel_material material, tassel_vec3 center, int32_t cuts) {
    uint32_t row = (uint32_t)cuts + 1;
    tassel_primitive *square = tassel_model_alloc(model, 1, sizeof *square);
    tassel_vec3 *positions = tassel_model_alloc(model, (size_t)row * row, sizeof *positions);
    tassel_vec2 *uvs = tassel_model_alloc(model, (size_t)row * row, sizeof *uvs);
    uint32_t *indices = tassel_model_alloc(model, (size_t)row * row * 6, sizeof *indices);
    *square = (tassel_primitive){.vertex_count = (int32_t)(row * row),
                                 .positions = positions,
                                 .uvs = uvs,
                                 .indices = indices,
                                 .material = tassel_model_add_material(model, &material)};
    for (uint32_t i = 0; i < row * row; i++) {
        uint32_t x = i % row;
        uint32_t y = i / row;
        uvs[i] = (tassel_vec2){(float)x / (float)cuts, (float)y / (float)cuts};
        positions[i] = (tassel_vec3){2 * uvs[i].x - 1, 1 - 2 * uvs[i].y, 0};
        uint32_t cell[6] = {i, i + row, i + row + 1, i, i + row + 1, i + 1};
        for (int k = 0; x + 1 < row && y + 1 < row && k < 6; k++) {
            indices[square->index_count++] = cell[k];
        }
    }
    tassel_transform rest = tassel_identity_transform();
    rest.translation = center;
    int32_t node = tassel_model_add_node(model, "square", -1, rest);
    model->nodes[node].mesh = tassel_model_add_mesh(model, &(tassel_mesh){NULL, square, 1});
    return node;
}

tassel_material textured(tassel_model *model) {
    static const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 0};
    tassel_material material = unlit(1, 1, 1);
    material.image = tassel_model_add_image(model, &(tassel_image){"quarters", "image/raw", texels, sizeof texels});
    material.nearest = true;
    return material;
}

static tassel_status decode_raw(void *context, const void *bytes, size_t size, tassel_picture *picture,
                                tassel_error *error) {
    (void)context, (void)error;
    *picture = (tassel_picture){(uint8_t *)bytes, 2, 2, size / 2};
    return TASSEL_OK;
}

tassel_renderer_def front_view(tassel_model *const *model) {
    assert_int_equal(tassel_model_finish(*model, NULL), TASSEL_OK);
    tassel_renderer_def def = tassel_default_renderer_def();
    def.models = (const tassel_model *const *)model;
    def.model_count = 1;
    def.width = def.height = SIDE;
    def.yaw = def.pitch = 0;
    def.background = BLACK;
    def.ground = false;
    def.decoder.decode = decode_raw;
    return def;
}

void draw(const tassel_renderer_def *def, const tassel_render_frame *frames, int32_t count, canvas *out) {
    tassel_renderer *renderer = tassel_renderer_create(def, NULL);
    assert_non_null(renderer);
    tassel_render_frame rest = tassel_default_render_frame();
    for (int32_t i = 0; i < count || i == 0; i++) {
        assert_int_equal(tassel_renderer_record(renderer, count > 0 ? &frames[i] : &rest, NULL), TASSEL_OK);
    }
    *out = (canvas){0};
    tassel_picture picture = {(uint8_t *)out->pixels, def->compare ? 2 * SIDE : SIDE, SIDE, sizeof out->pixels[0]};
    assert_int_equal(tassel_renderer_draw(renderer, tassel_renderer_frame_count(renderer) - 1, &picture, NULL),
                     TASSEL_OK);
    tassel_renderer_destroy(renderer);
}

uint32_t color_at(const canvas *picture, int x, int y) {
    const uint8_t *pixel = picture->pixels[y][x];
    return (uint32_t)pixel[0] << 16U | (uint32_t)pixel[1] << 8U | pixel[2];
}

double covered_area(const canvas *picture, int channel, int view) {
    double sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        sum += picture->pixels[row][view * SIDE + i % SIDE][channel] / 255.0;
    }
    return sum;
}
