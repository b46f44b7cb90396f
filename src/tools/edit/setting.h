/* NAME=VALUE as typed on a command line, in the rig file's terms. */
#ifndef TASSEL_TOOLS_EDIT_SETTING_H
#define TASSEL_TOOLS_EDIT_SETTING_H

#include "common/keys.h"
#include "json/json.h"

/* How a value typed on a command line becomes JSON. */
typedef enum tassel_key_kind {
    TASSEL_KEY_NUMBER,
    TASSEL_KEY_NUMBERS,
    TASSEL_KEY_CURVE,
    TASSEL_KEY_BOOL,
    TASSEL_KEY_TEXT,
    TASSEL_KEY_TEXTS,
    TASSEL_KEY_JSON
} tassel_key_kind;

typedef struct tassel_setting {
    const char *key;    /* of the group */
    const char *member; /* inside that key's object, or NULL */
    tassel_key_kind kind;
    const tassel_param_info *param; /* NULL unless it is a parameter as a whole */
    bool structural;
    int32_t since; /* the version of the rig file that it needs */
} tassel_setting;

/* For a property that is one plain key, as a collider's are. */
tassel_setting tassel_setting_of(const tassel_property *property);
/* Ignores letter case and underscores. False if the model has no such setting. */
bool tassel_setting_find(tassel_solver solver, const char *name, tassel_setting *setting);
/* Says that none of `solvers`, a bit for each model, has it, and what is nearest. */
tassel_status tassel_setting_unknown(unsigned solvers, const char *name, tassel_error *error);
/* The JSON text of a value; "null" for "none". NULL on failure. `name` is for messages. */
const char *tassel_setting_json(tassel_arena *arena, const tassel_setting *setting, const char *name, const char *value,
                                tassel_error *error);

/* A group with just this setting. Messages about it start with `label`, and give no line. */
tassel_status tassel_setting_parse(tassel_arena *arena, const tassel_setting *setting, const char *json,
                                   const char *label, tassel_json_document *document, tassel_error *error);

/* What a group can be called. */
typedef struct tassel_group_handle {
    const char *names[4]; /* any may be NULL */
    int32_t index;
    const char *shared_settings; /* may be NULL */
} tassel_group_handle;

/* Marks those that `text` means: "all", a name, an index, the users of shared settings, or else the names that fit its
 * wildcards. Gives how many. */
int32_t tassel_groups_select(const tassel_group_handle *handles, int32_t count, const char *text, bool *selected);
/* The same among the groups of loaded physics. None is an error. */
tassel_status tassel_physics_select(const tassel_physics *physics, tassel_arena *arena, const char *text,
                                    bool *selected, tassel_error *error);
/* Whether `text` means this group only through its shared settings. */
bool tassel_group_is_named_by_settings(const tassel_group_handle *handle, const char *text);
/* As in: all, or one of 0 (Hair), 1 (Skirt). */
const char *tassel_group_choices(const tassel_group_handle *handles, int32_t count, char *text, size_t size);
tassel_status tassel_group_unknown(const tassel_group_handle *handles, int32_t count, const char *text,
                                   tassel_error *error);

#endif
