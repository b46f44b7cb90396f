/* Random numbers and turns from exact arithmetic alone. C leaves the order of a call's arguments and of an
 * initialiser's parts open, so draw at most one random number in each statement. */
#ifndef TASSEL_SCENES_CROWD_MATH_H
#define TASSEL_SCENES_CROWD_MATH_H

#include <math.h>
#include <tassel/tassel.h>

/* In [low, high). */
static inline float crowd_between(uint64_t *state, float low, float high) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * ((float)(*state >> 40) / 16777216.0f);
}

/* From low to high, both included. */
static inline int32_t crowd_pick(uint64_t *state, int32_t low, int32_t high) {
    return low + (int32_t)crowd_between(state, 0, (float)(high - low + 1));
}

static inline tassel_vec3 crowd_near(uint64_t *state, tassel_vec3 middle, float spread) {
    middle.x += crowd_between(state, -spread, spread);
    middle.y += crowd_between(state, -spread, spread);
    middle.z += crowd_between(state, -spread, spread);
    return middle;
}

static inline float crowd_sine(double turns) {
    double x = (turns - floor(turns + 0.5)) * 6.283185307179586, term = x, sum = x;
    for (int power = 3; power < 22; power += 2) {
        term *= -x * x / (power * (power - 1));
        sum += term;
    }
    return (float)sum;
}

/* About twice the vector's length in radians, for a short vector. */
static inline tassel_quat crowd_tilt(tassel_vec3 v) {
    float norm = sqrtf(1 + v.x * v.x + v.y * v.y + v.z * v.z);
    return (tassel_quat){v.x / norm, v.y / norm, v.z / norm, 1 / norm};
}

static inline tassel_quat crowd_multiply(tassel_quat a, tassel_quat b) {
    return (tassel_quat){
        a.w * b.x + a.x * b.w + (a.y * b.z - a.z * b.y), a.w * b.y + a.y * b.w + (a.z * b.x - a.x * b.z),
        a.w * b.z + a.z * b.w + (a.x * b.y - a.y * b.x), a.w * b.w - (a.x * b.x + a.y * b.y + a.z * b.z)};
}

#endif
