#include "base64.h"

void tassel_base64_encode(tassel_buffer *out, const void *bytes, size_t size) {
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

static int digit_of(char c) {
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

bool tassel_base64_decode(const char *text, size_t length, uint8_t *bytes, size_t *size) {
    uint32_t group = 0;
    int bits = 0;
    bool padded = false;
    size_t written = 0;
    *size = 0;
    for (size_t at = 0; at < length; at++) {
        char c = text[at];
        int digit = digit_of(c);
        padded |= c == '=';
        if (digit < 0 && (c == '=' || c == ' ' || c == '\n' || c == '\r' || c == '\t'))
            continue;
        if (digit < 0 || padded)
            return false;
        group = group << 6 | (uint32_t)digit;
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            bytes[written++] = (uint8_t)(group >> bits);
        }
    }
    *size = written;
    return bits < 6;
}
