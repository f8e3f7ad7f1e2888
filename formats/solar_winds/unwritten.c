/* Not written yet: these only reserve their names in the registry. */
#include "formats/format.h"

const struct format solar_winds_save_format = {.name = "solar-winds-save"};
const struct format solar_winds_pictures_format = {.name = "solar-winds-pictures"};
const struct format solar_winds_palette_format = {.name = "solar-winds-palette"};
const struct format solar_winds_music_format = {.name = "solar-winds-music"};
const struct format solar_winds_conversations_format = {.name = "solar-winds-conversations"};
const struct format solar_winds_text_format = {.name = "solar-winds-text"};
const struct format solar_winds_rle_format = {.name = "solar-winds-rle"};
