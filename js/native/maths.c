/* JavaScript already has these, and libc's own, with their tables, are 8% of the download. Engines may differ in a
 * double's last bit, as C libraries do, so no step of a simulation calls them. */
#include <math.h>

#define FROM_MATH(name) __attribute__((import_module("Math"), import_name(#name))) double tassel_js_##name
#define UNARY(name)                                                                                                    \
    FROM_MATH(name)(double x);                                                                                         \
    double name(double x) {                                                                                            \
        return tassel_js_##name(x);                                                                                    \
    }

UNARY(sin)
UNARY(cos)
UNARY(asin)
UNARY(acos)
UNARY(atan)
UNARY(exp)
UNARY(log)
FROM_MATH(atan2)(double y, double x);
FROM_MATH(pow)(double x, double y);

double atan2(double y, double x) {
    return tassel_js_atan2(y, x);
}

double pow(double x, double y) {
    /* For these, C gives 1 where JavaScript gives NaN. */
    return x == 1 || (x == -1 && isinf(y)) ? 1 : tassel_js_pow(x, y);
}

double exp2(double x) {
    return tassel_js_pow(2, x);
}
