/* What each inode shows, and telling the kernel when that has changed. */
#pragma once

#include "fs/mount/state.h"

/* The node of a tree inode, valid until the next edit. -ESTALE if its file has gone. */
int view_node(struct mount *mount, struct inode *inode, struct node **node, struct error *error);
/* The child of a tree folder. -ENOENT, with no message, if there is none. */
int view_child(struct mount *mount, struct inode *folder, const char *name, struct node **child,
               struct error *error);
/* The inode for a name, made if need be. Let go of it if the kernel is not given it. */
int view_find(struct mount *mount, struct inode *folder, const char *name, struct inode **inode,
              struct error *error);
/* Makes `inode` stand for the tree's file of its name. */
void view_adopt(struct mount *mount, struct inode *inode);
/* Lists a tree folder, and watches its names from now on. */
int view_list(struct mount *mount, struct inode *folder, struct node **node, struct error *error);

/* Appends a file's contents. Drafts play no part in them. */
int view_read(struct mount *mount, struct inode *file, struct buffer *content, struct error *error);
bool view_is_text(struct mount *mount, struct inode *file);
/* Makes sure that `size` is exact. */
int view_measure(struct mount *mount, struct inode *file, struct error *error);

/* Call this after anything that may have changed the store, and before replying. */
void view_refresh(struct mount *mount);
/* Takes in a change to the inode's source now, rather than at the next tick. */
void view_catch_up(struct mount *mount, const struct inode *inode);
