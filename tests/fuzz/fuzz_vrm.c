/* VRM 0.x and 1.0 with their spring bones, and .vrma clips. */
#include "harness.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    return fuzz_mutate_json(data, size, capacity, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_use_model(data, size, "model.vrm");
    return 0;
}
