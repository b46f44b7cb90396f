#include "targets.h"

#ifdef HAS_SCALAR_KERNELS

#define SIMD_SCALAR
#define KERNEL_SET tassel_scalar_kernels
#define KERNEL_ISA TASSEL_ISA_SCALAR
#include "kernels.h"
#endif
