/* What a host sends and Tassel does not simulate goes to the output as it is. */
#ifndef TASSEL_INPUT_PASS_THROUGH_H
#define TASSEL_INPUT_PASS_THROUGH_H

#include "../instance/instance.h"

void tassel_instance_pass_through(instance *inst);
/* Has the next pass copy every bone, after `sent` or `pose` was written by other means. */
void tassel_instance_mark_unshown(instance *inst);

#endif
