/* `set`: what the editing of each text format shares. It works on the JSON alone, so that it can mend a file that does
 * not load. */
#ifndef TASSEL_TOOLS_EDIT_EDITOR_H
#define TASSEL_TOOLS_EDIT_EDITOR_H

#include "common/physics_reader.h"
#include "common/physics_writer.h"
#include "edit/setting.h"
#include "json/edit.h"

typedef struct tassel_assignment {
    const char *name, *value;
    unsigned solvers; /* a bit for each model that it is for */
} tassel_assignment;

typedef struct tassel_physics_editor {
    tassel_json_editor json;
    tassel_arena *arena;
    tassel_model *model;
    const tassel_physics_edit *edit;
    tassel_physics_format format;
    bool is_new; /* the user has no earlier copy of the file */
    tassel_bone_names names;
    tassel_assignment *assignments;
    int32_t assignment_count;
    tassel_group_handle *handles; /* the file's groups */
    bool *selected;
    int32_t group_count;
    tassel_buffer *notes;
    tassel_error *error; /* never NULL */
} tassel_physics_editor;

/* One edit of one file. */
typedef struct tassel_edit_job {
    tassel_model *model;
    const void *bytes;
    size_t size;
    const char *file_name;
    tassel_physics_edit edit;
    tassel_status (*change)(tassel_physics_editor *editor,
                            const void *context); /* NULL: the caller's options are bad */
    const void *context;
    const char *defaults; /* the call that gives good options, for that message */
    bool is_new;          /* an earlier step of the same tool started the file */
} tassel_edit_job;

/* Opens or starts the file, changes it, and checks that the result loads. As tassel_physics_edit_file. */
tassel_status tassel_editor_run(const tassel_edit_job *job, tassel_bytes *file, tassel_bytes *notes,
                                tassel_error *error);
/* The file as it now stands. The caller destroys it. NULL on failure. */
tassel_physics *tassel_editor_load(const tassel_physics_editor *editor);

static inline const tassel_json *tassel_editor_root(const tassel_physics_editor *editor) {
    return editor->json.document.root;
}
/* The value given for a name, or NULL. */
const char *tassel_editor_assigned(const tassel_physics_editor *editor, const char *name);
/* Makes room for `count` handles. */
bool tassel_editor_make_handles(tassel_physics_editor *editor, int32_t count);
/* Gives `object` this member, as `empty`, if it lacks it, and commits. One of another type is an error. */
tassel_status tassel_editor_ensure(tassel_physics_editor *editor, const tassel_json *object, const char *key,
                                   const char *empty);
/* Raises a rig file's version to at least this. */
tassel_status tassel_editor_need_version(tassel_physics_editor *editor, int32_t version);

/* Both make sure that the file has the groups that the edit names, and fill `handles` and `selected`. */
tassel_status tassel_dcl_prepare(tassel_physics_editor *editor);
tassel_status tassel_groups_prepare(tassel_physics_editor *editor);
static inline tassel_status tassel_editor_prepare(tassel_physics_editor *editor) {
    return editor->format == TASSEL_PHYSICS_DCL ? tassel_dcl_prepare(editor) : tassel_groups_prepare(editor);
}

/* To the selected groups of each solver that has a preset of this name. */
tassel_status tassel_editor_apply_preset(tassel_physics_editor *editor, const char *name);
/* A bit for the solver of each selected group. */
unsigned tassel_editor_solvers(const tassel_physics_editor *editor);
tassel_status tassel_editor_assign(tassel_physics_editor *editor, const tassel_assignment *assignment);
/* Queues one value, which must be valid JSON for that setting, for the group of one handle. */
void tassel_editor_put(tassel_physics_editor *editor, int32_t group, const char *name, const char *json);

/* Starts the names of the colliders and layers that `fit` owns. */
#define TASSEL_FIT_MARK "fit:"

/* Refuses a format that has no colliders, and makes sure of the list. */
tassel_status tassel_editor_need_colliders(tassel_physics_editor *editor);
/* A point in the space of a bone whose rest matrix is `frame`, as JSON, to about 0.1 mm. */
const char *tassel_editor_point(const tassel_physics_editor *editor, const tassel_mat4 *frame, tassel_vec3 point);
/* `removed` has a flag for each collider. Groups stop listing them, and the indices that they list are kept right. */
tassel_status tassel_editor_remove_colliders(tassel_physics_editor *editor, const bool *removed);

/* The model's entries in Decentraland's metadata. */
const tassel_json *tassel_dcl_entries(const tassel_physics_editor *editor);
/* A rig file's `groups` or Townstead's `chains`. */
const tassel_json *tassel_groups_list(const tassel_physics_editor *editor);
/* In any letter case; -1 if there is none. */
int32_t tassel_solver_named(const char *name);
/* -1 if the group names no known model. */
int32_t tassel_group_solver(const tassel_physics_editor *editor, const tassel_json *group);

#endif
