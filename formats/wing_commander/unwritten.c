/* Not written yet: these only reserve their names in the registry. */
#include "formats/format.h"

const struct format wc_campaign_format = {.name = "wc-campaign"};
const struct format wc_archive_format = {.name = "wc-archive"};
const struct format wc_palette_format = {.name = "wc-palette"};
