/* What the fuzz targets share. A broken promise aborts, which libFuzzer reports as a crash. */
#ifndef TASSEL_TESTS_FUZZ_HARNESS_H
#define TASSEL_TESTS_FUZZ_HARNESS_H

#include <tassel/tools.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define REQUIRE(claim) ((claim) ? (void)0 : fuzz_fail(#claim, ""))
/* For a step that has to work, such as reading what the library wrote. */
#define REQUIRE_WORKS(claim, error) ((claim) ? (void)0 : fuzz_fail(#claim, (error)->message))
_Noreturn void fuzz_fail(const char *claim, const char *detail);

/* Passes `worked` through. A failure must have filled `error`, which is then cleared for the next call. */
bool fuzz_explained(bool worked, tassel_error *error);
void fuzz_require_finite(const tassel_transform *pose, int32_t count);

/* Checks the size of each release. */
tassel_allocator fuzz_allocator(void);
void fuzz_require_no_leak(void);

/* ---- Input as a stream of choices. Past its end every byte is 0. ------------------------------ */

typedef struct fuzz_stream {
    const uint8_t *data;
    size_t size;
} fuzz_stream;

/* 0 to count - 1, from one byte. */
int32_t fuzz_pick(fuzz_stream *in, size_t count);
uint32_t fuzz_bits(fuzz_stream *in);
/* Mostly within `spread` of `usual`; otherwise an extreme value or any bits at all. */
float fuzz_float(fuzz_stream *in, float usual, float spread);

/* ---- Input as files. A line "--- PATH" starts another; what precedes the first is the main one. */

enum { FUZZ_MAX_FILES = 8 };

typedef struct fuzz_file {
    char path[64];
    const uint8_t *bytes;
    size_t size;
} fuzz_file;

typedef struct fuzz_files {
    fuzz_file items[FUZZ_MAX_FILES];
    int32_t count;
} fuzz_files;

fuzz_files fuzz_split(const uint8_t *data, size_t size);
/* NULL if there is none. */
const fuzz_file *fuzz_find(const fuzz_files *files, const char *path);
tassel_load_options fuzz_load_options(fuzz_files *files);

/* ---- Using what was loaded. `physics` may be NULL. -------------------------------------------- */

void fuzz_play(const tassel_model *model, const tassel_physics *physics, const tassel_play_options *options);
/* A few frames of the model's last clip. */
tassel_play_options fuzz_play_options(const tassel_model *model, size_t variant);
void fuzz_convert(const tassel_physics *physics, tassel_physics_format format);
void fuzz_check(tassel_model *model, const fuzz_file *physics, size_t variant);
/* Loads the main file under `name`, with the files "clip" and "physics" if there are any, and does all a user would. */
void fuzz_use_model(const uint8_t *data, size_t size, const char *name);

/* Edits one value of one JSON file, which reaches far deeper than edits of bytes do. */
size_t fuzz_mutate_json(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

#endif
