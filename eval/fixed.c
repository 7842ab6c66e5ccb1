#include "eval/fixed.h"

#include <glib.h>

void le_fixed_share(le_team *team, le_fixed *numbers, size_t count)
{
    /* Limbs of 32 bits in 64 leave room for the carries. */
    enum { LIMBS = 4, BITS = 32, AT_ONCE = 1024 };
    uint64_t limbs[AT_ONCE * LIMBS];
    for (size_t start = 0; team && start < count; start += AT_ONCE) {
        le_fixed *const part = numbers + start;
        const size_t limb_count = MIN(count - start, AT_ONCE) * LIMBS;
        for (size_t i = 0; i < limb_count; i++)
            limbs[i] = (uint32_t)(part[i / LIMBS] >> (i % LIMBS * BITS));
        team->sum(team, limbs, limb_count);
        for (size_t i = 0; i < limb_count; i++)
            part[i / LIMBS] =
                (i % LIMBS ? part[i / LIMBS] : 0) + ((le_fixed)limbs[i] << (i % LIMBS * BITS));
    }
}
