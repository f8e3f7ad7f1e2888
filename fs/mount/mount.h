/* Showing a source as a folder, through FUSE. */
#pragma once

#include "fs/options.h"

/*
 * Mounts the first operand on the second, and serves until it is unmounted. Without -f that is in
 * a background process, and this one exits. `is_misused` is set if FUSE does not know an option.
 */
int mount_serve(const struct options *options, bool *is_misused, struct error *error);
int mount_end(const char *folder, struct error *error);
