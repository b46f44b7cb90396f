/* Comparing input bit for bit. */
#ifndef TASSEL_CORE_BYTES_H
#define TASSEL_CORE_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* `size` is whole words. */
static inline bool same_bytes(const void *a, const void *b, size_t size) {
#ifdef __wasm__
    /* There memcmp is a call, and goes a byte at a time. */
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t x, y;
        memcpy(&x, (const char *)a + at, sizeof x);
        memcpy(&y, (const char *)b + at, sizeof y);
        if (x != y)
            return false;
    }
    return true;
#else
    return memcmp(a, b, size) == 0;
#endif
}

#endif
