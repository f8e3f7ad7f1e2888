/* Not written yet: these only reserve their names in the registry. */
#include "formats/format.h"

const struct format layout_format = {.name = "layout"};
