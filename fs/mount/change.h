/* Edits as the mount makes them, and the record of why one was refused. */
#pragma once

#include "fs/mount/state.h"

/* Acts on the child `name` of a tree folder, and commits. */
int change_commit(struct mount *mount, const struct inode *folder, const char *name,
                  enum action action, struct span content, struct revision *revision,
                  struct error *error);
/* Refuses what change_commit would, and changes nothing. */
int change_rehearse(struct mount *mount, const struct inode *folder, const char *name,
                    struct span content, struct error *error);
/* Refuses the start of new contents for `name` if no continuation could make it valid. */
int change_check(struct mount *mount, struct inode *folder, const char *name, struct span start,
                 struct error *error);

/*
 * Answers a request with 0 or a negative errno. Tools garble the reason for a failure, so that
 * goes to .savemount/error, after the path of `inode`, or of its child `name` if not NULL.
 */
void change_reply(fuse_req_t request, const struct inode *inode, const char *name, int result,
                  const struct error *error);
