/* The garment's batch is one lane wide, so the other kernels' calls are compiled here at a width of one. */
#include "drive.h"
#include "../../collision/contact.h"
#include "tremor.h"

/* A flag waves about once while the air passes three of its lengths. */
#define FLUTTER_PER_LENGTH 0.3f
#define FASTEST_FLUTTER 5.0f /* Hz */
/* m/s, on top of a collider's own speed. Any faster, and a leg that starts through a skirt throws it over the waist. */
#define EASING_SPEED 5.0f

_Static_assert(sizeof(cloth_collider) <= sizeof(lane_collider), "colliders are converted in place");

static vec3 plain(vvec3 v) {
    return (vec3){v.x, v.y, v.z};
}

static placed_collider placed_from(const lane_collider *c, const vshape *shape, vec3 base) {
    float kind = c->planes ? KIND_PLANE : c->boxes ? KIND_BOX : c->inside ? KIND_INSIDE : KIND_ROUND;
    vquat q = c->boxes ? shape->rotation : q_splat(QUAT_IDENTITY);
    return (placed_collider){vec3_sub(plain(shape->point), base), c->radius, plain(shape->extent), kind,
                             .rotation = {q.x, q.y, q.z, q.w}};
}

/* No node is further from the base than the top of its column, plus that column's length. */
static float reach_of(const batch *b, const cloth_call *call) {
    const cloth_setup *setup = call->setup;
    float furthest = 0;
    for (int i = 0; i < setup->column_count; i++) {
        vec3 top = get_vec3(cloth_cell(setup, b->sheet, 0, LINE_POSITION, i));
        furthest = max_float(furthest, vec3_dot(top, top));
    }
    /* The margin is for a clip that stretches the chains, and for contact. */
    return sqrtf(furthest) + (2 * setup->length + b->header[CLOTH_THICKNESS]) * call->size + vec3_length(call->travel);
}

static void take_colliders(const batch *b, const pass *p, const vcarry *center, cloth_call *call) {
    collider_search search = {.lanes = b->flags[LANES_COLLIDING],
                              .center = v3_splat(call->base),
                              .reach = reach_of(b, call),
                              .from = p->from,
                              .to = p->to,
                              .swept = true};
    call->collider_count = find_colliders(b, p, &search);
    if (center->lanes)
        center_colliders(b, p, center, call->collider_count);
    for (int i = 0; i < call->collider_count; i++) {
        lane_collider found;
        memcpy(&found, (lane_collider *)p->collider_scratch + i, sizeof found);
        cloth_collider own = {.from = placed_from(&found, &found.from, call->base),
                              .to = placed_from(&found, &found.at, call->base),
                              .taper = found.tapered ? found.taper : 0};
        vec3 shift = vec3_sub(vec3_sub(own.to.point, own.from.point), call->travel);
        own.longest_push =
            (vec3_length(shift) + vec3_length(vec3_sub(own.to.extent, own.from.extent))) / (float)p->step_count +
            EASING_SPEED * call->size * p->h;
        memcpy((cloth_collider *)p->collider_scratch + i, &own, sizeof own);
    }
    call->colliders = p->collider_scratch;
}

static void ask_host_about(const batch *b, const pass *p, cloth_call *call, int row, int column) {
    const cloth_setup *setup = call->setup;
    vec3 velocity = vec3_add(get_vec3(cloth_cell(setup, b->sheet, row, LINE_DRIFT, column)),
                             get_vec3(cloth_cell(setup, b->sheet, row, LINE_SHAPE_VELOCITY, column)));
    vec3 position = get_vec3(cloth_cell(setup, b->sheet, row, LINE_POSITION, column));
    vvec3 spot = v3_splat(vec3_add(position, get_vec3((cell){b->header + CLOTH_BASE, 1})));
    float radius = *cloth_cell(setup, b->sheet, row, LINE_OF(CLOTH_THICKNESS), column).at * call->size;
    float range = radius + vec3_length(velocity) * p->h * (float)p->step_count + vec3_length(call->travel) +
                  setup->length * call->size / (float)(setup->row_count - 1);
    lane_plane planes[TASSEL_MAX_CONTACT_PLANES];
    find_host_planes(b, p, 1, &spot, &radius, &range, planes);
    for (int k = 0; k < TASSEL_MAX_CONTACT_PLANES; k++) {
        vec3 normal = plain(planes[k].normal); /* zero for an unused one, which then pushes nothing */
        set_quat(cloth_work_cell(setup, cloth_work(call), row, WORK_PLANES + 4 * k, column),
                 (quat){normal.x, normal.y, normal.z, planes[k].offset - vec3_dot(normal, call->base)});
    }
}

