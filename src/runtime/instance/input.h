/* Roots and poses coming in, and passing through to the output. */
#ifndef TASSEL_INSTANCE_INPUT_H
#define TASSEL_INSTANCE_INPUT_H

#include "instance.h"

void tassel_instance_read_binding(instance *inst);
void tassel_instance_write_binding(const instance *inst);
/* Copies to the output what has been sent and is not simulated. */
void tassel_instance_pass_through(instance *inst);
/* After `sent` or `pose` was written by other means. */
void tassel_instance_mark_unshown(instance *inst);

#endif
