/* One line a format. Of two that claim a file equally, the earlier one wins. */
#include "formats/registry.h"

/* clang-format off */
#define FORMATS(FORMAT) \
    /* Animal Crossing */ \
    /* Wing Commander */ \
    FORMAT(wc_save_format) \
    /* Solar Winds */ \
    /* Doom engines */ \
    /* any other game */

/* clang-format on */

#define DECLARE(name) extern const struct format name;
#define ADDRESS(name) &(name),

FORMATS(DECLARE)

const struct format *const registry[] = {FORMATS(ADDRESS) NULL};