static void fill_node_inputs(const batch *b, const pass *p, cloth_call *call) {
    const cloth_setup *setup = call->setup;
    call->has_pushes = pushed_lanes(b, p);
    call->has_planes = b->flags[LANES_COLLIDING] && p->around->contacts;
    for (int i = 0; (call->has_pushes || call->has_planes) && i < setup->column_count; i++) {
        for (int row = 1; row < setup->columns[i].node_count; row++) {
            if (call->has_pushes)
                set_vec3(cloth_work_cell(setup, cloth_work(call), row, WORK_PUSH, i),
                         plain(v3_load(extra_rows(b, setup->columns[i].first_joint + row - 1) + EXTRA_PUSH)));
            if (call->has_planes)
                ask_host_about(b, p, call, row, i);
        }
    }
}

static void advance_flutter(batch *b, const pass *p, cloth_call *call) {
    float seconds = p->h * (float)p->step_count, length = max_float(call->setup->length * call->size, 1e-6f);
    call->flutter_speed = p->warming ? 0 : vec3_length(vec3_sub(call->wind, vec3_scale(call->travel, 1 / seconds)));
    float turns = min_float(call->flutter_speed * FLUTTER_PER_LENGTH / length, FASTEST_FLUTTER) * seconds;
    call->flutter_phase = b->header[CLOTH_FLUTTER] + turns / 2;
    turns += b->header[CLOTH_FLUTTER];
    b->header[CLOTH_FLUTTER] = turns - v_round(turns);
}

static void prepare_steps(batch *b, const pass *p, const rig_strand *strand, cloth_call *call) {
    const cloth_setup *setup = call->setup;
    for (int i = 0; i < setup->line_size; i++)
        call->anchors[i] = b->anchors[0] + (i < setup->column_count ? setup->columns[i].slot - strand->anchor : 0);
    cell base = {b->header + CLOTH_BASE, 1};
    vcarry center = {.lanes = 0};
    if (centered_lanes(b, p)) {
        center = follow_center(b, p);
        set_vec3(base, plain(carry_point(&center, v3_splat(get_vec3(base)))));
    }
    call->centered = center.lanes;
    call->center_turn = (quat){center.turn.x, center.turn.y, center.turn.z, center.turn.w};
    call->lag = lag_at(b, p->to);
    vframe anchor = frames_at(b->anchors, call->lag);
    call->base = plain(anchor.position);
    call->size = radius_scale(b, anchor.scale);
    call->travel = vec3_sub(call->base, get_vec3(base));
    call->wind = plain(step_acceleration(b, p));
    advance_flutter(b, p, call);
    take_colliders(b, p, &center, call);
    fill_node_inputs(b, p, call);
    call->freedom = tassel_cloth_freedom(b, call, p->h * (float)p->step_count);
    set_vec3(base, call->base);
}

void tassel_cloth_drive(batch *b, pass *p, kernel_fn *kernel) {
    const tassel_rig *rig = b->owners[0].view->rig;
    const rig_strand *strand = &rig->strands[b->owners[0].strand];
    cloth_call *call = p->scratch;
    call->setup = rig->groups[strand->group].setup;
    call->joints = rig->joints + strand->first_joint;
    call->pins = b->flags[LANES_PINNED] ? lane_pins(b, 0) : (pin_list){NULL, 0};
    if (p->step)
        prepare_steps(b, p, strand, call);
    kernel(b, p);
    if (!p->step)
        return;
    mark_pins_jumped(b, 1, false);
    pass whole = *p;
    whole.h *= (float)p->step_count;
    finish_step(b, &whole, call->fastest_square);
    p->calm = whole.calm;
    p->broken = whole.broken;
}
