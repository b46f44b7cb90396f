/* What the readers of physics files share. */
#ifndef TASSEL_FORMATS_COMMON_PHYSICS_READER_H
#define TASSEL_FORMATS_COMMON_PHYSICS_READER_H

#include "bone_names.h"
#include "physics.h"
#include "json/typed.h"

typedef struct tassel_physics_reader {
    tassel_json_reader json;
    tassel_physics *physics;
    tassel_bone_names names;
    tassel_map collider_names, shared_names;
    int32_t version; /* of the rig file: keys that are newer mean nothing in it */
    int32_t wildcard_count;
    float model_scale;       /* by which the ranges of lengths grow; 0 until it is needed */
    int32_t whip_bone_count; /* in whips that are given by their root */
    char subject[160];       /* starts each problem's message, as "chain 0: " does; may be empty */
    const char *bone;        /* the one that a problem with a value is about; may be NULL */
} tassel_physics_reader;

tassel_physics_reader tassel_physics_reader_make(tassel_physics *physics, const tassel_json_document *document,
                                                 tassel_error *error);
/* Its status, which also covers any allocation that failed in the arena of the physics. */
tassel_status tassel_physics_reader_finish(tassel_physics_reader *reader);

/* How sure a format is that a file is its own. The surest reads it. */
typedef enum tassel_match { TASSEL_MATCH_NONE, TASSEL_MATCH_WEAK, TASSEL_MATCH_LIKELY, TASSEL_MATCH_SURE } tassel_match;

bool tassel_has_any_key(const tassel_json *object, const char *const *keys, int32_t count);

typedef enum tassel_gravity {
    TASSEL_FATAL,      /* stops a load; an error for `check` */
    TASSEL_TOLERATED,  /* a warning; an error for `check` */
    TASSEL_CHECK_ONLY, /* nothing; an error for `check` */
    TASSEL_ADVICE      /* a warning for both */
} tassel_gravity;

typedef struct tassel_problem_kind {
    const char *rule;
    tassel_gravity gravity;
    const char *bone; /* NULL: the reader's */
    const char *fix;
} tassel_problem_kind;

void tassel_read_problem(tassel_physics_reader *reader, const tassel_json *at, tassel_problem_kind kind,
                         const char *format, ...) TASSEL_PRINTF(4, 5);
void tassel_read_unknown_bone(tassel_physics_reader *reader, const tassel_json *at, const char *name);

/* As those of json_typed.h. */
bool tassel_read_bone(tassel_physics_reader *reader, const tassel_json *value, int32_t *bone);
bool tassel_read_vec3(tassel_physics_reader *reader, const tassel_json *value, tassel_vec3 *result);
/* x, y, z, w, of any length but zero. */
bool tassel_read_rotation(tassel_physics_reader *reader, const tassel_json *value, tassel_quat *result);
/* A number outside min..max is a fatal problem. */
bool tassel_read_within(tassel_physics_reader *reader, const tassel_json *value, float min, float max, float *result);
bool tassel_read_whole_within(tassel_physics_reader *reader, const tassel_json *value, int32_t min, int32_t max,
                              int32_t *result);
/* Reports a value outside the documented range, and brings it within the hard one. */
float tassel_read_in_range(tassel_physics_reader *reader, const tassel_json *at, const tassel_param_info *param,
                           float value);
/* A null where a number belongs is what a NaN turns into, so it fails rather than pass for the default. */
bool tassel_read_is_given(tassel_physics_reader *reader, const tassel_json *value);
/* `segments` and `axis`, for a chain that lists `bone_count` bones. */
void tassel_read_segments(tassel_physics_reader *reader, const tassel_json *object, int32_t bone_count,
                          int32_t *segments, tassel_axis *axis);
/* As tassel_read_fail, but with TASSEL_ERROR_LIMIT. */
bool tassel_read_past_limit(tassel_physics_reader *reader, const tassel_json *at, const char *what, int32_t limit);
/* A string of at most TASSEL_MAX_NAME_BYTES. */
bool tassel_read_name(tassel_physics_reader *reader, const tassel_json *value, const char **name);
/* Fails if `count` is more colliders than a rig takes. */
bool tassel_read_collider_room(tassel_physics_reader *reader, const tassel_json *at, int32_t count);
/* A missing version counts as 1. */
int32_t tassel_read_version(tassel_physics_reader *reader, const tassel_json *object, const char *format_name,
                            int32_t newest);

/* Each bone of a whip must be the child of the one before. `list` is where the file names them. */
bool tassel_read_check_parents(tassel_physics_reader *reader, const tassel_json *list, const int32_t *bones,
                               int32_t count);
/* Segments each whip that lists one bone, and finds its direction. `labels` has one for each group. */
void tassel_read_finish_whips(tassel_physics_reader *reader, tassel_model *model, const char *const *labels);

#endif
