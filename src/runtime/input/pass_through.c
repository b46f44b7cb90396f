#include "pass_through.h"
#include "take.h"

static void show_block(instance *inst, int32_t first) {
    const tassel_transform *sent = inst->view.sent;
    tassel_transform *pose = inst->pose;
    if (is_plain_block(inst, first)) {
        memcpy(&pose[first], &sent[first], BLOCK_BONES * sizeof *pose);
        return;
    }
    for (int32_t bone = first, end = block_end(inst, first); bone < end; bone++) {
        uint8_t role = inst->view.rig->roles[bone];
        pose[bone].scale = sent[bone].scale;
        if (!(role & BONE_MOVES))
            pose[bone].translation = sent[bone].translation;
        if (!(role & BONE_OUTPUT))
            pose[bone].rotation = sent[bone].rotation;
    }
}

void tassel_instance_pass_through(instance *inst) {
    for (int32_t word = 0; inst->flags & BLOCKS_MOVED && word < block_words(inst->bone_count); word++) {
        EACH_LANE (block, instance_unshown(inst)[word])
            show_block(inst, word * WORD_BONES + (int32_t)block * BLOCK_BONES);
        instance_unshown(inst)[word] = 0;
    }
    const rig_slot *slots = instance_slots(inst);
    for (int32_t i = 1, count = inst->flags & SLOTS_MOVED ? inst->slot_count : 0; i < count; i++)
        inst->pose[slots[i].bone] = inst->view.sent[slots[i].bone];
    inst->flags &= ~(uint32_t)(BLOCKS_MOVED | SLOTS_MOVED);
}

void tassel_instance_mark_unshown(instance *inst) {
    for (int32_t bone = 0; bone < inst->bone_count; bone += BLOCK_BONES)
        mark_unshown(inst, bone);
    inst->flags = (inst->flags & ~(uint32_t)SLOTS_MOVED) | BLOCKS_MOVED;
}
