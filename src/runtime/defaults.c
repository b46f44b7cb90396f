/* The starting value of every public struct, and the names of the public enums. */
#include "params.h"

static const tassel_quat no_rotation = {0, 0, 0, 1};

const char *tassel_version(void) {
    return TASSEL_VERSION;
}

const char *tassel_status_text(tassel_status status) {
    static const char *const texts[] = {"no error",      "invalid data or argument",
                                        "not found",     "stale id",
                                        "past a limit",  "not supported",
                                        "out of memory", "file error",
                                        "cancelled"};
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown error";
}

tassel_transform tassel_identity_transform(void) {
    return (tassel_transform){.rotation = no_rotation, .scale = {1, 1, 1}};
}

tassel_root tassel_identity_root(void) {
    return (tassel_root){.rotation = no_rotation, .scale = {1, 1, 1}};
}

tassel_spring_params tassel_default_spring_params(void) {
    tassel_spring_params params = {.limit.rotation = no_rotation};
    tassel_params_fill_defaults(TASSEL_SPRING, &params);
    return params;
}

tassel_whip_params tassel_default_whip_params(void) {
    tassel_whip_params params = {0};
    tassel_params_fill_defaults(TASSEL_WHIP, &params);
    return params;
}

tassel_verlet_params tassel_default_verlet_params(void) {
    tassel_verlet_params params = {0};
    tassel_params_fill_defaults(TASSEL_VERLET, &params);
    return params;
}

tassel_collider_def tassel_default_collider_def(tassel_shape shape) {
    return (tassel_collider_def){.size = sizeof(tassel_collider_def),
                                 .shape = shape,
                                 .bone = TASSEL_NO_BONE,
                                 .normal = {0, 1, 0},
                                 .rotation = no_rotation,
                                 .layers = 1};
}

tassel_group_def tassel_default_group_def(tassel_solver solver) {
    return (tassel_group_def){.size = sizeof(tassel_group_def),
                              .solver = solver,
                              .root = TASSEL_NO_BONE,
                              .weight = 1,
                              .spring = tassel_default_spring_params(),
                              .center = TASSEL_NO_BONE,
                              .whip = tassel_default_whip_params(),
                              .bearer = TASSEL_NO_BONE,
                              .placement = no_rotation,
                              .verlet = tassel_default_verlet_params()};
}

tassel_settings tassel_default_settings(void) {
    return (tassel_settings){.prewarm = true, .prewarm_seconds = 10, .max_steps_per_frame = 120, .teleport_speed = 80};
}

tassel_rig_def tassel_default_rig_def(void) {
    return (tassel_rig_def){.size = sizeof(tassel_rig_def), .front = {0, 0, 1}, .settings = tassel_default_settings()};
}

tassel_chain_def tassel_default_chain_def(void) {
    return (tassel_chain_def){.size = sizeof(tassel_chain_def),
                              .params = tassel_default_verlet_params(),
                              .settings = tassel_default_settings()};
}

tassel_world_def tassel_default_world_def(void) {
    return (tassel_world_def){.size = sizeof(tassel_world_def), .interpolate = true, .sleep = true};
}

tassel_wind tassel_default_wind(void) {
    return (tassel_wind){.gust_frequency = 0.5f, .gust_length = 8};
}

tassel_culling tassel_default_culling(void) {
    return (tassel_culling){.fade_seconds = 0.25f};
}
