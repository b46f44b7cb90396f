/* Measuring how much of a garment goes inside the body.
 *
 * The garment is every triangle that a group moves. The body is the rest of the model, less any piece of which a third
 * or more swings, such as a skirt with its waistband. It may be open, split at seams, and made of parts that overlap.
 *
 * Buried area is the area of the garment, as modelled, that lies more than 5 mm inside the skinned body. What is inside
 * at rest, such as hair roots, is not counted. About 6,000 points are tested in each frame, and a point is inside where
 * the skin's winding number is over a half. Morph targets and see-through textures are ignored. */
#ifndef TASSEL_CLIPPING_H
#define TASSEL_CLIPPING_H

#include "tools.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The limits of clipping, fit, tune and autorig. */
enum {
    TASSEL_MAX_TRIANGLES = 10000000, /* of a model and its bodies together; a mesh counts each time that it is shown */
    TASSEL_MAX_VERTICES = 30000000,
    TASSEL_MAX_CROWDING = 2000,   /* triangles within their own length of a point on a body, on average */
    TASSEL_MAX_LIST_LENGTH = 1024 /* of the bodies, bone names, parts, points or motions given to one call */
};

/* What the garment should stay out of. */
typedef struct tassel_body {
    uint32_t size;
    /* The bodies under a wearable, whose bones follow the model's by name. Default: none, and the body is all of the
     * model that does not swing. */
    const tassel_model *const *models;
    int32_t model_count;
    /* Only the skin of bones with these names, in which `*` stands for any text. Default: none, for all. */
    const char *const *bones;
    int32_t bone_count;
} tassel_body;

TASSEL_API tassel_body tassel_default_body(void);

typedef struct tassel_clipping tassel_clipping;

/* Plays the motion and measures each frame. `body` and `options` may be NULL. The models must outlive the result.
 * NULL on failure: TASSEL_ERROR_NOT_FOUND if there is no body or no garment, and TASSEL_ERROR_CANCELLED if the options'
 * `progress` stopped it. Destroying NULL does nothing. */
TASSEL_API tassel_clipping *tassel_clipping_measure(const tassel_model *model, const tassel_physics *physics,
                                                    const tassel_body *body, const tassel_play_options *options,
                                                    tassel_error *error);
TASSEL_API void tassel_clipping_destroy(tassel_clipping *clipping);

/* It belongs to the result, and later releases may add fields to its end. */
typedef struct tassel_buried_area {
    float mean_area, worst_area; /* cm^2 */
    float worst_time;            /* s */
    float deepest;               /* m */
    float deepest_time;
    tassel_vec3 deepest_point; /* in the model's space */
    /* The body's bones whose skin hides it, worst first, each with its part of `mean_area`. */
    const char *const *bones;
    const float *bone_areas;
    int32_t bone_count;
} tassel_buried_area;

/* Of one group of the physics, or with TASSEL_ALL_GROUPS of them together. A bad index gives NULL. */
TASSEL_API const tassel_buried_area *tassel_clipping_group(const tassel_clipping *clipping, int32_t group);

/* As tassel_clipping_measure, and it keeps each frame for an editor to show: up to 72 kB a frame. */
TASSEL_API tassel_clipping *tassel_clipping_record(const tassel_model *model, const tassel_physics *physics,
                                                   const tassel_body *body, const tassel_play_options *options,
                                                   tassel_error *error);

/* It belongs to the result, and later releases may add fields to its end. */
typedef struct tassel_buried_frame {
    float time, area; /* s, cm^2 */
    /* For each sample of the garment that is buried, the nearest place on the skin, in the model's space. */
    const tassel_vec3 *marks;
    int32_t count;
} tassel_buried_frame;

/* NULL past the last frame, and for a measurement that was not recorded. */
TASSEL_API const tassel_buried_frame *tassel_clipping_frame(const tassel_clipping *clipping, int32_t index);

/* The report of `tassel clipping`. Free it with tassel_bytes_free. The JSON has `groups`, each with its `name`, and
 * their `total`. Both hold `meanArea`, `worstArea`, `worstTime`, `deepest`, `deepestTime`, `deepestPoint` and `bones`,
 * as in tassel_buried_area. */
TASSEL_API tassel_status tassel_clipping_write(const tassel_clipping *clipping, tassel_text_format format,
                                               tassel_bytes *text, tassel_error *error);

/* A renderer with one frame: the worst, with the buried places marked. `look` gives all but the models; a `yaw` of
 * NaN faces the marks. The caller destroys it. NULL on failure. */
TASSEL_API tassel_renderer *tassel_clipping_create_renderer(const tassel_clipping *clipping,
                                                            const tassel_renderer_def *look, tassel_error *error);

#ifdef __cplusplus
}
#endif

#endif
