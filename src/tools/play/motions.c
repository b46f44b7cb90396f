#include "play/motions.h"

#include "arena.h"

#include <math.h>

#define WALK_SPEED 1.4
#define SPRINT_SPEED 5.6
#define STRAFE_SPEED 3.0
#define CIRCLE_RADIUS 2.0
#define START_SECONDS 0.35
#define STRIDE_PERIOD 1.0
#define JUMP_PERIOD 1.6
#define SPIN_PERIOD 1.0
#define SHAKE_PERIOD 0.5
#define LONG_PERIOD 4.0

double tassel_motion_ease(double u) {
    return u <= 0 ? 0 : u >= 1 ? 1 : u * u * (3 - 2 * u);
}

/* How far a body gets whose speed eases from 0 to 1 over `seconds`, starting at time 0. */
static double eased_distance(double time, double seconds) {
    double u = fmax(time, 0) / seconds;
    return u >= 1 ? time - seconds / 2 : seconds * u * u * u * (1 - u / 2);
}

static double cruise(tassel_motion_time time) {
    return time.looping ? time.seconds : eased_distance(time.seconds, START_SECONDS);
}

static double wave(tassel_motion_time time, double period, double phase) {
    double strength = time.looping ? 1 : tassel_motion_ease(time.seconds / START_SECONDS);
    return strength * sin(TASSEL_FULL_TURN * (fmod(time.seconds, period) / period + phase));
}

static tassel_stance still(tassel_motion_time time) {
    (void)time;
    return (tassel_stance){0};
}

static tassel_stance walk(tassel_motion_time time) {
    tassel_stance stance = {.forward = WALK_SPEED * cruise(time)};
    if (!time.has_clip) {
        double lean = wave(time, STRIDE_PERIOD, 0);
        stance.left = 0.025 * lean;
        stance.up = 0.04 * lean * lean;
    }
    return stance;
}

static tassel_stance sprint(tassel_motion_time time) {
    return (tassel_stance){.forward = SPRINT_SPEED * cruise(time)};
}

static double dash(double time) {
    time = fmin(time, 1.7); /* at rest, rounding would keep the difference below from standing still */
    return SPRINT_SPEED * (eased_distance(time, START_SECONDS) - eased_distance(time - 1.5, 0.2));
}

static tassel_stance stop(tassel_motion_time time) {
    double done = time.looping ? floor(time.seconds / LONG_PERIOD) : 0;
    return (tassel_stance){.forward = done * dash(LONG_PERIOD) + dash(time.seconds - done * LONG_PERIOD)};
}

/* As in most games, the push-off and the landing are instant, and gravity is about twice the real one. */
static tassel_stance jump(tassel_motion_time time) {
    double flight = (fmod(time.seconds, JUMP_PERIOD) - 0.3) / 0.6;
    return (tassel_stance){.up = flight > 0 && flight < 1 ? 0.8 * 4 * flight * (1 - flight) : 0};
}

static double sidestep(double time) {
    return STRAFE_SPEED * (eased_distance(time, 0.25) - eased_distance(time - (LONG_PERIOD / 2 - 0.25), 0.25));
}

static tassel_stance strafe(tassel_motion_time time) {
    double within = fmod(time.seconds, LONG_PERIOD);
    return (tassel_stance){.left = sidestep(within) - sidestep(within - LONG_PERIOD / 2)};
}

static tassel_stance circle(tassel_motion_time time) {
    double laps = fmod(cruise(time) / LONG_PERIOD, 1);
    return (tassel_stance){.left = CIRCLE_RADIUS * sin(TASSEL_FULL_TURN * laps),
                           .forward = CIRCLE_RADIUS * (1 - cos(TASSEL_FULL_TURN * laps)),
                           .turns = -laps};
}

static tassel_stance spin(tassel_motion_time time) {
    return (tassel_stance){.turns = fmod(cruise(time) / SPIN_PERIOD, 1)};
}

static tassel_stance shake(tassel_motion_time time) {
    return (tassel_stance){.left = 0.08 * wave(time, SHAKE_PERIOD, 0), .turns = 0.05 * wave(time, SHAKE_PERIOD, 0.125)};
}

static tassel_stance teleport(tassel_motion_time time) {
    double within = time.looping ? fmod(time.seconds, LONG_PERIOD) : fmin(time.seconds, 2);
    /* The margin puts a frame at a whole second on the same side however its time was rounded. */
    bool away = within > 1 - 1e-6 && within < 3 - 1e-6;
    return away ? (tassel_stance){.forward = 100, .turns = 0.5} : (tassel_stance){0};
}

static const struct {
    const char *name;
    tassel_stance (*stance)(tassel_motion_time time);
    double period;
} motions[] = {
    [TASSEL_MOTION_STILL] = {"still", still, 0},
    [TASSEL_MOTION_WALK] = {"walk", walk, STRIDE_PERIOD},
    [TASSEL_MOTION_SPRINT] = {"sprint", sprint, 0},
    [TASSEL_MOTION_STOP] = {"stop", stop, LONG_PERIOD},
    [TASSEL_MOTION_JUMP] = {"jump", jump, JUMP_PERIOD},
    [TASSEL_MOTION_STRAFE] = {"strafe", strafe, LONG_PERIOD},
    [TASSEL_MOTION_SPIN] = {"spin", spin, SPIN_PERIOD},
    [TASSEL_MOTION_SHAKE] = {"shake", shake, SHAKE_PERIOD},
    [TASSEL_MOTION_TELEPORT] = {"teleport", teleport, LONG_PERIOD},
    [TASSEL_MOTION_CIRCLE] = {"circle", circle, LONG_PERIOD},
};

const char *tassel_motion_name(tassel_motion motion) {
    return (uint32_t)motion < (uint32_t)TASSEL_COUNT(motions) ? motions[motion].name : NULL;
}

tassel_stance tassel_motion_stance(tassel_motion motion, tassel_motion_time time) {
    return motions[motion].stance(time);
}

double tassel_motion_period(tassel_motion motion, bool has_clip) {
    return motion == TASSEL_MOTION_WALK && has_clip ? 0 : motions[motion].period;
}
