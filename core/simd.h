/* One binary for every CPU: a kernel is compiled per instruction set and chosen at start-up. */
#ifndef LE_SIMD_H
#define LE_SIMD_H

/* -DLE_ONE_TARGET compiles kernels for -march alone, which is how the paths are compared. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(LE_ONE_TARGET)
#define LE_KERNEL __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#define LE_VECTOR_BYTES                                                                            \
    (__builtin_cpu_supports("x86-64-v4") ? 64 : __builtin_cpu_supports("x86-64-v3") ? 32 : 16)
#else
#define LE_KERNEL
#define LE_VECTOR_BYTES __BIGGEST_ALIGNMENT__
#endif

/* A kernel's helpers must be inlined to share its instruction set. */
#define LE_INLINE static inline __attribute__((always_inline))

/* Runs BLOCK(bytes) with LE_VECTOR_BYTES as a constant. An accumulator stays in registers
 * only if it is made of vectors that the CPU has. */
#define LE_WITH_VECTOR_BYTES(BLOCK)                                                                \
    do {                                                                                           \
        if (LE_VECTOR_BYTES == 64)                                                                 \
            BLOCK(64) else if (LE_VECTOR_BYTES == 32) BLOCK(32) else BLOCK(16)                     \
    } while (0)

#endif
