/* Treating one process differently from the rest, for the two seconds that a save may take. */
#pragma once

#include "fs/mount/state.h"

void favour_grant(fuse_req_t request, struct inode *inode, struct favour *favour);
bool favour_is_running(const struct favour *favour);
/* Whether it is running, and was granted to the process that made `request`. */
bool favour_applies(fuse_req_t request, const struct favour *favour);
