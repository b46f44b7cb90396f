/* Rigs and their parts from a stream of choices. Most are sound; any number in them may be extreme. */
#ifndef TASSEL_TESTS_FUZZ_RANDOM_RIG_H
#define TASSEL_TESTS_FUZZ_RANDOM_RIG_H

#include "harness.h"

enum { FUZZ_MAX_BONES = 16, FUZZ_MAX_KEYS = 3 };

tassel_vec3 fuzz_vec3(fuzz_stream *in, float usual, float spread);
tassel_point fuzz_point(fuzz_stream *in);
tassel_quat fuzz_quat(fuzz_stream *in);
tassel_transform fuzz_transform(fuzz_stream *in);
tassel_curve fuzz_curve(fuzz_stream *in, tassel_curve_key keys[FUZZ_MAX_KEYS]);
tassel_collider_def fuzz_collider(fuzz_stream *in);
/* Fills `values` for a parameter of the model, and gives its row. */
const tassel_param_info *fuzz_param(fuzz_stream *in, tassel_solver solver, float values[3]);
/* Changes a few of a model's `_params`. */
void fuzz_tune(fuzz_stream *in, tassel_solver solver, void *params);
/* NULL if it was refused. */
tassel_rig *fuzz_rig(fuzz_stream *in);

#endif
