/* Bedrock's axes and angles, brought into glTF's. */
#ifndef TASSEL_BEDROCK_SPACE_H
#define TASSEL_BEDROCK_SPACE_H

#include <tassel/tassel.h>

#define TASSEL_PIXELS_PER_METRE 16.0
#define TASSEL_RADIANS_PER_DEGREE 0.017453292519943295

/* Both are exact at multiples of 90, so that a quarter turn leaves a cube on the pixel grid. */
double tassel_sin_degrees(double degrees);
double tassel_cos_degrees(double degrees);

/* `degrees` is a Bedrock rotation; what they turn is in glTF's axes. */
tassel_quat tassel_bedrock_rotation(const double degrees[3]);
void tassel_bedrock_rotate(double point[3], const double degrees[3], const double pivot[3]);

/* The same turn, seen in a mirror that flips X. */
static inline tassel_quat tassel_mirrored_rotation(tassel_quat q) {
    return (tassel_quat){q.x, 0 - q.y, 0 - q.z, q.w};
}

/* The Bedrock rotation, with Y within 90 degrees, that gives `q`. */
void tassel_bedrock_angles(tassel_quat q, double degrees[3]);

/* A Bedrock offset in pixels, as glTF's metres. */
tassel_vec3 tassel_bedrock_metres(const double pixels[3]);

#endif
