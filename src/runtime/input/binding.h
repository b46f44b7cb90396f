/* The host's own arrays, which an update reads and writes for it. */
#ifndef TASSEL_INPUT_BINDING_H
#define TASSEL_INPUT_BINDING_H

#include "../instance/instance.h"

void tassel_instance_read_binding(instance *inst);
void tassel_instance_write_binding(const instance *inst);

#endif
