/* For the code that runs in every frame, and is built without bulk memory. libc's own goes a word at a time, and is
 * ten times the size. */
#include <string.h>

typedef struct __attribute__((packed, may_alias)) {
    unsigned char bytes __attribute__((vector_size(16)));
} chunk;

__attribute__((no_builtin)) void *memcpy(void *restrict to, const void *restrict from, size_t size) {
    unsigned char *out = to;
    const unsigned char *in = from;
    if (size < sizeof(chunk)) {
        while (size--)
            out[size] = in[size];
        return to;
    }
    size_t last = size - sizeof(chunk);
    for (size_t at = 0; at < last; at += sizeof(chunk))
        *(chunk *)(out + at) = *(const chunk *)(in + at);
    *(chunk *)(out + last) = *(const chunk *)(in + last);
    return to;
}
