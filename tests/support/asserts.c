#include "support.h"

#include <math.h>
#include <string.h>

double test_distance(tassel_vec3 a, tassel_vec3 b) {
    return hypot(hypot((double)a.x - b.x, (double)a.y - b.y), (double)a.z - b.z);
}

double test_degrees(tassel_quat a, tassel_quat b) {
    double w = (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w;
    double x = (double)a.w * b.x - (double)a.x * b.w - (double)a.y * b.z + (double)a.z * b.y;
    double y = (double)a.w * b.y + (double)a.x * b.z - (double)a.y * b.w - (double)a.z * b.x;
    double z = (double)a.w * b.z - (double)a.x * b.y + (double)a.y * b.x - (double)a.z * b.w;
    double sine = hypot(hypot(x, y), z);
    return sine == 0 && w == 0 ? (double)NAN : 360 / acos(-1.0) * atan2(sine, fabs(w));
}

void test_near(double actual, double expected, double tolerance, const char *what, const char *file, int line) {
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%s is %.9g, not within %g of %.9g\n", what, actual, tolerance, expected);
    _fail(file, line);
}

void test_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" is not in: %s\n", part, text ? text : "NULL");
    _fail(file, line);
}
