/* The kernel's requests, in groups. Each function fills in the handlers of one. */
#pragma once

#include "fs/mount/state.h"

void attributes_serve(struct fuse_lowlevel_ops *operations);
void files_serve(struct fuse_lowlevel_ops *operations);
void listing_serve(struct fuse_lowlevel_ops *operations);
void names_serve(struct fuse_lowlevel_ops *operations);
void rename_serve(struct fuse_lowlevel_ops *operations);

/* What a name that the tree lacks would be. A mistyped one is refused. */
int names_classify(struct mount *mount, struct inode *folder, const char *name, bool exclusive,
                   enum inode_kind *kind, struct error *error);
/* Gives a file of the tree, whose inode has been taken away, a new one that the taker cannot see.
 */
void names_hide(fuse_req_t request, struct inode *folder, const char *name,
                struct timespec modified);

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
