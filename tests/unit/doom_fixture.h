/* What the Doom suites share. It reads and makes WADs without the code under test. */
#pragma once

#include "tests/unit/fixture.h"

#define ADDON SAMPLES "doom/addon.wad"
#define FREEDOOM_FOLDER "/usr/share/games/doom"
#define BYTES(literal) span_of((literal), sizeof(literal) - 1)

/* The names in the directory, or in a folder, with a space between. Both last until the next call.
 */
const char *directory_names(struct fixture *wad);
const char *folder_names(struct fixture *wad, const char *path);
/* The bytes of the last lump of that name, which must exist. */
struct span stored_lump(struct span file, const char *name);
/* Opens an add-on of `count` lumps that all share `bytes`. Their `names` repeat as needed. */
int open_lumps(struct fixture *wad, const char *names, size_t count, struct span bytes);
