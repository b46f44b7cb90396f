#include "buffer.h"
#include "support.h"

void test_base64_encode(tassel_buffer *out, const void *bytes, size_t size) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    const uint8_t *in = bytes;
    char *text = tassel_buffer_extend(out, (size + 2) / 3 * 4);
    for (size_t at = 0; text && at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? in[at + i] : 0u);
        for (size_t i = 0; i < 4; i++)
            *text++ = alphabet[at + i <= size ? group >> (18 - 6 * i) & 63 : 64];
    }
}
