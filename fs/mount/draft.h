/*
 * What is being written to a file of the tree. The save never sees a draft until it is whole.
 *
 * Shells drop the error of a close, so a write fails as soon as its draft is hopeless, and one
 * that ends a line of text commits at once.
 */
#pragma once

#include "fs/mount/state.h"

struct draft {
    struct inode *file;
    size_t handles;
    pid_t writer;

    struct buffer bytes;
    bool is_started; /* until then it stands for the file's present contents */
    bool is_stored;  /* nothing has been written since the last commit */
    int refusal;     /* after one, every write and flush fails until the draft is emptied */

    /* The last commit, which more of the same value takes the place of. */
    unsigned long ticket, version, renames;
    size_t lines_done; /* in bytes, for a control file */
};

/* A draft to share or, with `empty`, a new one. NULL if memory is short. */
struct draft *draft_open(struct inode *file, bool empty);
void draft_close(struct mount *mount, struct draft *draft);

int draft_write(struct mount *mount, struct draft *draft, uint64_t offset, bool append,
                struct span data, struct error *error);
int draft_resize(struct mount *mount, struct draft *draft, uint64_t size, struct error *error);
int draft_flush(struct mount *mount, struct draft *draft, struct error *error);
/* For a scratch file that was renamed while open, and so committed under `ticket`. */
void draft_continue(struct draft *draft, struct span content, unsigned long ticket);

/* Pads with zeros or cuts. A failure leaves the contents as they were. */
int contents_resize(struct buffer *contents, uint64_t size, struct error *error);
