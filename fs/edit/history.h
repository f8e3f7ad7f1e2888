/* The edits of one mount, each committed by itself, and how to take them back. */
#pragma once

#include "fs/edit/edit.h"

/* Starts as {store}. It keeps only the bytes that each edit replaced. */
struct history {
    struct store *store;
    struct record *newest;
    unsigned long last_ticket;
};

/* How an edit stands to what came before it. Either may be 0. */
struct revision {
    /* An earlier edit that this one takes the place of, so that a value in pieces is one edit. */
    unsigned long ticket;
    /* The fingerprint of the contents that the new ones were made from, and which must still hold.
     */
    uint64_t basis;
};

/* Makes and commits one edit. The revision's ticket then names this one. */
int history_edit(struct history *history, const char *path, enum action action, struct span content,
                 struct revision *revision, struct error *error);
/* Takes back the edit that `*ticket` names, if any, and clears the ticket. */
int history_retract(struct history *history, unsigned long *ticket, struct error *error);
/* Takes back the last `count` edits, byte for byte, in one commit. */
int history_undo(struct history *history, uint64_t count, struct error *error);

/* Appends a "path: old -> new" line for each edit, oldest first. */
void history_list(const struct history *history, struct buffer *lines);
void history_free(struct history *history);
