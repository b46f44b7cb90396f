#include "targets.h"

#ifdef HAS_NEON_KERNELS
#include <arm_neon.h>

#define SIMD_NEON
#define KERNEL_SET tassel_neon_kernels
#define KERNEL_ISA TASSEL_ISA_NEON
#include "kernels.h"
#endif
