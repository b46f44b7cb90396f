/* The nearest points between a shape and a node or a bone. */
#include "verlet_tree.h"

static tassel_vec3 outside_box(tassel_vec3 point, tassel_vec3 half) {
    return ref_sub(point, (tassel_vec3){ref_clamp(point.x, -half.x, half.x), ref_clamp(point.y, -half.y, half.y),
                                        ref_clamp(point.z, -half.z, half.z)});
}

static verlet_touch touch_box(const ref_collider *box, tassel_vec3 point) {
    tassel_vec3 local = ref_rotate(ref_inverse(box->rotation), ref_sub(point, box->position)),
                away = outside_box(local, box->vector);
    float distance = ref_length(away);
    if (distance > 1e-7f)
        return (verlet_touch){ref_rotate(box->rotation, ref_scale(away, 1 / distance)), distance, 1};
    tassel_vec3 gap = ref_sub((tassel_vec3){fabsf(local.x), fabsf(local.y), fabsf(local.z)}, box->vector),
                face = {0, 0, 0};
    distance = greater(gap.x, greater(gap.y, gap.z));
    if (gap.x == distance)
        face.x = local.x < 0 ? -1 : 1;
    else if (gap.y == distance)
        face.y = local.y < 0 ? -1 : 1;
    else
        face.z = local.z < 0 ? -1 : 1;
    return (verlet_touch){ref_rotate(box->rotation, face), distance, 1};
}

verlet_touch tassel_reference_verlet_touch_point(const ref_collider *shape, tassel_vec3 point, tassel_vec3 bone,
                                                 bool planar) {
    tassel_vec3 away = ref_sub(point, shape->position), axis = shape->vector;
    if (shape->shape == TASSEL_PLANE)
        return (verlet_touch){axis, ref_dot(away, axis), 1};
    if (shape->shape == TASSEL_BOX)
        return touch_box(shape, point);
    if (shape->shape == TASSEL_CAPSULE)
        away = ref_add_scaled(away, axis, -ref_clamp(ref_dot(away, axis) / (ref_dot(axis, axis) + VERLET_TINY), 0, 1));
    float distance = ref_length(away);
    if (shape->inside)
        return (verlet_touch){ref_scale(away, -1 / (distance + VERLET_TINY)), shape->radius - distance, 1};
    if (distance > 1e-6f)
        return (verlet_touch){ref_scale(away, 1 / distance), distance - shape->radius, 1};
    return (verlet_touch){ref_normalize_or(flatten(ref_cross(bone, axis), planar), sideways(bone)), -shape->radius, 1};
}

static float nearest_to_segment(tassel_vec3 start, tassel_vec3 bone, tassel_vec3 axis) {
    float bone_bone = ref_dot(bone, bone) + VERLET_TINY, axis_axis = ref_dot(axis, axis) + VERLET_TINY;
    float both = ref_dot(bone, axis), on_bone = ref_dot(bone, start), on_axis = ref_dot(axis, start);
    float skew = greater(bone_bone * axis_axis - both * both, 1e-6f * bone_bone * axis_axis + VERLET_TINY);
    float along = ref_clamp((both * on_axis - on_bone * axis_axis) / skew, 0, 1);
    float across = ref_clamp((on_axis + both * along) / axis_axis, 0, 1);
    return ref_clamp((both * across - on_bone) / bone_bone, 0, 1);
}

/* The slope of the squared distance is straight between the places where the bone crosses a face's plane. */
static float nearest_to_box(tassel_vec3 start, tassel_vec3 bone, tassel_vec3 half) {
    float low = 0, low_slope = ref_dot(bone, outside_box(start, half));
    float high = 1, high_slope = ref_dot(bone, outside_box(ref_add(start, bone), half));
    if (low_slope >= 0 || high_slope <= 0)
        return low_slope >= 0 ? 0 : 1;
    const float from[3] = {start.x, start.y, start.z}, step[3] = {bone.x, bone.y, bone.z};
    const float size[3] = {half.x, half.y, half.z};
    float enter = 0, leave = 1;
    for (int axis = 0; axis < 3; axis++) {
        float inverse = 1 / (fabsf(step[axis]) > 1e-12f ? step[axis] : 1e-12f);
        float crossings[2] = {(-size[axis] - from[axis]) * inverse, (size[axis] - from[axis]) * inverse};
        enter = greater(enter, lesser(crossings[0], crossings[1]));
        leave = lesser(leave, greater(crossings[0], crossings[1]));
        for (int side = 0; side < 2; side++) {
            float along = ref_clamp(crossings[side], low, high);
            float slope = ref_dot(bone, outside_box(ref_add_scaled(start, bone, along), half));
            *(slope < 0 ? &low : &high) = along;
            *(slope < 0 ? &low_slope : &high_slope) = slope;
        }
    }
    return enter < leave ? (enter + leave) / 2 : low + (high - low) * low_slope / (low_slope - high_slope);
}

verlet_touch tassel_reference_verlet_touch_bone(const ref_collider *shape, tassel_vec3 from, tassel_vec3 to,
                                                bool planar) {
    tassel_vec3 start = ref_sub(from, shape->position), bone = ref_sub(to, from);
    tassel_quat back = ref_inverse(shape->rotation);
    float along =
        shape->shape == TASSEL_BOX ? nearest_to_box(ref_rotate(back, start), ref_rotate(back, bone), shape->vector)
        : shape->shape == TASSEL_CAPSULE ? nearest_to_segment(start, bone, shape->vector)
                                         : ref_clamp(-ref_dot(start, bone) / (ref_dot(bone, bone) + VERLET_TINY), 0, 1);
    verlet_touch touch = tassel_reference_verlet_touch_point(shape, ref_add_scaled(from, bone, along), bone, planar);
    touch.along = along;
    return touch;
}
