#include "bedrock/space.h"

#include <math.h>

double tassel_sin_degrees(double degrees) {
    double turn = fmod(degrees, 360);
    return fmod(turn, 180) == 0 ? 0 : sin(turn * TASSEL_RADIANS_PER_DEGREE);
}

double tassel_cos_degrees(double degrees) {
    return tassel_sin_degrees(fmod(degrees, 360) + 90);
}

tassel_quat tassel_bedrock_rotation(const double degrees[3]) {
    double sx = tassel_sin_degrees(degrees[0] / 2), cx = tassel_cos_degrees(degrees[0] / 2);
    double sy = tassel_sin_degrees(-degrees[1] / 2), cy = tassel_cos_degrees(degrees[1] / 2);
    double sz = tassel_sin_degrees(-degrees[2] / 2), cz = tassel_cos_degrees(degrees[2] / 2);
    return (tassel_quat){(float)(sx * cy * cz - cx * sy * sz), (float)(cx * sy * cz + sx * cy * sz),
                         (float)(cx * cy * sz - sx * sy * cz), (float)(cx * cy * cz + sx * sy * sz)};
}

void tassel_bedrock_rotate(double point[3], const double degrees[3], const double pivot[3]) {
    for (int axis = 0; axis < 3; axis++) {
        double angle = axis == 0 ? degrees[0] : -degrees[axis];
        if (angle == 0)
            continue;
        int a = (axis + 1) % 3, b = (axis + 2) % 3;
        double sine = tassel_sin_degrees(angle), cosine = tassel_cos_degrees(angle);
        double along_a = point[a] - pivot[a], along_b = point[b] - pivot[b];
        point[a] = pivot[a] + cosine * along_a - sine * along_b;
        point[b] = pivot[b] + sine * along_a + cosine * along_b;
    }
}

tassel_vec3 tassel_bedrock_metres(const double pixels[3]) {
    return (tassel_vec3){(float)(pixels[0] / TASSEL_PIXELS_PER_METRE), (float)(pixels[1] / TASSEL_PIXELS_PER_METRE),
                         (float)((0 - pixels[2]) / TASSEL_PIXELS_PER_METRE)};
}

void tassel_bedrock_angles(tassel_quat q, double degrees[3]) {
    /* From the half-angles of X + Z and X - Z, which stay well defined where Y is a quarter turn. */
    double x = q.x, y = q.y, z = q.z, w = q.w;
    double half_sum = atan2(x + z, w - y), half_difference = atan2(x - z, w + y);
    double about_y = 2 * atan2(hypot(x - z, w + y), hypot(x + z, w - y)) / TASSEL_RADIANS_PER_DEGREE - 90;
    degrees[0] = (half_sum + half_difference) / TASSEL_RADIANS_PER_DEGREE;
    degrees[1] = -about_y;
    degrees[2] = (half_difference - half_sum) / TASSEL_RADIANS_PER_DEGREE;
}
