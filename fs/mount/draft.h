/*
 * What is being written to a file of the tree. The save never sees a draft until it is whole.
 *
 * Shells drop the error of a close, so a write fails as soon as its draft is hopeless, and one
 * that ends a line of text commits at once.
 */
#pragma once

#include "fs/mount/state.h"

enum draft_state {
    DRAFT_UNREAD,  /* it stands for the file's contents, whatever they are by then */
    DRAFT_CHANGED, /* emptied or written to, and not committed */
    DRAFT_STORED,  /* its bytes have been read from the file, or committed to it */
};

struct draft {
    struct inode *file;
    size_t handles;
    pid_t writer;

    enum draft_state state;
    struct buffer bytes;
    int refusal; /* after one, every write and flush fails until the draft is emptied */
    struct revision revision;
    uint64_t stored_as; /* the file's fingerprint when the draft was last stored */
    size_t done;        /* how many bytes have been run as orders, or rehearsed */

    LIST_ENTRY(draft) in_mount;
};

/* A draft to share or, with `empty`, a new one. NULL if memory is short. */
struct draft *draft_open(struct mount *mount, struct inode *file, bool empty);
void draft_close(struct mount *mount, struct draft *draft);

int draft_write(struct mount *mount, struct draft *draft, uint64_t offset, bool append,
                struct span data, struct error *error);
int draft_resize(struct mount *mount, struct draft *draft, uint64_t size, struct error *error);
int draft_flush(struct mount *mount, struct draft *draft, struct error *error);
/* For a scratch file that was renamed while open, and so committed as `revision`. */
void draft_continue(struct draft *draft, struct span content, struct revision revision);
/* Once a name has been written by another, or renamed, its drafts may take nothing back. */
void drafts_overtake(struct mount *mount, const struct inode *folder, const char *name,
                     const struct revision *except);
