/* A model and the bodies that it is worn on, moved by the model's bones alone. */
#ifndef TASSEL_MESH_WEARER_H
#define TASSEL_MESH_WEARER_H

#include "model.h"

/* A bone of the model or of a body. */
typedef struct tassel_wearer_bone {
    const char *name;
    int32_t leader;     /* the model's bone that moves it, or -1 */
    tassel_mat4 offset; /* in its leader's space */
} tassel_wearer_bone;

typedef struct tassel_wearer {
    const tassel_model **models; /* the model, then its bodies */
    int32_t model_count;
    int32_t *first_bone; /* of each model among `bones`; the model's own are first */
    tassel_wearer_bone *bones;
    int32_t bone_count;
    tassel_mat4 *rest;  /* for each of `bones`, in model space */
    tassel_mat4 *world; /* the same, in the latest pose */
} tassel_wearer;

/* A body's bone follows the model's bone of the same name, or else its own parent. Compressed meshes are refused. */
tassel_status tassel_wearer_make(tassel_wearer *wearer, tassel_arena *arena, const tassel_model *model,
                                 const tassel_model *const *bodies, int32_t body_count, tassel_error *error);
/* `pose` is the model's, or NULL for its rest pose. */
void tassel_wearer_pose(const tassel_wearer *wearer, const tassel_transform *pose, tassel_vec3 scale);

/* The one that a message about the body names. */
static inline const tassel_model *tassel_wearer_body_model(const tassel_wearer *wearer) {
    return wearer->models[wearer->model_count > 1];
}

#endif
