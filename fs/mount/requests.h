/* The kernel's requests, in four groups. Each function fills in the handlers of one. */
#pragma once

#include "fs/mount/state.h"

void attributes_serve(struct fuse_lowlevel_ops *operations);
void files_serve(struct fuse_lowlevel_ops *operations);
void listing_serve(struct fuse_lowlevel_ops *operations);
void names_serve(struct fuse_lowlevel_ops *operations);

/* Describes an inode as the process that made `request` should see it. */
int attributes_entry(fuse_req_t request, struct inode *inode, struct fuse_entry_param *entry,
                     struct error *error);

/* Opens a file as `info` asks, and fills in the rest of `info`. */
int files_open(fuse_req_t request, struct inode *file, struct fuse_file_info *info,
               struct error *error);
/* `info` is NULL unless the file is open. */
int files_resize(fuse_req_t request, struct inode *file, const struct fuse_file_info *info,
                 uint64_t size, struct error *error);
void files_close(struct mount *mount, const struct fuse_file_info *info);
void files_close_all(struct mount *mount);
