/* Not written yet: these only reserve their names in the registry. */
#include "formats/format.h"

const struct format doom_wad_format = {.name = "doom-wad"};
