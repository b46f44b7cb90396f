#include "support.h"

#include <stdlib.h>
#include <string.h>

typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

static void *allocate(void *context, size_t size) {
    test_memory *memory = context;
    if (++memory->allocations == memory->fail_at)
        return NULL;
    block_header *header = malloc(sizeof *header + size);
    if (!header)
        return NULL;
    header->size = size;
    memory->live_blocks++;
    memory->live_bytes += size;
    if (memory->live_bytes > memory->peak_bytes)
        memory->peak_bytes = memory->live_bytes;
    /* Not zeros, so that code which counts on them fails here too. */
    return memset(header + 1, 0xCD, size);
}

static void release(void *context, void *block, size_t size) {
    test_memory *memory = context;
    if (!block)
        return;
    block_header *header = (block_header *)block - 1;
    assert_int_equal(size, header->size);
    memory->live_blocks--;
    memory->live_bytes -= size;
    free(header);
}

tassel_allocator test_allocator(test_memory *memory) {
    return (tassel_allocator){allocate, release, memory};
}

void test_each_allocation_failing(tassel_status (*work)(tassel_allocator allocator, void *context), void *context) {
    test_memory clean = {0};
    assert_int_equal(work(test_allocator(&clean), context), TASSEL_OK);
    assert_int_equal(clean.live_blocks, 0);
    assert_true(clean.allocations > 0);
    for (size_t i = 1; i <= clean.allocations; i++) {
        test_memory memory = {.fail_at = i};
        tassel_status status = work(test_allocator(&memory), context);
        if (status != TASSEL_ERROR_MEMORY || memory.live_blocks != 0)
            fail_msg("allocation %zu of %zu failed: status %d, %zu blocks leaked", i, clean.allocations, (int)status,
                     memory.live_blocks);
    }
}
