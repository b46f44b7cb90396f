/* Typed values out of a hand-typed file, with messages that say where and what is wrong. */
#ifndef TASSEL_BASE_JSON_TYPED_H
#define TASSEL_BASE_JSON_TYPED_H

#include "json/json.h"

/* The first error sticks in `status`, and later reads do nothing: check once, at the end. */
typedef struct tassel_json_reader {
    const tassel_json_document *document;
    tassel_arena *arena; /* for the warnings */
    tassel_warnings *warnings;
    tassel_error *error;
    tassel_status status;
} tassel_json_reader;

/* Each is true if it read a value. A missing (NULL) or null value is false with no error, and leaves the result as it
 * was; a wrong type is an error. Numbers and bools may be in quotes. */
bool tassel_read_double(tassel_json_reader *reader, const tassel_json *value, double *result);
bool tassel_read_float(tassel_json_reader *reader, const tassel_json *value, float *result);
bool tassel_read_int(tassel_json_reader *reader, const tassel_json *value, int32_t *result);
bool tassel_read_bool(tassel_json_reader *reader, const tassel_json *value, bool *result);
bool tassel_read_string(tassel_json_reader *reader, const tassel_json *value, const char **result);
/* A list of just `count` numbers. */
bool tassel_read_floats(tassel_json_reader *reader, const tassel_json *value, float *result, int32_t count);
/* One of `names`, in any letter case. */
bool tassel_read_choice(tassel_json_reader *reader, const tassel_json *value, const char *const *names, int32_t count,
                        int32_t *result);
/* Only checks the type: for lists and objects. */
bool tassel_read_is(tassel_json_reader *reader, const tassel_json *value, tassel_json_type type);

/* Warns of each key that is not one of `known`, with the nearest that is. Two spellings of one key are an error. */
void tassel_read_check_keys(tassel_json_reader *reader, const tassel_json *object, const char *const *known,
                            int32_t count);
/* The one of `known` that does the job of an unknown key, or NULL. */
typedef const char *tassel_counterpart_finder(const char *key, const char *const *known, int32_t count);
/* The same, but a key that has a counterpart is told of that. */
void tassel_read_check_keys_with(tassel_json_reader *reader, const tassel_json *object, const char *const *known,
                                 int32_t count, tassel_counterpart_finder *find_counterpart);

/* At a value, as tassel_json_fail and tassel_json_warn. Both `fail` and `out_of_memory` return false. */
bool tassel_read_fail(tassel_json_reader *reader, const tassel_json *value, const char *format, ...)
    TASSEL_PRINTF(3, 4);
void tassel_read_warn(tassel_json_reader *reader, const tassel_json *value, const char *format, ...)
    TASSEL_PRINTF(3, 4);
bool tassel_read_out_of_memory(tassel_json_reader *reader);

#endif
