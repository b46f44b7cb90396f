#include "targets.h"

#ifdef HAS_WASM_KERNELS
#include <wasm_simd128.h>

#define SIMD_WASM
#define KERNEL_SET tassel_wasm_kernels
#define KERNEL_ISA TASSEL_ISA_WASM
#include "kernels.h"
#endif
