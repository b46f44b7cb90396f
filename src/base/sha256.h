/* SHA-256 (FIPS 180-4). */
#ifndef TASSEL_SHA256_H
#define TASSEL_SHA256_H

#include <stddef.h>
#include <stdint.h>

enum { TASSEL_SHA256_SIZE = 32 };

void tassel_sha256(const void *bytes, size_t size, uint8_t digest[TASSEL_SHA256_SIZE]);

#endif
