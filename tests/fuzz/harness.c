#include "harness.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fuzz_fail(const char *claim, const char *detail) {
    fprintf(stderr, "broken promise: %s %s\n", claim, detail);
    abort();
}

bool fuzz_explained(bool worked, tassel_error *error) {
    REQUIRE(worked || (error->status != TASSEL_OK && error->message[0]));
    error->status = TASSEL_OK;
    error->message[0] = 0;
    return worked;
}

void fuzz_require_finite(const tassel_transform *pose, int32_t count) {
    for (int32_t bone = 0; bone < count; bone++) {
        float values[10];
        memcpy(values, &pose[bone], sizeof values);
        for (size_t i = 0; i < LENGTH(values); i++)
            REQUIRE(isfinite(values[i]));
    }
}

static size_t live_bytes;

static void *allocate(void *context, size_t size) {
    (void)context;
    live_bytes += size;
    return malloc(size);
}

static void release(void *context, void *memory, size_t size) {
    (void)context;
    live_bytes -= size;
    free(memory);
}

tassel_allocator fuzz_allocator(void) {
    return (tassel_allocator){allocate, release, NULL};
}

void fuzz_require_no_leak(void) {
    REQUIRE(live_bytes == 0);
}

int32_t fuzz_pick(fuzz_stream *in, size_t count) {
    if (in->size == 0)
        return 0;
    in->size--;
    return (int32_t)(*in->data++ % count);
}

uint32_t fuzz_bits(fuzz_stream *in) {
    uint32_t bits = 0;
    for (int shift = 0; shift < 32; shift += 8)
        bits |= (uint32_t)fuzz_pick(in, 256) << shift;
    return bits;
}

float fuzz_float(fuzz_stream *in, float usual, float spread) {
    static const float extremes[] = {0,     -0.0f, 1,       -1,       1e-42f,   1e-20f,    1e-6f, 1e4f,
                                     1e10f, 1e20f, FLT_MAX, -FLT_MAX, INFINITY, -INFINITY, NAN};
    int32_t choice = fuzz_pick(in, 256);
    if (choice < 240)
        return usual + spread * (float)(choice % 2 ? -choice : choice) / 240;
    if (choice < 255)
        return extremes[choice - 240];
    uint32_t bits = fuzz_bits(in);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
