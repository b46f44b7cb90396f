#include "binding.h"
#include "../world/world.h"
#include "take.h"

static bool strides_fit(const tassel_pose_arrays *arrays) {
    return (!arrays->translations || arrays->translation_stride >= sizeof(vec3)) &&
           (!arrays->rotations || arrays->rotation_stride >= sizeof(quat)) &&
           (!arrays->scales || arrays->scale_stride >= sizeof(vec3));
}

tassel_status tassel_instance_bind(tassel_world *world, tassel_instance id, const tassel_binding *binding) {
    instance *inst = find_instance(world, id);
    if (!inst)
        return TASSEL_ERROR_STALE;
    if (binding && !(strides_fit(&binding->input) && strides_fit(&binding->output)))
        return TASSEL_ERROR_INVALID;
    inst->cluster->bound_count += (binding != NULL) - ((inst->flags & BOUND) != 0);
    inst->flags = binding ? inst->flags | BOUND : inst->flags & ~(uint32_t)BOUND;
    inst->binding = binding ? *binding : (tassel_binding){0};
    return TASSEL_OK;
}

static tassel_transform bound_input(const instance *inst, int32_t bone) {
    const tassel_pose_arrays *in = &inst->binding.input;
    tassel_transform t = inst->view.sent[bone];
    if (in->translations)
        memcpy(&t.translation, (const char *)in->translations + (size_t)bone * in->translation_stride, sizeof(vec3));
    if (in->rotations)
        memcpy(&t.rotation, (const char *)in->rotations + (size_t)bone * in->rotation_stride, sizeof(quat));
    if (in->scales)
        memcpy(&t.scale, (const char *)in->scales + (size_t)bone * in->scale_stride, sizeof(vec3));
    return t;
}

void tassel_instance_read_binding(instance *inst) {
    const tassel_pose_arrays *in = &inst->binding.input;
    if (inst->binding.root && !(inst->flags & ATTACHED) && take_root(inst, inst->binding.root))
        return;
    if (!in->translations && !in->rotations && !in->scales)
        return;
    for (int32_t bone = 0; bone < inst->view.rig->bone_count; bone++) {
        tassel_transform t = bound_input(inst, bone);
        if (!bone_usable(inst, &t)) {
            refuse(inst);
            return;
        }
    }
    for (int32_t bone = 0; bone < inst->view.rig->bone_count; bone++) {
        tassel_transform t = bound_input(inst, bone);
        take_bone(inst, bone, &t);
    }
}

void tassel_instance_write_binding(const instance *inst) {
    const tassel_pose_arrays *out = &inst->binding.output;
    for (int32_t i = 0; i < inst->view.rig->output_count; i++) {
        size_t bone = (size_t)inst->view.rig->output_bones[i];
        if (out->translations)
            memcpy((char *)out->translations + bone * out->translation_stride, &inst->pose[bone].translation,
                   sizeof(vec3));
        if (out->rotations)
            memcpy((char *)out->rotations + bone * out->rotation_stride, &inst->pose[bone].rotation, sizeof(quat));
    }
}
