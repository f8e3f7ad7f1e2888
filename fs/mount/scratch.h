/* Contents that live in memory. Those of scratch and dropped files share one limit. */
#pragma once

#include "fs/mount/state.h"

/* Pads with zeros or cuts. A failure leaves the contents as they were. */
int contents_resize(struct buffer *contents, uint64_t size, struct error *error);

int scratch_resize(struct mount *mount, struct inode *file, uint64_t size, struct error *error);
int scratch_write(struct mount *mount, struct inode *file, uint64_t offset, struct span data,
                  struct error *error);
/* KIO hides a failed rename, so NAME.part is judged as NAME would be, when it is closed. */
int scratch_flush(struct mount *mount, struct inode *file, struct error *error);
/* Keeps a dropped file's name for file managers to look up, and its contents if there is room. */
void scratch_linger(struct mount *mount, struct inode *file, struct span content);
void scratch_forget_dropped(struct mount *mount);
