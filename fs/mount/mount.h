/* Showing a source as a folder, through FUSE. */
#pragma once

#include "fs/options.h"

/* Serves until unmounted. Unless in the foreground, it returns only in a background process. */
int mount_serve(const char *source, const char *folder, const struct options *options,
                struct error *error);
int mount_end(const char *folder, struct error *error);
