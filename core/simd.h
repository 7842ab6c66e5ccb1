/* One binary for every CPU: a kernel is compiled per instruction set and chosen at start-up. */
#ifndef LE_SIMD_H
#define LE_SIMD_H

/* -DLE_ONE_TARGET compiles kernels for -march alone, which is how the paths are compared. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(LE_ONE_TARGET)
#define LE_KERNEL __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define LE_KERNEL
#endif

/* A kernel's helpers must be inlined to share its instruction set. */
#define LE_INLINE static inline __attribute__((always_inline))

#endif
