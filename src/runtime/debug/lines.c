/* Bones, radii, colliders and contacts as lines. All are read from the output pose, so solvers keep nothing
 * for them. Distances come from the kernels' own functions, at a width of one. */
#include "../collision/obstacle.h"
#include "../kinematics/frames.h"
#include "../world/world.h"
#include "wireframe.h"

#define TOUCHING 0.002f      /* m: a surface this near counts as a contact */
#define CONTACT_LENGTH 0.04f /* m */

/* The bone that a joint moves, and the ball at its end. */
typedef struct segment {
    vec3 from, to;
    float radius;
    bool collides;
} segment;

typedef struct drawing {
    pen pen;
    const tassel_world *world;
    const instance *instance;
    const frame *frames;
    tassel_point origin;
} drawing;

static segment segment_of(const drawing *d, const lane *l, int joint) {
    const rig_joint *j = &l->joints[joint];
    const frame *own = &d->frames[j->bone];
    const solver *s = solver_of(l->group->solver);
    float size = fabsf(l->instance->frames[l->strand->anchor].now.scale) / *header_cell(l, ROW_REST_SIZE).at;
    float radius = s->radius ? s->radius(l, joint) * size : 0;
    bool collides = lane_is(l, LANES_COLLIDING);
    if (s->has_masses)
        return (segment){d->frames[rig_parent(l->instance->view.rig, j->bone)].position, own->position, radius,
                         collides && radius > 0};
    vec3 leaf = vec3_scale(vec3_unit_or(l->instance->pose[j->bone].translation, (vec3){0, 1, 0}), l->group->leaf_tail);
    return (segment){own->position, j->tail < 0 ? frame_point(own, leaf) : d->frames[j->tail].position, radius,
                     collides};
}

static placed_collider seen_from(tassel_point origin, placed_collider collider, tassel_point base) {
    collider.point = vec3_add(collider.point, point_offset(origin, base));
    return collider;
}

static void draw_touch(pen *p, const segment *s, vtouch touch) {
    if (touch.clearance - s->radius > TOUCHING)
        return;
    vec3 normal = {touch.normal.x, touch.normal.y, touch.normal.z};
    vec3 surface = vec3_sub(vec3_lerp(s->from, s->to, touch.along), vec3_scale(normal, touch.clearance));
    tassel_pen_line(p, surface, vec3_add(surface, vec3_scale(normal, CONTACT_LENGTH)));
}

static void draw_contact(pen *p, const lane *l, const segment *s, placed_collider placed) {
    lane_collider c = {.at = {v3_splat(placed.point), v3_splat(placed.extent), q_splat(placed.rotation)},
                       .radius = placed.radius,
                       .taper = tail_radius_of(&placed) - placed.radius,
                       .lanes = 1};
    vvec3 from = v3_splat(s->from), to = v3_splat(s->to);
    sort_kinds(&c, placed.kind);
    if (!c.lanes)
        return;
    if (l->group->planar)
        flatten_shape(&c, &(collider_search){.planar = 1, .center = to}, &c.at);
    vobstacle o;
    prepare_obstacle(&o, &c, &c.at, axis_inverse_of(&c, &c.at), c.lanes, l->group->planar ? 0 : 1);
    if (o.hollow)
        draw_touch(p, s, touch_hollow(&o, to));
    if (!o.solid)
        return;
    draw_touch(p, s, touch_solid(&o, 1, to, v3_sub(to, from), 1));
    vtouch along_bone = touch_bone(&o, 1, from, to);
    if (solver_of(l->group->solver)->has_masses && between_ends(&along_bone))
        draw_touch(p, s, along_bone);
}

static void draw_contacts(drawing *d, const lane *l, const segment *s) {
    const lane_owner *owner = &l->batch->owners[l->index];
    const instance *inst = d->instance;
    int32_t cursor = 0;
    for (const collider_frames *own;
         l->batch->collides && (own = next_collider(&l->batch->colliders[l->index], &cursor));)
        draw_contact(&d->pen, l, s, seen_from(d->origin, own->now, inst->view.origin));
    for (int32_t i = 0; i < d->world->around.collider_count; i++) {
        const world_collider *shared = &d->world->around.colliders[i];
        if (shared->frames.layers & owner->world_layers)
            draw_contact(&d->pen, l, s, seen_from(d->origin, shared->frames.now, shared->position));
    }
}

/* Until an update has placed them, and while it is culled, an instance's colliders stand nowhere. */
static bool colliders_placed(const instance *inst) {
    return !(inst->flags & (UNSTARTED | CULLED));
}

static void draw_strand(drawing *d, const lane *l, uint32_t kinds) {
    d->pen.group = l->strand->group;
    for (int joint = 0; joint < l->strand->joint_count; joint++) {
        segment s = segment_of(d, l, joint);
        d->pen.kind = TASSEL_LINE_BONE;
        if (kinds & TASSEL_LINE_BONE)
            tassel_pen_line(&d->pen, s.from, s.to);
        d->pen.kind = TASSEL_LINE_RADIUS;
        if (kinds & TASSEL_LINE_RADIUS && s.radius > 0)
            tassel_pen_ball(&d->pen, s.to, s.radius, l->group->planar);
        d->pen.kind = TASSEL_LINE_CONTACT;
        if (kinds & TASSEL_LINE_CONTACT && s.collides && colliders_placed(d->instance))
            draw_contacts(d, l, &s);
    }
}

static pen collider_pen(tassel_line *lines, int32_t capacity) {
    return (pen){lines, lines ? capacity : 0, 0, TASSEL_LINE_COLLIDER, -1};
}

int32_t tassel_instance_debug_lines(tassel_world *world, tassel_instance id, uint32_t kinds, tassel_point origin,
                                    tassel_line *lines, int32_t capacity) {
    instance *inst = find_instance(world, id);
    if (!inst || !point_usable(origin))
        return 0;
    drawing d = {collider_pen(lines, capacity), world, inst, tassel_instance_output_frames(inst, origin), origin};
    for (int32_t i = 0; kinds & TASSEL_LINE_COLLIDER && colliders_placed(inst) && i < inst->view.rig->collider_count;
         i++) {
        placed_collider placed = seen_from(origin, inst->colliders[i].now, inst->view.origin);
        tassel_pen_collider(&d.pen, &placed);
    }
    for (int32_t i = 0; i < inst->view.rig->strand_count; i++) {
        lane l = instance_lane(inst, i);
        draw_strand(&d, &l, kinds);
    }
    return d.pen.count;
}

int32_t tassel_world_debug_lines(const tassel_world *world, tassel_point origin, tassel_line *lines, int32_t capacity) {
    pen p = collider_pen(lines, capacity);
    for (int32_t i = 0; i < world->around.collider_count && point_usable(origin); i++) {
        const world_collider *c = &world->around.colliders[i];
        placed_collider placed = seen_from(origin, c->frames.now, c->position);
        if (i == 0) /* the ground, which is drawn under the origin */
            placed.point.x = placed.point.z = 0;
        if (i == 0 ? c->frames.layers != 0 : c->used)
            tassel_pen_collider(&p, &placed);
    }
    return p.count;
}
